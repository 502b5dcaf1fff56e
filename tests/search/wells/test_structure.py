from dataclasses import replace

import pytest

from reducer.reductions import load_reduction
from reducer.search.wells import NoWells, find_wells
from reducer.system.budget import Budget
from reducer.tetris import Game

TWO_WELLS = Game(width=8, height=8, rows=("..#..#.#",) * 4, pieces="OOOOI", k=4)


def test_the_prefix_ends_where_the_wells_are_full():
    structure = find_wells(TWO_WELLS, Budget())
    assert structure.prefix == "OOOO"
    assert structure.ending == replace(TWO_WELLS, rows=("######.#",) * 4, pieces="I")


def test_equal_wells_look_alike_beside_a_wall_and_in_the_middle():
    first, second = find_wells(TWO_WELLS, Budget()).wells
    assert second == replace(first, x=first.x + 3)


def test_a_shaft_that_an_i_fits_but_cannot_reach_is_no_well():
    game = load_reduction("dhl2002").reduce([5, 5, 5, 5, 5, 7], 16)
    structure = find_wells(game, Budget())
    assert len(structure.wells) == 2
    assert structure.ending.pieces == "L" + "I" * 29


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"pieces": "OOOOIO"}, "4 spare cells"),
        ({"pieces": "OOOO"}, "4 cells too few"),
        ({"rows": ("..#..#.#",) * 5}, "tie"),
        ({"height": 4}, "top row"),
        ({"k": 5}, "4 rows hold a filled cell"),
        ({"objective": "pieces"}, "objective"),
        ({"pieces": "OOOIO"}, "no prefix"),
    ],
)
def test_the_condition_that_fails_is_named(change, reason):
    with pytest.raises(NoWells, match=reason):
        find_wells(replace(TWO_WELLS, **change), Budget())
