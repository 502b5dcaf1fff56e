import itertools

import pytest

from reducer.board.counts import cheapest, deficits, most_points, rows_needed, spare_cells
from reducer.board.hold import choices
from reducer.tetris import Game


@pytest.mark.parametrize("rows", range(7))
def test_no_choice_of_rows_is_cheaper(rows):
    lacks = [3, 1, 4, 1]
    everything = sorted(lacks + [5] * 7)
    cells = min(map(sum, itertools.combinations(everything, rows)))
    assert cheapest(lacks, rows, 5) == (cells, max(everything[:rows], default=0), everything[rows])


@pytest.mark.parametrize(
    ("objective", "k", "rows", "spare"),
    [("rows", 1, 1, 7), ("tetrises", 1, 4, -4), ("empty", 2, 3, 0), ("empty", 0, 0, 8), ("pieces", 2, None, None)],
)
def test_each_objective_needs_its_rows(objective, k, rows, spare):
    game = Game(width=4, height=6, rows=["#...", "###."], pieces="JI", k=k, objective=objective)
    assert (deficits(game.board, 4), rows_needed(game), spare_cells(game)) == ([1, 3], rows, spare)
    assert most_points(game) == {"tetrises": 0, "pieces": 2}.get(objective, 3)


def test_a_hold_offers_the_waiting_piece_and_the_next():
    game = Game(width=4, height=6, rows=[], pieces="TIT", k=1, hold=True)
    assert choices(game, 0, "T") == [("I", "T"), ("T", "I")]
    assert (choices(game, 1, "T"), choices(game, 2, "I"), choices(game, 3, "")) == ([("T", "T")], [("I", "")], [])
