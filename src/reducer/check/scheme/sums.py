"""The arithmetic: whole stretches that fill every well exactly are triples that sum to T.

A well's load says how many stretches of each lot it takes.
"""

from collections.abc import Sequence

from reducer.check.scheme.counts import equal, never_below
from reducer.check.scheme.faults import Unproved
from reducer.check.scheme.format import Sound, Weighing
from reducer.check.scheme.heights import area
from reducer.check.scheme.lemmas import Invariant
from reducer.check.scheme.stretches import Steps
from reducer.schemes import Affine, Scheme
from reducer.schemes.lots import Lot
from reducer.system.budget import Budget

WellLoad = tuple[int, ...]
Loads = dict[int, set[WellLoad]]
"""For each gadget that is a well, the loads that a copy may have."""

_MOST = 16


def check_sums(
    scheme: Scheme, prefix: Sequence[Lot], steps: Sequence[Steps], sound: Sound, invariant: Invariant, budget: Budget
) -> list[Loads]:
    """The loads that are possible at first, and after each weighing."""
    followed, rests = prefix[: len(steps)], dict(zip(sound.wells, sound.rests, strict=True))
    _check_rests(scheme, prefix[len(steps) :], rests, [invariant.states[each] for each in sound.lemmas[-1].idle])
    stages = [{index: _loads(scheme, index, rests[index], followed, steps, invariant, budget) for index in rests}]
    for weighing in sound.weighings:
        stages.append(_weighed(scheme, followed, stages[-1], weighing))
    block = next(index for index, lot in enumerate(followed) if lot.numbered)
    for index, loads in stages[-1].items():
        gadget = scheme.gadgets[index]
        for load in sorted(load for load in loads if load[block]):
            # The blocks' cells are affine in the sum of their numbers. If they depend on it and fit at T, it is T.
            taken = sum((lot.mean_cells * count for lot, count in zip(followed, load, strict=True)), Affine())
            if load[block] != 3 or not followed[block].cells.a or taken + Affine(rests[index]) != gadget.gaps:
                spelled = ", ".join(f"{count} of {lot.name}" for lot, count in zip(followed, load, strict=True))
                raise Unproved("the arithmetic", f"a {gadget.name} may take {spelled}, which need not be a group")
    return stages


def _check_rests(
    scheme: Scheme, closers: Sequence[Lot], rests: dict[int, int], idle: list[tuple[int, tuple[str, ...]]]
) -> None:
    """Each well is left with at least its rest, and the closers have no cell more. So each is left with just that."""
    for gadget, state in idle:
        if area(state) < rests[gadget]:
            name = scheme.gadgets[gadget].name
            raise Unproved("the arithmetic", f"a {name} may be left with {area(state)} gaps, not {rests[gadget]}")
    left = [(scheme.gadgets[index].copies, Affine(rest)) for index, rest in rests.items()]
    if not equal(left, [(lot.times, lot.mean_cells) for lot in closers]):
        raise Unproved("the arithmetic", "the rests of the wells do not add up to the cells of the closers")


def _loads(
    scheme: Scheme, index: int, rest: int, lots: Sequence[Lot], steps: Sequence[Steps], inv: Invariant, budget: Budget
) -> set[WellLoad]:
    """Every load that takes the well from a first state to its rest, and is neither always too much nor too little."""
    gadget = scheme.gadgets[index]
    partial: list[tuple[WellLoad, set[int], Affine]]
    partial = [((), {each for each in inv.starts if inv.states[each][0] == index}, gadget.gaps - Affine(rest))]
    for lot, stretch in zip(lots, steps, strict=True):
        longer = []
        for load, states, room in partial:
            for count in range(_MOST + 2):
                budget.check()
                if not states or never_below(scheme, room * -1, 1):
                    break  # no well takes so many
                longer.append(((*load, count), states, room))
                if never_below(scheme, Affine(count) - lot.times):
                    break  # the queue has no more
                states, room = {after for state in states for after in inv.through(state, stretch)}, room - lot.cells
            else:
                raise Unproved("the arithmetic", f"nothing bounds how many of {lot.name} a {gadget.name} takes")
        partial = longer
    return {
        load
        for load, states, room in partial
        if not never_below(scheme, room, 1) and any(area(inv.states[state][1]) == rest for state in states)
    }


def _weighed(scheme: Scheme, lots: Sequence[Lot], loads: Loads, weighing: Weighing) -> Loads:
    """No well exceeds its bound, and the bounds add up to the weight of the queue. So each well meets its bound."""
    if len(weighing.weights) != len(lots) or len(weighing.bounds) != len(loads):
        raise Unproved("the arithmetic", "a weighing does not have a weight for each lot and a bound for each well")
    bounds = dict(zip(loads, weighing.bounds, strict=True))

    def weight(load: WellLoad) -> int:
        return sum(count * each for count, each in zip(load, weighing.weights, strict=True))

    for index, bound in bounds.items():
        if any(weight(load) > bound for load in loads[index]):
            raise Unproved("the arithmetic", f"a {scheme.gadgets[index].name} may weigh more than {bound}")
    queue = [(lot.times, Affine(each)) for lot, each in zip(lots, weighing.weights, strict=True)]
    if not equal(queue, [(scheme.gadgets[index].copies, Affine(bound)) for index, bound in bounds.items()]):
        raise Unproved("the arithmetic", "the bounds of a weighing do not add up to the weight of the queue")
    return {index: {load for load in loads[index] if weight(load) == bound} for index, bound in bounds.items()}
