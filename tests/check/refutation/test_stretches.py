"""Each forgery of the rules "stretches" and "walk" is rejected, at the step that is false."""

import copy
import random
from collections import Counter
from dataclasses import replace
from functools import cache

import pytest
from forging import alter
from refutations import fault, games_with_wells, line_with, logged, rebound, reduced, tall

from reducer.errors import InputError
from reducer.reductions import load_reduction
from reducer.search.wells import find_wells
from reducer.system.budget import Budget

COVERED = [10, 10, 11, 11, 11, 13, 14, 14, 14], 36
"""Every number is in some triple, so only the cover fails."""


@cache
def genuine(game):
    return logged(game)[1]


def lines_for(game):
    return copy.deepcopy(genuine(game))


@pytest.fixture
def game():
    return tall("temprano2015", "no")


@pytest.fixture
def lines(game):
    return lines_for(game)


@pytest.fixture
def covered():
    return load_reduction("temprano2015").reduce(*COVERED)


def test_the_genuine_ones_are_accepted(game, covered):
    assert fault(game, genuine(game)) is None and fault(covered, genuine(covered)) is None
    assert line_with(genuine(covered), "itineraries")["itineraries"]


@pytest.mark.parametrize("change", [{"k": 97}, {"rules": "srs"}, {"hold": True}, {"pieces": "I"}])
def test_another_game(game, lines, change):
    assert fault(replace(game, **change), lines).startswith("line 1: the binding")


def test_going_on_after_the_end_or_stopping_before_it(game, lines):
    assert "but the refutation goes on" in fault(game, [*lines, lines[-1]])
    assert "ends before its argument" in fault(game, lines[:-1])


def test_an_argument_of_a_later_version(game, lines):
    with pytest.raises(InputError, match="unknown argument"):
        fault(game, [lines[0], {"argument": "magic"}])


@pytest.mark.parametrize("more", [-1, 1])
def test_a_wrong_repeat_count(game, lines, more):
    line_with(lines, "wells")["wells"][1]["repeats"] += more
    assert "well 2" in fault(game, lines)


def shifted(well, top=0, floor=0):
    """The same picture, with units moved from its top or its floor into the repeat."""
    size = len(well["unit"])
    well["top"], well["floor"] = well["top"][: len(well["top"]) - top * size], well["floor"][floor * size :]
    well["repeats"] += top + floor


@pytest.mark.parametrize(("moved", "step"), [({"top": 1}, "too few units"), ({"floor": 1}, "could reach the top")])
def test_a_repeat_that_hides_too_much(game, lines, moved, step):
    shifted(line_with(lines, "wells")["wells"][0], **moved)
    assert step in fault(game, lines)


def test_a_unit_with_a_mouth(game, lines):
    well = line_with(lines, "wells")["wells"][0]
    well["unit"] = "o" + well["unit"][1:]
    assert "a unit has a mouth" in fault(game, lines)


def test_a_stretch_that_can_be_split(game, lines):
    lengths = line_with(lines, "lengths")["lengths"]
    first = lengths[0]
    lengths[:2] = [first + lengths[1]]
    assert f"another well may take piece {first + 1}" in fault(game, lines)


def test_stretches_that_do_not_add_up(game, lines):
    line_with(lines, "lengths")["lengths"].pop()
    assert "but the prefix has" in fault(game, lines)


def test_dead_windows_left_out():
    missed = 0
    for game in games_with_wells("no", 40):
        lines = lines_for(game)
        if lines[1]["argument"] == "stretches":
            line_with(lines, "margins")["windows"] = 0
            missed += fault(game, [line for line in lines if "picture" not in line]) is not None
    assert missed >= 3


def test_a_live_window_called_dead(game, lines):
    line_with(lines, "picture").update(letter="O", picture="#..# #..# #**# #**# #### ", leaks=False, split=None)
    assert "its O can get to its place" in fault(game, lines)


def test_a_missing_itinerary(covered):
    lines = lines_for(covered)
    gone = line_with(lines, "itineraries")["itineraries"].pop()
    assert f"{gone} is missing" in fault(covered, lines)


def test_a_winnable_game_has_an_itinerary_that_is_not_listed():
    game = load_reduction("temprano2015").reduce([5, 5, 5, 5, 6, 6], 16)
    lines = rebound(lines_for(reduced("temprano2015", "no")), game)
    line_with(lines, "lengths")["lengths"] = [18, 18, 18, 18, 21, 21, 1, 1]
    line_with(lines, "kinds")["kinds"] = [0, 0, 1, 1, 1, 1, 2, 2, 3, 3]
    assert "[0, 1, 1, 2, 3] is missing" in fault(game, lines)
    line_with(lines, "kinds")["itineraries"] = [[0, 1, 1, 2, 3]]
    assert "the cover" in fault(game, lines)


def test_an_itinerary_without_a_well(game, lines):
    line_with(lines, "kinds")["itineraries"].append([])
    assert "each itinerary a well" in fault(game, lines)


def test_a_kind_left_out(covered):
    lines = lines_for(covered)
    line_with(lines, "kinds")["kinds"].pop()
    assert "needs one kind" in fault(covered, lines)


def test_a_proof_for_another_formula(covered):
    """With one more itinerary, or fewer kinds counted, the formula can be satisfied."""
    lines = lines_for(covered)
    cover = line_with(lines, "kinds")
    cover["itineraries"].append(sorted(cover["kinds"]))
    assert "the cover" in fault(covered, lines)
    lines = lines_for(covered)
    line_with(lines, "kinds")["counted"] = []
    assert "the cover" in fault(covered, lines)


def test_a_walk_that_gets_through():
    lost = reduced("journal2004", "yes", "20g")
    lines = lines_for(lost)
    assert line_with(lines, "exact")["exact"] and fault(lost, lines) is None
    line_with(lines, "exact")["exact"] = False
    assert "can take the whole prefix" in fault(lost, lines)


def spoilt(rng, game):
    """Games that are lost, with the wells of this one."""
    length = len(find_wells(game, Budget()).prefix)
    for _ in range(3):
        pieces = rng.choices(game.pieces[:length], k=length)
        other = replace(game, pieces="".join(pieces) + game.pieces[length:])
        outcome, lines = logged(other, rng.choice([(), (), ["stretches"]]))
        if outcome.answer == "no" and outcome.method == "wells":
            yield lines


def test_altered_at_random():
    """However a refutation is altered, it is not accepted for a game that can be won."""
    rng, seen = random.Random(1), Counter()
    steps = ("the count", "well", "the window", "the stretch", "the itineraries", "not a line")
    for winnable in games_with_wells("yes", 30):
        for true in spoilt(rng, winnable):
            for changes in (0, 1, 1, 1, 2, 2, 3, 5):
                header, *rest = rebound(copy.deepcopy(true), winnable)
                for _ in range(changes):
                    alter(rng, rng.choice([rest, *(line for line in rest if line and "picture" not in line)]))
                try:
                    found = fault(winnable, [header, *rest])
                except InputError as error:
                    found = str(error)
                assert found is not None, (winnable, rest)
                seen[next((step for step in steps if step in found), "other")] += 1
    assert seen.total() >= 200 and min(seen[step] for step in steps) >= 2, seen
