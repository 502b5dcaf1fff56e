"""Break each step of the search so that it says no wrongly, and see that the no cannot be certified.

Where the writer shares the step, the checker rejects its file. Elsewhere the writer wins the game, and the checker
accepts that play. Each fault takes the function that it replaces as its first argument.
"""

import itertools
from dataclasses import replace
from functools import cache

import known
import pytest
from refutations import games_with_wells, reduced

from reducer.check import check_play, check_refutation
from reducer.check.refutation.first.wells import Wells
from reducer.search import STEPS, search, write_refutation
from reducer.search.boards import branching
from reducer.search.boards.depth_first import DepthFirst
from reducer.search.boards.placements import Placer
from reducer.search.boards.shared import Shared
from reducer.search.boards.tilings import Region
from reducer.search.refutation import states as written
from reducer.search.wells import itineraries, multisets, stages, structure
from reducer.search.wells.states import Atlas
from reducer.search.wells.strips import Strips
from reducer.search.wells.windows import Window

BOARDS, TILINGS, WELLS = {"without": ["wells", "tilings"]}, {"without": ["wells"]}, {"engine": "wells"}


def one_cell_dearer(cheapest_rows, *arguments):
    rows = cheapest_rows(*arguments)
    return rows._replace(cost=rows.cost + 1)


def only_the_mouth_row(well, *arguments):
    found = well(*arguments)
    lowest = next(y for y, row in enumerate(found.outside) if row)
    return replace(found, outside=tuple(row * (y == lowest) for y, row in enumerate(found.outside)))


def no_lifting(ordered, window, order, taken, cover):
    return [*order, cover] if window.reaches(cover, taken) else None


def never_turning(reach, *arguments):
    return [0 if orientation else found for orientation, found in enumerate(reach(*arguments))]


FAULTS = [
    ("cell-count", BOARDS, branching, "cheapest_rows", one_cell_dearer, None),
    ("parity", BOARDS, branching, "can_balance", lambda f, excess, supply: excess == 0, None),
    (
        "walls",
        BOARDS,
        branching,
        "splits_evenly",
        lambda f, frame, gaps, budget: f(frame, gaps & gaps - 1, budget),
        None,
    ),
    ("drops", BOARDS, Placer, "_dropped", lambda f, *arguments: (f(*arguments)[0], False), None),
    ("ordering", BOARDS, branching, "ordered", lambda f, *arguments: f(*arguments)[:1], None),
    (
        "transpositions",
        BOARDS,
        DepthFirst,
        "_is_new",
        lambda f, self, index, board, need: f(self, index, 0, need),
        None,
    ),
    (
        "sharing",
        BOARDS,
        Shared,
        "table",
        lambda f, self, game, off: f(self, replace(game, rules="hard-drop"), off),
        None,
    ),
    ("tilings", TILINGS, Region, "first_tiles", lambda f, *arguments: f(*arguments)[:1], None),
    ("wells", WELLS, structure, "_well", only_the_mouth_row, "hides the empty cell"),
    ("windows", WELLS, Window, "ordered", no_lifting, "it has no case for"),
    ("windows", WELLS, Window, "homes", lambda f, self, letters: f(self, letters[1:]), "it has no case for"),
    ("windows", WELLS, Window, "reach", never_turning, "dead"),
    ("symmetry", WELLS, multisets.Multisets, "_key", lambda f, self, wells: wells[:1] * len(wells), None),
    ("lookahead", WELLS, Strips, "takes", lambda f, self, strip, word: len(word) < 2 and f(self, strip, word), None),
    ("height", WELLS, Atlas, "placements", lambda f, *arguments: [p for p in f(*arguments) if p[0] == 0], None),
    ("stretches", WELLS, stages._Bystanders, "might_take", lambda f, *arguments: False, None),
    ("finish", WELLS, multisets, "prospects", lambda f, stretches: [*f(stretches)[1:], {}], None),
    ("itineraries", WELLS, itineraries, "_itineraries", lambda f, *given: itertools.islice(f(*given), 1, None), None),
]


@cache
def winnable():
    small = [game for game, expected in known.games("small-games") if expected == "yes"]
    return [game for game, _ in games_with_wells("yes", 30) + games_with_wells("yes", 40, height=7, pieces=5)] + small


def break_with(monkeypatch, owner, name, fault):
    sound = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments: fault(sound, *arguments))


def test_every_step_that_prunes_is_broken_here():
    assert {step for step, *_ in FAULTS} == set(STEPS) - {"beam"}  # a beam only ever finds wins


@pytest.mark.parametrize(
    ("step", "options", "owner", "name", "fault", "rejected"), FAULTS, ids=[f"{f[0]}-{f[3]}" for f in FAULTS]
)
def test_a_wrong_no_is_caught(step, options, owner, name, fault, rejected, monkeypatch, tmp_path):
    games = winnable()
    break_with(monkeypatch, owner, name, fault)
    game = next(game for game in games if search(game, **options).answer == "no")
    outcome = write_refutation(game, tmp_path / "refutation")
    if rejected:
        assert outcome.answer == "no" and rejected in check_refutation(game, tmp_path / "refutation").fault
    else:
        assert outcome.answer == "yes" and check_play(game, outcome.play).proves


@pytest.mark.parametrize(
    ("reduction", "owner", "name", "fault", "rejected"),
    [
        (
            "journal2004",
            Wells,
            "_takes",
            lambda f, self, state, word: len(word) < 2 and f(self, state, word),
            "multiset",
        ),
        ("journal2004", Wells, "choices", lambda f, *arguments: (c for c in f(*arguments) if c[0] == 0), "multiset"),
        ("two-pieces2024", written, "hopeless", lambda f, game, played, *rest: f(game, played + 1, *rest), "board"),
    ],
    ids=["lookahead", "symmetry", "cell-count"],
)
def test_a_fault_in_the_writer_is_caught(reduction, owner, name, fault, rejected, monkeypatch, tmp_path):
    game = reduced(reduction, "yes")
    with monkeypatch.context() as patch:
        break_with(patch, owner, name, fault)
        assert write_refutation(game, tmp_path / "refutation").answer == "no"
    assert f"a live {rejected} that is not listed" in check_refutation(game, tmp_path / "refutation").fault
