"""Itineraries: the ways for one well to become full by whole stretches. A winning play has one for each well.

The file gives a kind to each well and each stretch, as it likes, and an itinerary is known by its kinds. Those of a
winning play use each kind as often as it occurs. So there is none if the formula that asks for that is unsatisfiable.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct

from reducer.check.refutation.cover import cover_formula
from reducer.check.refutation.folding import State
from reducer.check.refutation.lines import Count, Lines, Rejected
from reducer.check.sat import proof_fault
from reducer.system.budget import Budget

Areas = dict[State, int]
"""Real states. Bit n is set for the one with n empty cells, of all that a state stands for."""

Kinds = tuple[int, ...]


class Stretch(NamedTuple):
    """It has so many `cells`, and may take a well from the first state of one of the `steps` to the second."""

    cells: int
    steps: Iterable[tuple[State, State]]


class _Cover(Struct):
    """The `kinds` of the wells and then of the stretches. The SAT proof follows in so many `parts`."""

    kinds: list[Count]
    itineraries: list[tuple[Count, ...]]
    counted: list[Count]
    parts: Count


class _Proof(Struct):
    drat: str


def _real(state: State, areas: int) -> int:
    """Those of `areas` that `state` can have: its own, or if it is folded any from there up."""
    own = state.part.cells.bit_count()
    return areas >> own << own if state.unit else areas & 1 << own


def after(states: Areas, stretch: Stretch) -> Areas:
    found: Areas = {}
    for first, last in stretch.steps:
        if areas := _real(last, states.get(first, 0) >> stretch.cells):
            found[last] = found.get(last, 0) | areas
    return found


def check_itineraries(
    wells: Sequence[tuple[State, int]], stretches: Sequence[Stretch], lines: Lines, budget: Budget
) -> None:
    """`wells` are the empty wells with their areas. Raises Rejected."""
    cover = lines.take(_Cover)
    if len(cover.kinds) != len(wells) + len(stretches) or not all(cover.itineraries):
        raise Rejected("the itineraries: each well and each stretch needs one kind, and each itinerary a well")
    if missing := _itineraries(wells, stretches, cover.kinds, budget).difference(cover.itineraries):
        raise Rejected(f"the itineraries: {list(min(missing))} is missing")
    proof = "".join(lines.take(_Proof).drat for _ in range(cover.parts)).encode()
    clauses = cover_formula(Counter(cover.kinds), cover.itineraries, cover.counted, budget)
    if fault := proof_fault(clauses, proof, budget):
        raise Rejected(f"the cover: {fault}")


def _itineraries(
    wells: Sequence[tuple[State, int]], stretches: Sequence[Stretch], kinds: Sequence[int], budget: Budget
) -> set[Kinds]:
    begun: dict[tuple[State, int], set[Kinds]] = {}
    for well, kind in zip(wells, kinds, strict=False):
        begun.setdefault(well, set()).add((kind,))
    for stretch, kind, hopes in zip(stretches, kinds[len(wells) :], _hopes(stretches), strict=True):
        ends: dict[State, list[State]] = {}
        for first, last in stretch.steps:
            ends.setdefault(first, []).append(last)
        before, begun = begun, {}
        for (state, area), ways in before.items():
            budget.check()
            takes = [(last, area - stretch.cells, (kind,)) for last in ends.get(state, ()) if area >= stretch.cells]
            for later, left, more in [(state, area, ()), *takes]:
                if _real(later, 1 << left) and (left == 0 or hopes.get(later, 0) >> left & 1):
                    begun.setdefault((later, left), set()).update(tuple(sorted(way + more)) for way in ways)
    return set().union(*begun.values())


def _hopes(stretches: Sequence[Stretch]) -> list[Areas]:
    """After each stretch: the states, not yet full, that some of the later ones can fill."""
    hopes: list[Areas] = [{}]
    for stretch in reversed(stretches[1:]):
        later, now = hopes[-1], dict(hopes[-1])
        for first, last in stretch.steps:
            now[first] = now.get(first, 0) | _real(first, (later.get(last, 0) | _real(last, 1)) << stretch.cells)
        hopes.append(now)
    return hopes[::-1]
