"""Finding the argument that a win gives groups."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reducer.check.refutation.lines import Rejected
from reducer.check.scheme.format import Lemma, Sound
from reducer.check.scheme.wells import check_count, check_lock
from reducer.prove.invariant import States, find_lemma
from reducer.prove.loads import Load, find_loads, find_weighings, gaps
from reducer.prove.patterns import Grain, Pattern, Stuck, grains
from reducer.prove.wells import Shape, area
from reducer.prove.windows import Windows
from reducer.schemes import Affine, Scheme
from reducer.schemes.lots import Lot, lots
from reducer.schemes.scheme import length
from reducer.system.budget import Budget
from reducer.tetris.rules import RuleSet

_MARGINS = ((2,), (2, 7), (2, 7, 15), (2, 7, 15, 27))
"""Rows that a window shows beyond its piece. The narrowest that will do give the shortest proof."""

_MOST_GADGETS = 10


class Model(NamedTuple):
    """The loads that a gadget lemma leaves possible. If they are not all groups, they lead to a counterexample."""

    lots: Sequence[Lot]
    wells: Sequence[int]
    loads: list[Load]


def paddings(scheme: Scheme) -> tuple[int, ...]:
    """The sections that look like one block: several parts, with a loop that does not grow with s, before the last."""
    return tuple(
        index
        for index, section in enumerate(scheme.queue[:-1])
        if section.copies == Affine(1) and len(section.parts) > 1 and not any(part.times.s for part in section.parts)
    )


def readings(scheme: Scheme) -> list[tuple[int, ...]]:
    """The ways to choose the sections that are kept whole."""
    return list(dict.fromkeys([paddings(scheme), ()]))


def _layouts(scheme: Scheme, queue: Sequence[Lot]) -> Iterator[tuple[tuple[int, ...], int]]:
    """Some gadgets, and the length of a prefix that has as many cells, at one size that is unlikely to deceive."""
    size = 1009, 3 * 100_003, 100_003
    numbered = [lot.numbered for lot in queue].index(True)
    cells = list(itertools.accumulate(4 * lot.times(*size) * length(lot.parts)(*size) for lot in queue))
    areas = {index: each.copies(*size) * gaps(each)(*size) for index, each in enumerate(scheme.gadgets)}
    hollow = [index for index in areas if areas[index]][:_MOST_GADGETS]
    for count in range(1, len(hollow)):
        for wells in itertools.combinations(hollow, count):
            if (total := sum(areas[well] for well in wells)) in cells[numbered:]:
                yield wells, cells.index(total, numbered) + 1


def sound_halves(
    scheme: Scheme, rules: RuleSet, budget: Budget, faults: list[str], models: list[Model]
) -> Iterator[Sound]:
    """Halves for the checker to judge, the simplest first. The count and the lock need no finding, only its ruling.

    Why a try came to nothing is added to `faults`, and what is learnt of the loads to `models`.
    """
    try:
        check_count(scheme, lots(scheme))
    except Rejected as fault:
        faults.append(str(fault))
        return
    for grain, whole in itertools.product(grains(scheme), readings(scheme)):
        queue = lots(scheme, whole)
        for wells, prefix in _layouts(scheme, queue):
            try:
                check_lock(scheme, rules, queue[:prefix], queue[prefix:], wells)
                yield from _tries(scheme, rules, grain, whole, wells, queue[:prefix], budget, models)
            except (Stuck, Rejected) as fault:
                faults.append(str(fault))
    faults.append("the count: no start of the queue has as many cells as some of the gadgets have gaps")


def _tries(
    scheme: Scheme,
    rules: RuleSet,
    grain: Grain,
    whole: tuple[int, ...],
    wells: tuple[int, ...],
    prefix: Sequence[Lot],
    budget: Budget,
    models: list[Model],
) -> Iterator[Sound]:
    """With ever wider windows, and with lemmas for ever more of the lots after the numbers."""
    multiple, numbered = scheme.target_multiple, [lot.numbered for lot in prefix].index(True)
    patterns = [Pattern(grain(lot.parts), multiple) for lot in prefix]
    letters, stuck = "".join(sorted(set().union(*(lot.letters for lot in prefix)))), None
    for margins in _MARGINS:
        cutoff, windows = margins[-1] + 1, Windows(rules, letters, budget)
        shapes = {well: Shape(scheme.gadgets[well], multiple, cutoff, grain(prefix[numbered].parts)) for well in wells}
        states = States(shapes, rules, windows, margins, budget)
        idle: Sequence[int] = [states.number(well, start) for well in wells for start in shapes[well].starts]
        lemmas: list[Lemma] = []
        for count, lot in enumerate(prefix, 1):
            try:
                lemmas.append(find_lemma(states, lot.name, patterns[count - 1], idle))
            except Stuck as fault:
                stuck = fault
                break
            idle = lemmas[-1].idle
            left = [states.listed[state] for state in idle]
            rests = [min(area(state) for gadget, state in left if gadget == well) for well in wells]
            size = 1009, 100_003
            closers = sum(4 * lot.times(*size) * length(lot.parts)(*size) for lot in prefix[count:])
            if count <= numbered:
                continue
            if closers != sum(scheme.gadgets[w].copies(*size) * rest for w, rest in zip(wells, rests, strict=True)):
                stuck = Stuck("the arithmetic", "nothing was found that shares the closers evenly among the wells")
                continue
            followed = prefix[:count]
            loads = [
                load
                for well, rest in zip(wells, rests, strict=True)
                for load in find_loads(scheme, followed, patterns, states, well, rest)
            ]
            models.append(Model(followed, wells, loads))
            yield Sound(
                whole=whole,
                wells=wells,
                prefix=len(prefix),
                cutoff=cutoff,
                outlines=tuple(shape.outline for shape in shapes.values()),
                margins=margins,
                windows=tuple(windows.dead),
                states=tuple((gadget, shapes[gadget].picture(state)) for gadget, state in states.listed),
                lemmas=tuple(lemmas),
                rests=tuple(rests),
                weighings=tuple(find_weighings(scheme, followed, wells, loads)),
            )
        if models:
            return  # the stretches stay whole, and wider windows would not change their sums
    if stuck:
        raise stuck
