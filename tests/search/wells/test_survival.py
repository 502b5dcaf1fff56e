"""Wells that a limit forces, and wells under the other objectives and variants."""

import contextlib
import random
from collections import Counter
from dataclasses import replace

import pytest
from refutations import fault, logged, reduced
from well_games import survival_game, well_game

from reducer.search import search
from reducer.search.wells import NoWells, find_wells
from reducer.system.budget import Budget
from reducer.tetris import Game


def agrees(game, seen):
    outcome, lines = logged(game)
    if outcome.method == "wells":
        assert outcome.answer == search(game, engine="boards").answer, game
        assert outcome.answer == "yes" or fault(game, lines) is None, game
    seen[outcome.method, outcome.answer] += 1


def test_under_a_limit():
    seen = Counter()
    for seed in range(120):
        agrees(survival_game(random.Random(seed), height=4, pieces=3), seen)
    assert min(seen["wells", "yes"], seen["wells", "no"], seen["boards", "yes"], seen["boards", "no"]) >= 8, seen


def test_with_the_objectives_that_also_count_rows():
    seen = Counter()
    for seed in range(120):
        rng = random.Random(seed)
        game = well_game(rng, height=4, pieces=3)
        change = rng.choice([{"objective": "empty", "k": 1}, {"objective": "tetrises", "k": game.k // 4}])
        with contextlib.suppress(NoWells):
            find_wells(game := replace(game, **change, entry=rng.choice(["centre", "anywhere"])), Budget())
            agrees(game, seen)
    assert min(seen["wells", "yes"], seen["wells", "no"]) >= 5, seen


def test_a_piece_may_stick_out_over_the_limit_if_it_clears_a_row():
    """The I shuts the well. The T fits nowhere under the limit, but it clears the top row, and so opens it again."""
    rows = ("....#.###", "#..#####.", "#..#####.")
    game = Game(width=9, height=8, rows=rows, pieces="ITO", k=3, objective="pieces", limit=3)
    with pytest.raises(NoWells):
        find_wells(game, Budget())
    assert search(game, engine="wells").answer == "yes"
    strict = replace(game, loss="before-clear")
    assert (find_wells(strict, Budget()).prefix, search(strict, engine="wells").answer) == ("IT", "no")


@pytest.mark.parametrize("answer", ["yes", "no"])
def test_a_reduction_whose_shaft_is_sealed(answer):
    game = reduced("temprano2015", answer)
    prefix = game.pieces.rstrip("I")
    rows = (game.rows[0][:-3] + "#.#.#.#.#.#", *(row[:-3] + "##.########" for row in game.rows[1:]))
    game = replace(game, rows=rows, width=len(rows[0]), pieces=prefix, objective="pieces", k=len(prefix))
    outcome, lines = logged(game := replace(game, limit=len(rows)))
    assert (outcome.answer, outcome.method) == (answer, "wells")
    assert answer == "yes" or (lines[2]["by"], fault(game, lines)) == ("limit", None)


def test_a_hold_turns_the_wells_off():
    with pytest.raises(NoWells, match="hold"):
        find_wells(replace(reduced("temprano2015", "no"), hold=True), Budget())
