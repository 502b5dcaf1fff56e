import itertools
import random
from dataclasses import replace

import numpy as np
import pytest

from reducer.board.moves import frame
from reducer.discover import Aim
from reducer.discover.designs import Design
from reducer.discover.families import Family
from reducer.discover.finder import find
from reducer.discover.locks import Lock, locks, obstacle
from reducer.discover.skylines import Skylines
from reducer.discover.theorems import settle
from reducer.discover.words import design_of
from reducer.tetris import RULES

JOT = Design(("..#", "..#"), ("...",), "O", "JTT", "JJ", "O")
JOZ = replace(JOT, filler="JZJ")


def heights_of(skylines, skyline):
    return tuple(sum(row[x] == "#" for row in skylines.picture(skyline)) for x in range(skylines.width))


def dropped(heights, letter):
    """What the shared board makes of the floor without leaving a hole."""
    board = frame(RULES["hard-drop"], len(heights), 60)
    filled = board.pack([sum(1 << x for x, high in enumerate(heights) if y < high) for y in range(max(heights))])
    for cells in board.placements(letter, filled):
        columns = [[y for at, y in board.cells(filled | cells) if at == x] for x in range(len(heights))]
        if all(column == list(range(len(column))) for column in columns):
            yield tuple(len(column) - min(map(len, columns)) for column in columns)


def test_the_kernel_keeps_just_the_placements_after_which_play_goes_on():
    letters, order = "JST", random.Random(1)
    skylines = Skylines(RULES["hard-drop"], letters, ["...."], 2**10)
    moves, todo = {}, [(0, 0, 0, 0), *(each for each in itertools.product(range(3), repeat=4) if min(each) == 0)]
    for floor in todo:
        if floor not in moves:
            moves[floor] = {letter: {each for each in dropped(floor, letter) if max(each) < 9} for letter in letters}
            todo += set().union(*moves[floor].values())
    alive, before = set(moves), None
    while alive != before:
        before, alive = alive, {floor for floor in alive if any(later & alive for later in moves[floor].values())}
    low = order.sample(sorted(floor for floor in moves if max(floor) < 3), 40)
    assert any(later - alive for floor in low for later in moves[floor].values())
    for floor, letter in itertools.product(low, letters):
        later = skylines.after(tuple(skylines.floors(np.array([floor]))[0].tolist()), letter)
        assert {heights_of(skylines, each) for each in later} == moves[floor][letter] & alive


def test_a_notched_bucket_is_found_and_proved():
    """A piece can rest on a notch at any height, and the gaps under it are then lost."""
    skylines = Skylines(RULES["srs"], "JOZ", ["...", "..#", "..#", "..#", "..."], 2**14)
    ((floor, graph),) = skylines.graphs(np.array([[1, 0, 0]]), 250, 50)
    design = design_of(skylines, floor, graph)
    assert design.block == "Z (OOJ)^a OJ"
    assert settle(Aim("JOSZ", "srs"), design, Lock("S")).pieces == "JOSZ"


def test_a_family_lists_each_floor_and_each_wall_once():
    floors = np.concatenate(list(Family(4, range(3, 5)).floors(random.Random(1)))).tolist()
    assert sorted(map(tuple, floors)) == [
        each for each in itertools.product(range(5), repeat=4) if min(each) == 0 and max(each) >= 3
    ]
    assert len(Family(3, range(3), 6, (0, 1)).walls(random.Random(1))) == 9  # the Lyndon words of length 6


def test_the_search_repeats_itself():
    first, second = (find(Aim("JOT", objective="pieces"), "JOT", Lock(""), 0, None) for _ in range(2))
    assert first == second and first[1].design == JOT


@pytest.mark.parametrize("keys", ["I", "L", "T", "ZI", "ZJ", "ZL", "ZT", "SI"])
def test_each_lock_is_proved(keys):
    assert Lock(keys) in locks(Aim(None), "JOZ")
    assert settle(Aim(None), JOZ, Lock(keys)).pieces == "".join(sorted({*"JOZ", *keys}))


def test_a_mirror_image_is_proved():
    assert settle(Aim(None), JOT.mirrored(), Lock("J")).design.block == "O (LTT)^a LL"


@pytest.mark.parametrize(("design", "keys"), [(JOT, "O"), (replace(JOT, filler="OOO"), "I")])
def test_a_wrong_scheme_gives_no_theorem(design, keys):
    assert settle(Aim(None), design, Lock(keys)) is None


def test_only_a_piece_that_can_get_into_its_hole_is_a_key():
    keys = {rules: {lock.keys for lock in locks(Aim(None, rules), "JT")} for rules in ("hard-drop", "srs")}
    assert keys["srs"] == set("ILOSZ") and keys["hard-drop"] & set("IJLOSTZ") == set("ILO")


def test_obstacles():
    assert "numbers" in obstacle(Aim("T"), "T") and "S and Z" in obstacle(Aim("SZ", objective="pieces"), "SZ")
    assert obstacle(Aim("IO"), "IO") and obstacle(Aim("ST", "srs"), "ST")
    assert not (obstacle(Aim("ST"), "ST") or obstacle(Aim("IO", objective="pieces"), "IO"))
