"""The arithmetic: whole stretches that fill every well exactly are triples that sum to T.

A well's load says how many stretches of each lot it takes.
"""

from collections.abc import Sequence

from reducer.check.scheme.counts import cells, equal, gaps, mean_cells, never_below
from reducer.check.scheme.faults import Unproved
from reducer.check.scheme.format import Sound, Weighing
from reducer.check.scheme.heights import area
from reducer.check.scheme.lemmas import Invariant
from reducer.check.scheme.stretches import Steps
from reducer.schemes import Affine, Scheme
from reducer.schemes.lots import Lot
from reducer.system.budget import Budget

Load = tuple[int, ...]
Loads = dict[int, set[Load]]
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
            taken = sum((mean_cells(lot) * count for lot, count in zip(followed, load, strict=True)), Affine())
            if load[block] != 3 or not cells(followed[block]).a or taken + Affine(rests[index]) != gaps(gadget):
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
    if not equal(left, [(lot.times, mean_cells(lot)) for lot in closers]):
        raise Unproved("the arithmetic", "the rests of the wells do not add up to the cells of the closers")


def _loads(
    scheme: Scheme, index: int, rest: int, lots: Sequence[Lot], steps: Sequence[Steps], inv: Invariant, budget: Budget
) -> set[Load]:
    """Every load that takes the well from a first state to its rest, and is neither always too much nor too little."""
    gadget = scheme.gadgets[index]
    partial: list[tuple[Load, set[int], Affine]]
    partial = [((), {each for each in inv.starts if inv.states[each][0] == index}, gaps(gadget) - Affine(rest))]
    for lot, stretch in zip(lots, steps, strict=True):
        longer = []
        for load, states, room in partial:
            count = 0
            while states and not never_below(scheme, room * -1, 1):
                budget.check()
                if count > _MOST:
                    raise Unproved("the arithmetic", f"nothing bounds how many of {lot.name} a {gadget.name} takes")
                longer.append(((*load, count), states, room))
                if never_below(scheme, Affine(count) - lot.times):
                    break
                states = {after for state in states for after in inv.through(state, stretch)}
                count, room = count + 1, room - cells(lot)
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

    def weight(load: Load) -> int:
        return sum(count * each for count, each in zip(load, weighing.weights, strict=True))

    for index, bound in bounds.items():
        if any(weight(load) > bound for load in loads[index]):
            raise Unproved("the arithmetic", f"a {scheme.gadgets[index].name} may weigh more than {bound}")
    queue = [(lot.times, Affine(each)) for lot, each in zip(lots, weighing.weights, strict=True)]
    if not equal(queue, [(scheme.gadgets[index].copies, Affine(bound)) for index, bound in bounds.items()]):
        raise Unproved("the arithmetic", "the bounds of a weighing do not add up to the weight of the queue")
    return {index: {load for load in loads[index] if weight(load) == bound} for index, bound in bounds.items()}
