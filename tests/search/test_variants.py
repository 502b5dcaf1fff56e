"""The search, the plain search, the SAT engine and the checker give one answer under every variant."""

import random
from collections import Counter
from dataclasses import replace
from functools import cache

import known
import pytest
from variant_games import HOLD_COUNTS, KINDS, hold_orderings, variant, varied, winnable
from well_games import well_game

from reducer.board.moves import can_jump
from reducer.check import check_play
from reducer.search import ENGINES, Cache, maximize, search
from reducer.tetris import Game, Variant, play_from_dict, play_to_dict

DECIDING = [engine for engine in ENGINES if engine != "beam"]


@cache
def games():
    rng = random.Random(16)
    return [(game, "yes" if winnable(game) else "no") for game in (varied(rng) for _ in range(360))]


def test_each_variant_has_both_answers_and_changes_some():
    answers = Counter((words, answer) for game, answer in games() for words in game.variants)
    assert len(answers) == 10 and min(answers.values()) >= 8
    assert sum(can_jump(game.rule_set) for game, _ in games()) > 30
    for classic in (Variant(hold=False), Variant(entry="centre"), Variant(loss="after-clear"), Variant("srs")):
        assert any(search(classic.apply(game), engine="plain").answer != answer for game, answer in games()), classic


@pytest.mark.parametrize("engine", DECIDING)
def test_every_engine_agrees_with_the_checkers_moves(engine):
    shared = Cache()
    # The special engines pass nearly all of these games on to "boards", which gets every one.
    for game, answer in games()[:: 1 if engine in ("auto", "boards", "plain") else 4]:
        outcome = search(game, engine=engine, cache=shared)
        assert outcome.answer == answer, (game, outcome.reason)
        if outcome.play is not None:
            assert check_play(game, play_from_dict(play_to_dict(outcome.play))).proves


def test_games_with_wells_under_every_variant():
    rng, answers = random.Random(3), Counter()
    for _ in range(40):
        game = variant(rng, rng.choice([*KINDS, "anywhere", "tables", "tables"])).apply(well_game(rng, 3, 2, wells=2))
        game = replace(game, hold=rng.random() < 0.4, objective=rng.choice(["rows", "rows", "empty"]))
        game = replace(game, k=1 if game.objective == "empty" else game.k)
        if len(game.pieces) > 3 or rng.random() < 0.3:  # a limit keeps the plain search short
            game = replace(game, limit=len(game.rows), loss=rng.choice(["after-clear", "before-clear"]))
        answers[answer := search(game, engine="plain").answer] += 1
        for engine in set(DECIDING) - {"plain", "sat"}:
            assert search(game, engine=engine).answer == answer, (engine, game)
    assert min(answers["yes"], answers["no"]) > 5


def test_the_best_score_is_won_and_one_more_is_not():
    for game, _ in games()[:60]:
        best = maximize(game).value
        assert winnable(replace(game, k=best)) and not winnable(replace(game, k=best + 1)), game


@pytest.mark.parametrize("engine", DECIDING)
def test_a_kick_through_a_wall_fills_a_sealed_cave(engine):
    game = Game(width=7, height=8, rows=("...####", "..##..#", "###..##"), pieces="S", k=1)
    jumping = Variant(str(known.ROOT / "examples" / "rules" / "nullpomino180.toml"))
    assert search(Variant("srs").apply(game), engine=engine).answer == "no"
    assert search(jumping.apply(game), engine=engine).answer == "yes"


@pytest.mark.parametrize(("rows", "first", "count"), HOLD_COUNTS)
def test_the_outside_counts_with_a_hold(rows, first, count):
    shared = Cache()
    answers = Counter(search(game, cache=shared).answer for game in hold_orderings(rows, first))
    assert answers == {"yes": count, "no": 840 - count}
