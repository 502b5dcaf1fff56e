"""The argument "counters": true ones are accepted, and no forgery or broken search gets a wrong no past it."""

import random
from dataclasses import replace
from functools import cache

import pytest
from counter_games import alone, logged, packing_problems, solved
from refutations import fault, rebound

from reducer.check.granted import can_jump
from reducer.check.refutation.counters.packing import can_pack
from reducer.formats.refutation import FORMAT
from reducer.reductions import load_reduction
from reducer.search.counters import search as engine
from reducer.search.counters import search_counters, segments
from reducer.search.counters.packing import Packing
from reducer.search.counters.tops import Tops
from reducer.system.budget import Budget
from reducer.tetris import Game, Variant
from reducer.tetris.rotation import rules_from_dict

YES, NO = (load_reduction("two-pieces2024").reduce(numbers, 13) for numbers in ([4, 5, 5, 4, 4, 4], [4] * 5 + [6]))

TRAPS = [
    Game(width=6, height=13, rows=[".#.###", *[".#.#.#"] * 7], pieces="IJ", k=2, objective="pieces", limit=9),
    Game(width=4, height=9, rows=[".###", *[".#.#"] * 7], pieces="IIT", k=3, rules="20g", objective="pieces", limit=9),
]
"""The first is won only by a J that pokes. In the second, the first board that the I pieces leave is lost."""


@cache
def refutation(game):
    return logged(game, alone(search_counters, game, log=True))


def test_every_no_is_certified():
    for game in [NO, *(game for game, answer in solved() if answer == "no")]:
        assert fault(game, refutation(game)) is None, game


def test_a_lost_finale_is_certified_by_a_second_argument():
    game = load_reduction("three-pieces2024").reduce([1] * 6, 3)
    game = replace(game, pieces=game.pieces[: game.pieces.index("T") + 4])
    lines = refutation(game)
    assert [line["argument"] for line in lines if "argument" in line] == ["counters", "boards"]
    assert fault(game, lines) is None
    assert "ends before" in fault(game, lines[:3])


def forged(game, **changes):
    header, name, claim = rebound(refutation(NO), game)
    return fault(game, [header, name, claim | {"alive": [10**6] * (len(game.pieces) + 1)} | changes])


def test_the_claim_of_a_no_does_not_refute_a_yes_on_the_same_board():
    assert forged(NO) is None
    assert "room for a way to win" in forged(YES)


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"counters": [[4, 0, 12], [6, 0, 13]]}, "room for a way to win|might clear"),
        ({"counters": [[4, 4, 12], [6, 0, 13]]}, "lacks a wall or a floor"),
        ({"counters": [[3, 0, 13], [6, 0, 13]]}, "is not empty"),
        ({"counters": [[4, 0, 14], [6, 0, 13]], "line": 56}, "lacks a wall"),
        ({"counters": [[4, 0, 13], [4, 0, 13]]}, "listed twice"),
        ({"counters": [[4, 0, 0]]}, "no cells"),
        ({"counters": [[8, 0, 1]]}, "not all under the line"),
        ({"line": 48}, "not all under the line"),
        ({"line": 54}, "might clear a row under the line"),
        ({"line": 60}, "not on the board"),
        ({"alive": [1, 1, 1]}, "states are alive"),
        ({"alive": [1]}, "prefix is empty"),
        ({"alive": [10**6] * 9}, "more than one board"),
    ],
)
def test_a_false_claim_fails_at_its_step(changes, why):
    found = forged(YES, **changes)
    assert any(words in found for words in why.split("|")), found


def test_loads_can_be_packed_just_if_some_choice_fits():
    for outcomes, capacities, full, packings in packing_problems():
        assert can_pack(outcomes, capacities, full, Budget()) == bool(packings)


def test_no_claim_refutes_a_game_that_can_be_won():
    rng = random.Random(1)
    for game in [game for game, answer in solved() if answer == "yes"]:
        columns = engine.find_columns(game, Budget())
        some = rng.sample(columns.counters, rng.randint(1, len(columns.counters)))
        counters = [[x, floor, rng.randint(1, capacity)] for x, floor, capacity in some]
        line = rng.choice([columns.line, max(floor + 4 * capacity for _, floor, capacity in counters)])
        assert forged(game, line=line, counters=counters), game


SMALL = Game(width=5, height=10, rows=[".##.#", *[".#.##"] * 3], pieces="OIO", k=3, objective="pieces", limit=6)


def claimed(game, counter):
    claim = {"line": 4, "counters": [counter], "alive": [99] * 3}
    return fault(game, [*rebound([{"format": FORMAT}], game), {"argument": "counters"}, claim])


def test_two_boards_that_each_fill_the_counters():
    assert "more than one board" in claimed(SMALL, [0, 0, 1])


def test_a_counter_in_solid_wall():
    assert "is not empty" in claimed(replace(SMALL, rows=[".####"] * 4), [3, 0, 1])


@pytest.mark.parametrize("kicks", [{"I": {"RL": [[1, 1]]}}, {"T": {"0R": [[4, 0]]}}])
def test_rules_under_which_a_piece_climbs_or_jumps_are_refused(kicks):
    game = Variant(rotation=rules_from_dict({"base": "srs", "kicks": kicks}, "mine")).apply(SMALL)
    assert can_jump(game.rule_set) == ("T" in kicks) and "climb a column" in claimed(game, [0, 0, 1])


def test_a_hold_is_refused():
    assert "out of turn" in forged(replace(NO, hold=True))


def _without(kept):
    placements = Tops._placements
    return lambda tops, letter, top: (found for found in placements(tops, letter, top) if kept(top, *found))


def _shallower(game, budget, find=engine.find_columns):
    columns = find(game, budget)
    counters = [
        c._replace(floor=c.floor + 4, capacity=c.capacity - 1) if c.capacity > 1 else c for c in columns.counters
    ]
    return replace(columns, counters=tuple(counters))


def _always_tight(*arguments):
    packing = Packing(*arguments)
    packing.tight = True
    return packing


BREAKS = {
    "a counter is too shallow": (engine, "find_columns", _shallower),
    "no piece pokes": (Tops, "_placements", _without(lambda top, piece, filled, uses: uses is None or filled == top)),
    "no counter is rested on": (Tops, "_placements", _without(lambda top, piece, filled, _: filled & ~piece == top)),
    "no low row clears": (Tops, "_danger", lambda *_, **__: float("inf")),
    "a piece uses two": (segments, "changed", lambda load, c, by: (*load[:c], load[c] + 2 * by, *load[c + 1 :])),
    "all rooms are alike": (Packing, "_key", lambda *_: ()),
    "every counter must be full": (Packing, "_can_take", lambda _, left, room: bool(left) or not any(room)),
    "one ending stands for all": (engine, "Packing", _always_tight),
}


@pytest.mark.parametrize("name", BREAKS)
def test_a_broken_step_gets_no_wrong_no_certified(name, monkeypatch):
    games = [YES, *TRAPS, *(game for game, answer in solved() if answer == "yes")][:50]
    monkeypatch.setattr(*BREAKS[name])
    outcomes = [(game, alone(search_counters, game, ["sums"], log=True)) for game in games]
    wrong = [(game, outcome) for game, outcome in outcomes if outcome and outcome.answer == "no"]
    assert wrong
    assert all(fault(game, logged(game, outcome)) for game, outcome in wrong)
