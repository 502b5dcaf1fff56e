"""Break each step of the search on wells so that it says no wrongly. The checker, untouched, rejects its log.

Each fault takes the function that it replaces as its first argument.
"""

from dataclasses import replace

import pytest
from refutations import fault, games_with_wells, logged, reduced, tall

from reducer.reductions import load_reduction
from reducer.search.wells import STEPS, bystanders, count, exact, itineraries, multisets, stretches, structure, views
from reducer.search.wells.rows import RowLists
from reducer.search.wells.strips import Strips
from reducer.search.wells.windows import Window


def only_the_mouth_row(well, *arguments):
    found = well(*arguments)
    lowest = next(y for y, row in enumerate(found.outside) if row)
    return replace(found, outside=tuple(row * (y == lowest) for y, row in enumerate(found.outside)))


def no_lifting(ordered, window, order, taken, cover):
    return [*order, cover] if window.reaches(cover, taken) else None


def never_turning(reach, *arguments):
    return [0 if orientation else found for orientation, found in enumerate(reach(*arguments))]


def one_unit_fewer(start, *arguments):
    view, hidden = start(*arguments)
    return view, hidden - 1


def past_the_block(repeats_until, text, *arguments):
    end = repeats_until(text, *arguments)
    return end + 90 if end + 200 < len(text) else end


def small():
    return games_with_wells("yes", 30) + games_with_wells("yes", 20, height=7, pieces=5)


def long():
    return [load_reduction("temprano2015").reduce([124, 124, 132, 136, 140, 144], 400)]


def folded():
    return [tall("journal2004", "yes")]


FAULTS = [
    ("wells", small, structure._ShortBoard, "_well", only_the_mouth_row, "hides an empty cell"),
    ("windows", small, Window, "ordered", no_lifting, "it has no case for"),
    ("windows", small, Window, "homes", lambda f, self, letters: f(self, letters[1:]), "it has no case for"),
    ("windows", small, Window, "reach", never_turning, "not shown dead"),
    ("lookahead", small, Strips, "takes", lambda f, self, strip, word: len(word) < 2 and f(self, strip, word), ""),
    ("height", small, RowLists, "placements", lambda f, *given: [p for p in f(*given) if p[0] == 0], ""),
    ("repeats", folded, views.Folds, "start", one_unit_fewer, "well 1"),
    ("repeats", long, stretches, "repeats_until", past_the_block, "stretch"),
    ("repeats", folded, views.Fold, "views", lambda f, *given: iter(list(f(*given))[-1:]), ""),
    ("stretches", small, bystanders.Bystanders, "_might_take", lambda f, *given: False, "another well may take"),
    ("finish", small, stretches.Stretches, "prospects", lambda f, self: [*f(self)[1:], {}], "is missing"),
    ("itineraries", small, itineraries.Itineraries, "_list", lambda f, *given: f(*given)[1:], "is missing"),
    ("cover", small, itineraries, "find_cover", lambda f, wanted, *rest: (None, sorted(wanted)), "the cover"),
    ("multisets", small, multisets, "multiset", lambda f, wells: wells[:1] * len(wells), ""),
    ("exact", small, exact.ExactSearch, "_in_well", lambda f, *given: f(*given)[1:], "the walk"),
]


def test_every_step_is_broken_here():
    assert {step for step, *_ in FAULTS} >= set(STEPS)


@pytest.mark.parametrize(
    ("step", "winnable", "owner", "name", "broken", "rejected"), FAULTS, ids=[f"{f[0]}-{f[3]}" for f in FAULTS]
)
def test_a_wrong_no_is_not_certified(step, winnable, owner, name, broken, rejected, monkeypatch):
    games, sound = winnable(), getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments: broken(sound, *arguments))
    without = ["itineraries"] * (step == "multisets")
    game, lines = next((game, lines) for game in games if (lines := logged(game, without)[1]))
    assert rejected in fault(game, lines)


def test_a_wrong_count_is_not_certified(monkeypatch):
    """One row is enough here, but the search takes the game for one in which all must clear."""
    game = reduced("journal2004", "no")
    sound = count._cheapest
    monkeypatch.setattr(count, "_cheapest", lambda _: sound(game))
    looser = replace(game, k=1)
    outcome, lines = logged(looser)
    assert outcome.answer == "no" and "the count" in fault(looser, lines)
