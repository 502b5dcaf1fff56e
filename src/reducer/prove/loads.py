"""What whole stretches can add up to in each well, and weights that leave only the groups."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from reducer.check.scheme.format import Weighing
from reducer.prove.invariant import WellStates
from reducer.prove.loops import Looped
from reducer.prove.wells import area
from reducer.schemes import Affine, Scheme
from reducer.schemes.lots import Lot
from reducer.schemes.sizes import least

_MOST = 17


class GadgetLoad(NamedTuple):
    """A copy of a `gadget` takes `counts[i]` stretches of lot i. `room` must then be 0, with a as its blocks' mean."""

    gadget: int
    counts: tuple[int, ...]
    room: Affine


def find_loads(
    scheme: Scheme, lots: Sequence[Lot], stretches: Sequence[Looped], states: WellStates, gadget: int, rest: int
) -> list[GadgetLoad]:
    """The loads with which the gadget can get from a first state to `rest` gaps, unless the cells rule them out."""
    found, multiple = [], scheme.target_multiple

    def extend(counts: tuple[int, ...], wells: set[int], room: Affine) -> None:
        if len(counts) == len(lots):
            if least(room, multiple) <= 0 and any(area(states.listed[well][1]) == rest for well in wells):
                found.append(GadgetLoad(gadget, counts, room))
            return
        lot, stretch = lots[len(counts)], stretches[len(counts)]
        for count in range(min(_MOST, int(lot.times.one)) + 1 if lot.times.constant else _MOST + 1):
            states.budget.check()
            if not wells or least(room * -1, multiple) > 0:
                break
            extend((*counts, count), wells, room)
            wells = set().union(*(states.through(well, stretch) for well in wells))
            room -= lot.cells

    extend((), set(states.starts(gadget)), scheme.gadgets[gadget].gaps - Affine(rest))
    return found


def find_weighings(
    scheme: Scheme, lots: Sequence[Lot], wells: Sequence[int], loads: list[GadgetLoad]
) -> list[Weighing]:
    """Small weights under which the queue is just as heavy as the wells can be, so that lighter loads drop out."""
    choices = itertools.product(range(-4, 5) if len(lots) < 5 else range(-1, 2), repeat=min(len(lots), 8))
    simplest = sorted(choices, key=lambda weights: sum(map(abs, weights)))
    weighings: list[Weighing] = []
    while True:
        for weights in simplest:
            weighed = [(load, sum(map(int.__mul__, weights, load.counts))) for load in loads]
            bounds = {well: max((w for load, w in weighed if load.gadget == well), default=0) for well in wells}
            heaviest = [load for load, weight in weighed if weight == bounds[load.gadget]]
            if len(heaviest) < len(loads):
                queue = sum((lot.times * weight for lot, weight in zip(lots, weights, strict=False)), Affine())
                if queue == sum((scheme.gadgets[well].copies * bounds[well] for well in wells), Affine()):
                    weighings.append(Weighing(weights, tuple(bounds.values())))
                    loads = heaviest
                    break
        else:
            return weighings
