import random
from dataclasses import replace

import pytest
from board_games import LETTERS, random_rows, with_variants

from reducer.search import Cache, search
from reducer.tetris import RULES, Game

pytestmark = pytest.mark.usefixtures("compiled")


def ending(rounds, width=15, key="L", rules="instantaneous"):
    rows = ("#" * (width - 3) + "...", "#" * (width - 3) + ".##", *["#" * (width - 1) + "."] * 4 * rounds)
    return Game(width=width, height=len(rows) + 14, rows=rows, pieces=key + "I" * rounds, k=len(rows), rules=rules)


@pytest.mark.parametrize("rules", ["instantaneous", "srs", "hard-drop"])
@pytest.mark.parametrize("width", [15, 130])
def test_a_longer_shaft_takes_no_more_states(rules, width):
    short, long = (search(ending(rounds, width, rules=rules)) for rounds in (10, 200))
    assert (short.method, long.method, len(long.play)) == ("shafts", "shafts", 201)
    assert short.states == long.states < 10


def test_without_the_step_a_shaft_takes_one_state_for_each_piece():
    cache = Cache()
    first, again = (search(ending(100), engine="boards", cache=cache) for _ in range(2))
    assert (first.answer, first.states) == ("yes", 100)
    assert replace(again, seconds=0) == replace(first, seconds=0)


def test_a_wrong_key_or_last_piece_is_a_no():
    assert search(ending(100, key="J"), engine="shafts").answer == "no"
    assert search(replace(ending(100), pieces="L" + "I" * 99 + "O"), engine="shafts").answer == "no"


def shaft_game(rng):
    """Rows above and below a shaft, and pieces before and after those that fill it."""
    width, rounds, (gap, letter) = rng.randint(4, 6), rng.randint(5, 7), rng.choice([(".", "I"), ("..", "OO")])
    left = rng.randint(0, width - len(gap))
    shaft = ("#" * left + gap).ljust(width, "#")
    above = [shaft.replace("#", ".", 1)] * 4 * (rng.random() < 0.4)
    rows = (*above, *[shaft] * (4 * rounds + rng.choice([0, 0, 2])), *random_rows(rng, width, rng.randint(0, 2)))
    before = "I" * bool(above) + "".join(rng.choices(LETTERS, k=rng.random() < 0.3))
    pieces = before + letter * rounds + "".join(rng.choices(LETTERS, k=rng.randint(0, 1)))
    objective, k = rng.choice(
        [("rows", 4 * rounds), ("rows", 4 * rounds), ("tetrises", rounds), ("pieces", len(pieces))]
    )
    limit = len(rows) + rng.randint(0, 2) if rng.random() < 0.3 else None
    game = Game(width=width, height=len(rows) + 6, rows=rows, pieces=pieces, k=k, objective=objective, limit=limit)
    return with_variants(replace(game, rules=rng.choice(list(RULES))), rng)


def test_no_answer_depends_on_the_step():
    rng, shortened = random.Random(0), 0
    for game in (shaft_game(rng) for _ in range(150)):
        on, off = (search(game, engine=engine, timeout=60) for engine in ("shafts", "boards"))
        assert on.answer == off.answer != "unknown", game
        shortened += on.method == "shafts"
    assert shortened > 30
