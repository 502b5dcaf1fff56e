"""Finding the argument that a win gives groups."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from reducer.check.scheme.faults import Unproved
from reducer.check.scheme.format import Lemma, Sound
from reducer.check.scheme.lock import check_count, check_lock
from reducer.prove.invariant import WellStates, find_lemma
from reducer.prove.loads import GadgetLoad, find_loads, find_weighings
from reducer.prove.loops import Grain, Looped, grains, readings
from reducer.prove.wells import Growth, area
from reducer.prove.windows import Windows
from reducer.schemes import Scheme
from reducer.schemes.affine import Rational
from reducer.schemes.lots import Lot, lots
from reducer.system.budget import Budget
from reducer.tetris.rules import RuleSet

_MARGINS = ((2,), (2, 7), (2, 7, 15), (2, 7, 15, 27))
"""Rows that a window shows beyond its piece. The narrowest that will do give the shortest proof."""

_MOST_GADGETS = 10

_SIZE = 1009, 3 * 100_003, 100_003
"""Counts are compared at one size that is unlikely to deceive. The checker compares them at all."""


class PossibleLoads(NamedTuple):
    """What a gadget lemma leaves possible. If these `loads` are not all groups, they lead to a counterexample."""

    lots: Sequence[Lot]
    wells: Sequence[int]
    loads: list[GadgetLoad]


def _cells(queue: Sequence[Lot]) -> Rational:
    return sum(lot.times(*_SIZE) * lot.cells(*_SIZE) for lot in queue)


def _layouts(scheme: Scheme, queue: Sequence[Lot]) -> Iterator[tuple[tuple[int, ...], int]]:
    """Some gadgets, and the length of a prefix that has as many cells."""
    numbered = [lot.numbered for lot in queue].index(True)
    prefixes = {_cells(queue[:count]): count for count in range(len(queue), numbered, -1)}
    gaps = {index: each.copies(*_SIZE) * each.gaps(*_SIZE) for index, each in enumerate(scheme.gadgets)}
    hollow = [index for index in gaps if gaps[index]][:_MOST_GADGETS]
    for count in range(1, len(hollow)):
        for wells in itertools.combinations(hollow, count):
            if prefix := prefixes.get(sum(gaps[well] for well in wells)):
                yield wells, prefix


class SoundFinder:
    """`faults` says why each try came to nothing, and `possible` is the latest that was learnt of the loads."""

    def __init__(self, scheme: Scheme, rules: RuleSet, windows: Callable[[str], Windows], budget: Budget) -> None:
        self._scheme, self._rules, self._windows, self._budget = scheme, rules, windows, budget
        self.faults: list[Unproved] = []
        self.possible: PossibleLoads | None = None

    def halves(self) -> Iterator[Sound]:
        """Halves for the checker to judge, the simplest first. The count and the lock need only its ruling."""
        scheme = self._scheme
        try:
            check_count(scheme, lots(scheme))
        except Unproved as fault:
            self.faults.append(fault)
            return
        for grain, whole in itertools.product(grains(scheme), readings(scheme)):
            queue = lots(scheme, whole)
            for wells, prefix in _layouts(scheme, queue):
                try:
                    check_lock(scheme, self._rules, queue[:prefix], queue[prefix:], wells)
                    yield from self._widening(grain, whole, wells, queue[:prefix])
                except Unproved as fault:
                    self.faults.append(fault)
        reason = "no start of the queue has as many cells as some of the gadgets have gaps"
        self.faults.append(Unproved("the count", reason))

    def _widening(
        self, grain: Grain, whole: tuple[int, ...], wells: tuple[int, ...], prefix: Sequence[Lot]
    ) -> Iterator[Sound]:
        """With ever wider windows, and with lemmas for ever more of the lots after the numbers."""
        scheme, multiple = self._scheme, self._scheme.target_multiple
        numbered = [lot.numbered for lot in prefix].index(True)
        stretches, block = [Looped(grain(lot.parts), multiple) for lot in prefix], grain(prefix[numbered].parts)
        windows, failure = self._windows("".join(sorted(set().union(*(lot.letters for lot in prefix))))), None
        for margins in _MARGINS:
            cutoff = margins[-1] + 1
            growths = {well: Growth(scheme.gadgets[well], multiple, cutoff, block) for well in wells}
            states = WellStates(growths, self._rules, windows, margins, self._budget)
            idle: Sequence[int] = [state for well in wells for state in states.starts(well)]
            lemmas: list[Lemma] = []
            for count, lot in enumerate(prefix, 1):
                try:
                    lemmas.append(find_lemma(states, lot.name, stretches[count - 1], idle))
                except Unproved as fault:
                    failure = fault
                    break
                idle = lemmas[-1].idle
                if count <= numbered:
                    continue
                left = [states.listed[state] for state in idle]
                rests = {well: min(area(state) for gadget, state in left if gadget == well) for well in wells}
                if _cells(prefix[count:]) != sum(scheme.gadgets[well].copies(*_SIZE) * rests[well] for well in wells):
                    reason = "nothing was found that shares the closers evenly among the wells"
                    failure = Unproved("the arithmetic", reason)
                    continue
                followed = prefix[:count]
                loads = [
                    load
                    for well in wells
                    for load in find_loads(scheme, followed, stretches, states, well, rests[well])
                ]
                self.possible = PossibleLoads(followed, wells, loads)
                yield Sound(
                    whole=whole,
                    wells=wells,
                    prefix=len(prefix),
                    cutoff=cutoff,
                    outlines=tuple(growth.outline for growth in growths.values()),
                    margins=margins,
                    windows=tuple(states.dead.values()),
                    states=tuple((gadget, growths[gadget].picture(state)) for gadget, state in states.listed),
                    lemmas=tuple(lemmas),
                    rests=tuple(rests.values()),
                    weighings=tuple(find_weighings(scheme, followed, wells, loads)),
                )
            if self.possible:
                return  # the stretches stay whole, and wider windows would not change their sums
        if failure:
            raise failure
