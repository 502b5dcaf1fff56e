"""Itineraries: the ways for one well to become full by whole stretches. A winning play has one for each well.

The file gives a kind to each well and each stretch, as it likes, and an itinerary is known by its kinds. Those of a
winning play use each kind as often as it occurs. So there is none if the formula that asks for that is unsatisfiable.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from reducer.check.refutation.areas import RealState, RealStates, add, each_area, plus
from reducer.check.refutation.folding import WellState
from reducer.check.refutation.lines import Lines
from reducer.check.ruling import Rejected
from reducer.check.sat import check_unsat
from reducer.formats.cover import cover_formula
from reducer.formats.drat import steps_in_parts
from reducer.formats.refutation import Count
from reducer.system.budget import Budget

Kinds = tuple[int, ...]

Front = frozenset[tuple[WellState, WellState]]
"""The states that the well taking a stretch may be in, each after the one that it started from."""


class Stretch(NamedTuple):
    """It has so many `cells`, and may take a well of the `pool` along one of the `steps`."""

    pool: RealStates
    cells: int
    steps: Front


class Cover(Struct):
    """The `kinds` of the wells and then of the stretches. The SAT proof follows in so many `parts`."""

    kinds: list[Count]
    itineraries: list[tuple[Count, ...]]
    counted: list[Count]
    parts: Count


def check_itineraries(
    wells: Sequence[RealState], stretches: Sequence[Stretch], full: RealStates, lines: Lines, budget: Budget
) -> Cover:
    """`wells` are the empty wells, and `full` is the pool after the last stretch. Raises Rejected."""
    cover = lines.take(Cover)
    if len(cover.kinds) != len(wells) + len(stretches) or not all(cover.itineraries):
        raise Rejected("the itineraries: each well and each stretch needs one kind, and each itinerary a well")
    if missing := _itineraries(wells, stretches, full, cover.kinds, budget).difference(cover.itineraries):
        raise Rejected(f"the itineraries: {list(min(missing))} is missing")
    return cover


def check_no_cover(cover: Cover, lines: Lines, budget: Budget) -> None:
    """No choice of the itineraries uses each kind as often as it occurs. Raises Rejected."""
    clauses = cover_formula(Counter(cover.kinds), cover.itineraries, cover.counted, budget)
    proof = steps_in_parts((lines.field("drat", str) for _ in range(cover.parts)), "the proof")
    if fault := check_unsat(clauses, proof, budget).fault:
        raise Rejected(f"the cover: {fault}")


def _itineraries(
    wells: Sequence[RealState], stretches: Sequence[Stretch], full: RealStates, kinds: Sequence[int], budget: Budget
) -> set[Kinds]:
    """Go back from the full wells through the pools. `ways` has the kinds that fill each `fillable` real state."""
    fillable, ways = dict(full), defaultdict[RealState, set[Kinds]](set, {(state, 0): {()} for state in full})
    for stretch, kind in zip(reversed(stretches), reversed(kinds), strict=False):
        taken = []
        for first, last in stretch.steps:
            budget.check()
            areas = stretch.pool[first] & plus(fillable.get(last, 0), stretch.cells)
            taken.append((first, areas, {area: list(ways[last, area - stretch.cells]) for area in each_area(areas)}))
        for first, areas, later in taken:  # only now, since a well takes a stretch once
            add(fillable, first, areas)
            for area, rests in later.items():
                budget.check()
                ways[first, area].update(_with(kind, rest) for rest in rests)
    return {_with(kind, way) for well, kind in zip(wells, kinds, strict=False) for way in ways[well]}


def _with(kind: int, others: Kinds) -> Kinds:
    return tuple(sorted((kind, *others)))
