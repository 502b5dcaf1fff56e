"""Itineraries: the ways for one well to become full by whole stretches. A winning play has one for each well.

The file gives a kind to each well and each stretch, as it likes, and an itinerary is known by its kinds. Those of a
winning play use each kind as often as it occurs. So there is none if the formula that asks for that is unsatisfiable.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from reducer.check.refutation.areas import Areas, RealStates, add, at_most, each_area, only, plus, real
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
    """It has so many `cells`, and may take a well from the first state of one of the `steps` to the second."""

    cells: int
    steps: Front


class _CoverLine(Struct):
    """The `kinds` of the wells and then of the stretches. The SAT proof follows in so many `parts`."""

    kinds: list[Count]
    itineraries: list[tuple[Count, ...]]
    counted: list[Count]
    parts: Count


class _ProofPart(Struct):
    drat: str


def check_itineraries(
    wells: Sequence[tuple[WellState, int]], stretches: Sequence[Stretch], lines: Lines, budget: Budget
) -> None:
    """`wells` are the empty wells with their areas. Raises Rejected."""
    cover = lines.take(_CoverLine)
    if len(cover.kinds) != len(wells) + len(stretches) or not all(cover.itineraries):
        raise Rejected("the itineraries: each well and each stretch needs one kind, and each itinerary a well")
    if missing := _itineraries(wells, stretches, cover.kinds, budget).difference(cover.itineraries):
        raise Rejected(f"the itineraries: {list(min(missing))} is missing")
    clauses = cover_formula(Counter(cover.kinds), cover.itineraries, cover.counted, budget)
    proof = steps_in_parts((lines.take(_ProofPart).drat for _ in range(cover.parts)), "the proof")
    if fault := check_unsat(clauses, proof, budget).fault:
        raise Rejected(f"the cover: {fault}")


def _itineraries(
    wells: Sequence[tuple[WellState, int]], stretches: Sequence[Stretch], kinds: Sequence[int], budget: Budget
) -> set[Kinds]:
    """Each well leaves a stretch, or takes it if it can then still end full. `ways` are the kinds taken so far."""
    begun: RealStates = {}
    ways = defaultdict[tuple[WellState, int], set[Kinds]](set)
    for (state, area), kind in zip(wells, kinds, strict=False):
        add(begun, state, only(area))
        ways[state, area].add((kind,))
    fillables = _fillable(stretches, max(area for _, area in wells), budget)
    for stretch, kind, fillable in zip(stretches, kinds[len(wells) :], fillables, strict=True):
        taken = []
        for first, last in stretch.steps:
            budget.check()
            left = plus(begun.get(first, 0), -stretch.cells) & _full_or(fillable, last)
            taken.append((last, left, {area: list(ways[first, area + stretch.cells]) for area in each_area(left)}))
        for last, left, before in taken:
            add(begun, last, left)
            for area, earlier in before.items():
                budget.check()
                ways[last, area].update(tuple(sorted((*way, kind))) for way in earlier)
    return {way for (_, area), found in ways.items() if area == 0 for way in found}


def _full_or(fillable: RealStates, state: WellState) -> Areas:
    return real(state, only(0)) | fillable.get(state, 0)


def _fillable(stretches: Sequence[Stretch], largest: int, budget: Budget) -> list[RealStates]:
    """After each stretch: the real states, with an area from 1 to `largest`, that some of the later ones can fill."""
    found: list[RealStates] = [{}]
    for stretch in reversed(stretches[1:]):
        budget.check()
        later, now = found[-1], dict(found[-1])
        for first, last in stretch.steps:
            add(now, first, real(first, at_most(plus(_full_or(later, last), stretch.cells), largest)))
        found.append(now)
    return found[::-1]
