"""Itineraries: the ways for one well to become full by whole stretches. A winning play has one for each well.

The file gives a kind to each well and each stretch, as it likes, and an itinerary is known by its kinds. Those of a
winning play use each kind as often as it occurs. So there is none if the formula that asks for that is unsatisfiable.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from reducer.check.refutation.areas import RealStates, add, includes, only, plus, real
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
    """Each well takes or leaves each stretch in turn, as long as it is full or may yet be filled."""
    begun: dict[tuple[WellState, int], set[Kinds]] = {}
    for well, kind in zip(wells, kinds, strict=False):
        begun.setdefault(well, set()).add((kind,))
    for stretch, kind, fillable in zip(stretches, kinds[len(wells) :], _fillable(stretches, budget), strict=True):
        ends: dict[WellState, list[WellState]] = {}
        for first, last in stretch.steps:
            ends.setdefault(first, []).append(last)
        before, begun = begun, {}
        for (state, area), ways in before.items():
            budget.check()
            takes = [(last, area - stretch.cells, (kind,)) for last in ends.get(state, ()) if area >= stretch.cells]
            for later, left, more in [(state, area, ()), *takes]:
                if includes(fillable.get(later, 0), left) or left == later.area() == 0:
                    begun.setdefault((later, left), set()).update(tuple(sorted(way + more)) for way in ways)
    return set().union(*begun.values())


def _fillable(stretches: Sequence[Stretch], budget: Budget) -> list[RealStates]:
    """After each stretch: the real states, not yet full, that some of the later ones can fill."""
    found: list[RealStates] = [{}]
    for stretch in reversed(stretches[1:]):
        budget.check()
        later, now = found[-1], dict(found[-1])
        for first, last in stretch.steps:
            full_or_fillable = real(last, only(0)) | later.get(last, 0)
            add(now, first, real(first, plus(full_or_fillable, stretch.cells)))
        found.append(now)
    return found[::-1]
