"""A false claim about the wells is rejected, at the condition that fails."""

from dataclasses import replace

import msgspec
import pytest
from refutations import fault, logged, rebound, reduced

from reducer.check.refutation import wells
from reducer.check.refutation.wells import DrawnWell, WellClaim, check_claim
from reducer.check.ruling import Rejected
from reducer.search.wells import find_wells
from reducer.system.budget import Budget
from reducer.tetris import Game

# An O goes into the well at the left, and then an I down the shaft.
SMALL = Game(width=5, height=9, rows=("..##.", "..##.", "####.", "####."), pieces="OI", k=4)
PICTURE = "oooooooo oooooooo oooooooo oooooooo ###..### ###..### "
TRUE = WellClaim("count", 1, (DrawnWell(-3, 2, PICTURE, "", 0, ""),))
SURVIVE = {"objective": "pieces", "k": 2, "limit": 4}


def drawn(picture, x=-3, y=2, unit="", repeats=0):
    return {"wells": (DrawnWell(x, y, picture, unit, repeats, ""),)}


def check(game_change, claim_change):
    check_claim(replace(SMALL, **game_change), msgspec.structs.replace(TRUE, **claim_change), Budget())


@pytest.mark.parametrize(
    ("game_change", "claim_change"),
    [
        ({}, {}),
        ({}, drawn(PICTURE[:36], unit="###..### ", repeats=2)),
        ({"objective": "tetrises", "k": 1}, {}),
        ({"objective": "empty", "k": 1, "entry": "anywhere"}, {}),
        (SURVIVE, {"by": "limit"}),
        ({"limit": 4, "k": 1}, {"by": "limit"}),
    ],
)
def test_a_true_claim_is_accepted(game_change, claim_change):
    game = replace(SMALL, **game_change)
    board, cells = check_claim(game, msgspec.structs.replace(TRUE, **claim_change), Budget())
    assert board.cells(cells) == ((0, 2), (0, 3), (1, 2), (1, 3))


@pytest.mark.parametrize(
    ("game_change", "claim_change", "step"),
    [
        ({"pieces": "OIO"}, {}, "do not lack just the cells"),
        ({"k": 3}, {}, "do not lack just the cells"),
        ({"k": 8, "pieces": "O" * 7}, {}, "do not lack just the cells"),
        ({}, {"prefix": 0, "wells": ()}, "but the prefix has 0 pieces"),
        (SURVIVE | {"limit": 10}, {"by": "limit"}, "there is none on the board"),
        ({}, {"wells": (DrawnWell(-3, 2, "", "", 0, PICTURE),)}, "not a rectangle on the board"),
        ({"k": 5}, {}, "do not lack just the cells"),
        (SURVIVE, {}, "do not lack just the cells"),
        ({"rows": (*SMALL.rows, "##...")}, drawn(PICTURE, y=3), "as cheap to fill"),
        ({"height": 4}, {}, "without passing a mouth"),
        ({"hold": True}, {}, "out of turn"),
        ({}, {"by": "limit"}, "there is none on the board"),
        (SURVIVE | {"width": 4, "rows": ("..#.", "..#.", "###.", "###.")}, {"by": "limit"}, "one piece could clear"),
        (SURVIVE | {"k": 0}, {"by": "limit"}, "need not last"),
        (SURVIVE | {"limit": 5}, {"by": "limit"}, "only part of a region"),
        ({}, {"prefix": 2}, "they have 4 cells, but the prefix has 2 pieces"),
        ({}, drawn(PICTURE, x=-2), "well 1: its cells are not empty cells"),
        ({}, drawn(PICTURE[:36], unit="###..### ", repeats=3, y=1), "well 1: its cells are not empty cells"),
        ({}, drawn(PICTURE[:36], unit="###..### ", repeats=1, y=3), "only part of a region"),
        ({}, drawn(PICTURE[:36], unit="###..### ", repeats=2**10), "not a rectangle on the board"),
        ({}, drawn(PICTURE, x=-99), "not a rectangle on the board"),
        ({}, drawn("o " + PICTURE), "not a rectangle on the board"),
        ({}, {"wells": TRUE.wells * 2, "prefix": 2}, "two of them share a cell"),
        ({}, drawn(PICTURE.replace("###..###", "###.####")), "only part of a region"),
        ({}, drawn(PICTURE.replace("o", "#")), "hides an empty cell"),
        ({}, drawn("#" * 8 + PICTURE[8:]), "hides an empty cell"),
        ({}, drawn(PICTURE + "###oo### ", y=1), "a piece's support"),
        ({"pieces": "IO"}, {}, "the prefix's I can lie in the counted rows outside every well"),
        ({"pieces": "IO", "rules": "hard-drop"}, {}, "the prefix's I can lie"),
        ({"rows": ("..###", "..###"), "pieces": "O", "k": 2}, drawn(PICTURE, y=0), "would clear the row"),
        (SURVIVE | {"pieces": "LI"}, {"by": "limit"}, "can stick out over the limit"),
    ],
)
def test_a_false_claim(game_change, claim_change, step):
    with pytest.raises(Rejected, match=step):
        check(game_change, claim_change)


def test_kicks_that_jump_a_wall_leave_no_wells(monkeypatch):
    monkeypatch.setattr(wells, "can_jump", lambda rules: True)
    with pytest.raises(Rejected, match="without passing a mouth"):
        check({}, {})


def test_the_ending_is_the_searchs_and_must_be_lost():
    won = reduced("journal2004", "yes")
    lost = replace(won, pieces=won.pieces.replace("T", "Z"))
    lines = logged(lost)[1]
    assert fault(lost, lines) is None and find_wells(lost, Budget()).ending.pieces[0] == "Z"
    assert "boards" in fault(won, rebound(lines, won))
    assert "ends before its argument" in fault(lost, lines[:3])


def test_an_ending_with_nothing_left_to_do_is_won():
    game = replace(SMALL, **SURVIVE | {"k": 1})
    lines = rebound([{"format": "reducer-refutation/2"}, {"argument": "ending"}], game)
    lines += [msgspec.structs.replace(TRUE, by="limit"), {"argument": "boards"}, {"alive": []}]
    assert "k is 0" in fault(game, lines)
