import itertools
import random
from dataclasses import replace

import pytest
from board_games import LETTERS, OUTSIDE_COUNTS, mixed, orderings, planted, varied

from reducer.reductions import load_reduction
from reducer.search import Cache, search
from reducer.search.boards import STEPS, engine
from reducer.search.boards import search as board_search
from reducer.tetris import RULES, Game

pytestmark = pytest.mark.usefixtures("compiled")


def disagreements(**options):
    return [game for game, answer in mixed() + varied() if search(game, **options).answer != answer]


def test_the_random_games_have_both_answers_under_every_rule_set_and_objective():
    assert len({(game.rules, answer) for game, answer in mixed()}) == 8
    assert len({(game.objective, answer) for game, answer in mixed()}) == 6


def test_the_random_games_have_both_answers_under_every_variant():
    fields = {(game.hold, game.entry, game.rotation is None, answer) for game, answer in varied()}
    assert len(fields) == 16
    assert {answer for game, answer in varied() if game.objective == "empty"} == {"yes", "no"}


@pytest.mark.parametrize("without", [(), *[(step,) for step in STEPS], STEPS], ids="-".join)
def test_no_answer_depends_on_a_step(without):
    hidden = {"transpositions", "walls", "drops", "ordering"}  # tilings would hide these on tight games
    assert disagreements(without=(*without, *["tilings"] * bool(hidden & set(without))), cache=Cache()) == []


def test_a_game_built_around_a_win_is_never_lost():
    rng, cache = random.Random(3), Cache()
    games = [planted(rng) for _ in range(120)]
    assert {game.objective for game in games} == {"rows", "empty"} and max(game.width for game in games) > 62
    assert [game for game in games if search(game, engine="boards", cache=cache, timeout=60).answer != "yes"] == []


@pytest.mark.parametrize(
    ("step", "rows", "pieces"),
    [
        ("cell-count", "###... ###... ###...", "TO"),
        ("tilings", "##.... ##....", "JO"),
        ("walls", "...#... ...#...", "TTO"),
        ("transpositions", "", "OOOO"),
    ],
)
def test_each_step_saves_states(step, rows, pieces):
    rows = tuple(rows.split())
    game = Game(width=len(rows[0]) if rows else 7, height=8, rows=rows, pieces=pieces, k=len(rows) or 2)
    others = {"tilings"} - {step}
    pruned, unpruned = search(game, without=others), search(game, without={*others, step})
    assert (pruned.answer, unpruned.answer) == ("no", "no")
    assert pruned.states < unpruned.states


@pytest.mark.parametrize(("rows", "length", "count"), OUTSIDE_COUNTS)
def test_the_outside_counts(rows, length, count):
    cache, games = Cache(), orderings(rows, length)
    answers = {game: search(game, cache=cache).answer for game in set(games)}
    assert [answers[game] for game in games].count("yes") == count
    assert set(answers.values()) == {"yes", "no"}


@pytest.mark.parametrize(
    ("rows", "first", "count"),
    [  # from the tests of knewjade/solution-finder (MIT)
        ("#####....# ######...# #######..# ######...#", "", 514),
        ("#####..... ######.... #######... ######....", "I", 711),
        ("######.... ######.... ######.... ######....", "T", 744),
    ],
)
def test_the_outside_counts_with_a_hold(rows, first, count):
    cache, game = Cache(), Game(width=10, height=20, rows=rows.split(), pieces="", k=1, rules="srs")
    queues = (first + "".join(queue) for queue in itertools.permutations(LETTERS, 4))
    games = (replace(game, pieces=queue, objective="empty", hold=True) for queue in queues)
    answers = [search(game, cache=cache).answer for game in games]
    assert (answers.count("yes"), answers.count("no")) == (count, 840 - count)


def test_tilings_and_boards_agree_on_longer_queues_than_the_plain_search_takes():
    rng, answers = random.Random(1), []
    for _ in range(60):
        rows = tuple(rng.choice(OUTSIDE_COUNTS)[0].split())
        pieces = "".join(rng.choices(LETTERS, k="".join(rows).count(".") // 4))
        game = Game(width=10, height=9, rows=rows, k=len(rows), pieces=pieces, rules=rng.choice(list(RULES)))
        listed, searched = search(game), search(game, without=["tilings"])
        assert listed.answer == searched.answer and listed.states <= searched.states, game
        answers.append(listed.answer)
    assert set(answers) == {"yes", "no"}


def test_sharing_changes_no_outcome():
    """Games that differ in one field share a cache, so a key that left that field out would show."""
    rng, cache = random.Random(2), Cache()
    for _ in range(500):
        game = Game(
            width=4,
            height=rng.choice([4, 7]),
            rows=rng.choice([("#...", "#.##"), ("#...", "##.#")]),
            pieces="".join(rng.choices("IJTO", k=rng.randint(1, 3))),
            k=rng.randint(1, 4),
            rules=rng.choice(["srs", "hard-drop"]),
            objective=rng.choice(["rows", "rows", "pieces"]),
            limit=rng.choice([None, 2]),
        )
        without = rng.choice([(), ("drops",)])
        together, alone = search(game, cache=cache, without=without), search(game, without=without)
        assert replace(together, seconds=0) == replace(alone, seconds=0), game


def test_full_tables_lose_no_answer(monkeypatch):
    game = Game(width=7, height=8, rows=(), pieces="OOOOOO", k=1)
    roomy = search(game, without=["beam", "cell-count"])
    monkeypatch.setattr(board_search, "TABLE_BYTES", 500)
    monkeypatch.setattr(engine, "_KNOWN_TILINGS", 16)
    cramped = search(game, without=["beam", "cell-count"])
    assert (roomy.answer, cramped.answer) == ("no", "no") and roomy.states < cramped.states
    assert disagreements(cache=Cache()) == []


def test_a_search_that_timed_out_leaves_the_cache_sound():
    cache, games = Cache(), orderings(*OUTSIDE_COUNTS[0][:2])[::4]
    stopped = [search(game, cache=cache, timeout=number * 1e-5).answer for number, game in enumerate(games)]
    assert "unknown" in stopped
    assert [search(game, cache=cache).answer for game in games].count("yes") == OUTSIDE_COUNTS[0][2] // 4


@pytest.mark.parametrize("rules", ["hard-drop", "srs", "20g"])
def test_survival_with_two_pieces(rules):
    reduction = load_reduction("two-pieces2024", rules=rules)
    assert search(reduction.reduce([5, 6, 5, 5, 5, 6], 16)).answer == "yes"
    assert search(reduction.reduce([5, 5, 5, 5, 7, 5], 16)).answer == "no"
