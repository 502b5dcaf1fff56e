"""A shaft that any piece can enter locks the rows if it is the only bay with room for a closing run of S's and Z's."""

import random
from collections import Counter
from dataclasses import replace

import pytest
from refutations import fault, logged

from reducer.search import search
from reducer.search.wells import NoWells, find_wells, structure
from reducer.system.budget import Budget
from reducer.tetris import Game

SHAFT = ["#...", *["##.."] * 6, "##.#"]


def beside_the_shaft(well, prefix):
    rows = map(str.__add__, well + ["###"] * (len(SHAFT) - len(well)), SHAFT)
    return Game(width=7, height=13, rows=tuple(rows), pieces=prefix + "ZZZT", k=len(SHAFT), rules="hard-drop")


GAME = beside_the_shaft(["..."] * 4, "TTJ")


def test_the_wells_agree_with_the_search_on_whole_boards():
    seen, rng = Counter(), random.Random(0)
    wells = [["..."] * 4, ["..#"] * 6, ["...", "...", "#..", "#..", "#.."], ["...", "...", "...", "#..", "#.#"]]
    for _ in range(60):
        game = beside_the_shaft(rng.choice(wells), "".join(rng.choices("JJLLOOTTSZ", k=3)))
        outcome, lines = logged(game)
        assert outcome.answer == search(game, without=["wells", "chambers"]).answer, game
        assert outcome.answer == "yes" or fault(game, lines) is None, game
        seen[outcome.method, outcome.answer] += 1
    assert seen["wells", "yes"] >= 3 and seen["wells", "no"] >= 20, seen


def test_the_prefix_ends_where_the_run_begins():
    assert find_wells(GAME, Budget()).prefix == "TTJ"


@pytest.mark.parametrize(
    "game",
    [
        replace(GAME, rules="srs"),
        replace(GAME, pieces="TTJZZOT"),
        replace(GAME, pieces="TTSZZZT"),
        beside_the_shaft(["..#"] * 8, "OOOO"),
        beside_the_shaft(["###", *["..."] * 4], "TTJ"),
    ],
    ids=["a Z can turn into place", "a short run", "a long run", "two bays have room", "a well with no mouth"],
)
def test_otherwise_the_shaft_is_no_lock(game):
    with pytest.raises(NoWells, match="no prefix"):
        find_wells(game, Budget())


@pytest.mark.parametrize(
    "game",
    [
        replace(GAME, pieces="TTTZZZT", rules="srs"),
        replace(GAME, pieces="TTTZZOT"),
        beside_the_shaft(["..#"] * 8, "TTTT"),
    ],
    ids=["a Z can turn into place", "a short run", "two bays have room"],
)
def test_the_checker_rejects_a_lock_that_is_not_one(game, monkeypatch):
    """The search is made to take all the gaps left of the shaft for wells."""

    def left_of_the_shaft(board):
        return board._gaps & board._frame.pack([0b111] * len(SHAFT))

    monkeypatch.setattr(structure._ShortBoard, "_cells_beside_the_last_pieces", left_of_the_shaft)
    assert "outside every well" in fault(game, logged(game)[1])
