"""Whether one load can be chosen from each of some sets, so that no counter overflows and some end exactly full.

Loads add up in any order. If exchanging two counters changes none of the sets, it does not matter which has which room.
"""

from collections.abc import Iterable, Set
from itertools import combinations

from reducer.system.budget import Budget

Load = tuple[int, ...]


def lightest(choices: Iterable[Set[Load]]) -> int:
    return sum(min(map(sum, loads), default=0) for loads in choices)


def one_more(loads: Set[Load], counter: int, capacities: Load) -> set[Load]:
    """Each with one more use of the counter, if it has room."""
    roomy = (load for load in loads if load[counter] < capacities[counter])
    return {(*load[:counter], load[counter] + 1, *load[counter + 1 :]) for load in roomy}


def can_pack(choices: list[frozenset[Load]], capacities: Load, full: Set[int], budget: Budget) -> bool:
    choices, counters = sorted(choices, key=lambda loads: lightest([loads])), range(len(capacities))
    twins = [
        (a, b)
        for a, b in combinations(counters, 2)
        if (a in full) == (b in full)
        and all(_exchanged(load, a, b) in loads for loads in set(choices) for load in loads)
    ]
    largest = max(capacities)  # an exchange can give any counter another's room
    # The amounts that each counter can get from the first n choices, which are those still to be made.
    amounts, weights = [[{0} for _ in counters]], [0]
    for loads in choices:
        budget.check()
        sums = [{old + new for new in {load[c] for load in loads} for old in amounts[-1][c]} for c in counters]
        amounts.append([{amount for amount in sums[c] if amount <= largest} for c in counters])
        weights.append(weights[-1] + lightest([loads]))
    rooms = {capacities}
    for left in reversed(range(len(choices))):
        usable = [_usable(amounts[left][c], largest, c in full) for c in counters]
        before, rooms = rooms, set()
        for room, load in ((room, load) for room in before for load in choices[left]):
            budget.check()
            after = tuple(had - taken for had, taken in zip(room, load, strict=True))
            if (
                all(map(dict.__contains__, usable, after))
                and sum(map(dict.__getitem__, usable, after)) >= weights[left]
            ):
                for a, b in twins:
                    after = _exchanged(after, a, b) if after[a] > after[b] else after
                rooms.add(after)
    return bool(rooms)


def _usable(amounts: Set[int], capacity: int, exactly: bool) -> dict[int, int]:
    """For each room with which a counter can still end as it must: the most of it that can be used."""
    usable, best = {}, None
    for room in range(capacity + 1):
        best = room if room in amounts else None if exactly else best
        if best is not None:
            usable[room] = best
    return usable


def _exchanged(load: Load, a: int, b: int) -> Load:
    return (*load[:a], load[b], *load[a + 1 : b], load[a], *load[b + 1 :])
