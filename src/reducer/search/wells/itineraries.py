"""Share the stretches out well by well, instead of stretch by stretch.

An itinerary is a set of stretches that takes one well from its state to full. Wells meet only in that each stretch
goes to exactly one, so the prefix can be played with granted moves exactly when some itineraries, one for each well,
partition the stretches. That is an exact cover, which may start from whichever stretch has the fewest ways left.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from reducer.search.effort import Effort
from reducer.search.moves import bits
from reducer.search.wells.stages import Prospects, Stretches, TooManyStates, Wells
from reducer.search.wells.states import State

MOST, MOST_EACH = 1_000_000, 300
"""The most itineraries in all, and for each well and stretch. Many short stretches are better searched in order."""

Itinerary = tuple[State, ...]
"""The state of a well after each stretch that it takes."""


def share_out(stretches: Stretches, ahead: Prospects, first: int, wells: Wells, effort: Effort) -> list[Wells] | None:
    """The wells after each stage from `first` on, in some way to finish; None if there is none.

    Raises TooManyStates if the itineraries are too many to list.
    """
    # The items to cover are the stages, as bits from `first` up, and above them the wells' distinct states.
    last = len(stretches.takers)
    starts = {state: item for item, state in enumerate(dict.fromkeys(wells), last)}
    if _count(stretches, ahead, first, starts) > min(MOST, MOST_EACH * len(wells) * (last - first)):
        raise TooManyStates
    itineraries = dict(_itineraries(stretches, ahead, first, starts, effort))
    kinds = [*_interchangeable(range(first, last), itineraries, effort), *([item] for item in starts.values())]
    kind_of = {item: kind for kind, items in enumerate(kinds) for item in items}
    wanted = Counter(kind_of[item] for item in (*range(first, last), *(starts[state] for state in wells)))
    patterns = {tuple(sorted(kind_of[item] for item in bits(items))) for items in itineraries}
    chosen = _cover(wanted, sorted(patterns), stretches.cuts[first], effort)
    if chosen is None:
        return None
    changes: dict[int, tuple[int, State]] = {}
    idle = {item: [well for well, other in enumerate(wells) if other is state] for state, item in starts.items()}
    for *taken, start in chosen:
        item, stages = kinds[start][0], sorted(kinds[kind].pop() for kind in taken)
        well, states = idle[item].pop(), itineraries[sum(1 << stage for stage in stages) | 1 << item]
        changes.update((stage, (well, state)) for stage, state in zip(stages, states, strict=True))
    path = []
    for _, (well, state) in sorted(changes.items()):
        wells = (*wells[:well], state, *wells[well + 1 :])
        path.append(wells)
    return path


def _count(stretches: Stretches, ahead: Prospects, first: int, starts: Iterable[State]) -> int:
    ways = dict.fromkeys(ahead[-1], 1)
    for takers in reversed(stretches.takers[first:]):
        ways |= {state: sum(ways.get(end, 0) for end in (state, *ends)) for state, ends in takers.items()}
    return sum(ways.get(state, 0) for state in starts)


def _itineraries(
    stretches: Stretches, ahead: Prospects, first: int, starts: dict[State, int], effort: Effort
) -> Iterator[tuple[int, Itinerary]]:
    todo: list[tuple[int, State, int, Itinerary]] = [(first, state, 1 << item, ()) for state, item in starts.items()]
    while todo:
        effort.budget.check()
        since, state, items, states = todo.pop()
        if state.empty == 0:
            yield items, states
        for stage in bits(ahead[since].get(state, 0)):
            for end in stretches.takers[stage].get(state, ()):
                if end in ahead[stage + 1]:
                    todo.append((stage + 1, end, items | 1 << stage, (*states, end)))


def _interchangeable(stages: range, itineraries: Iterable[int], effort: Effort) -> list[list[int]]:
    """Group the stages so that swapping two of one group turns every itinerary into an itinerary.

    Such swaps make up every reordering of a group, so a cover need only count how many of each group it uses.
    """
    beside: dict[int, set[int]] = {stage: set() for stage in stages}
    for items in itineraries:
        for item in bits(items):
            if item in beside:
                beside[item].add(items ^ 1 << item)
    kinds: list[list[int]] = []
    for a in stages:
        effort.budget.check()
        for kind in kinds:
            b = kind[0]
            if len(beside[a]) == len(beside[b]) and all(rest >> b & 1 or rest in beside[b] for rest in beside[a]):
                kind.append(a)
                break
        else:
            kinds.append([a])
    return kinds


def _cover(
    wanted: Counter[int], patterns: list[tuple[int, ...]], piece: int, effort: Effort
) -> list[tuple[int, ...]] | None:
    """Patterns, with repeats, that use each kind as often as `wanted` says."""
    # A vector of counts is one integer, each field under a guard bit that a subtraction borrows if it overdraws.
    size = max(wanted.values()).bit_length() + 1
    guards = sum(1 << size * kind + size - 1 for kind in wanted)
    vectors = {sum(1 << size * kind for kind in pattern): pattern for pattern in patterns}
    fields = [(1 << size - 1) - 1 << size * kind for kind in wanted]
    users = {field: {vector for vector in vectors if vector & field} for field in fields}
    failed: set[int] = set()

    def branches(left: int, usable: Iterable[int]) -> tuple[int, set[int], Iterator[int]]:
        effort.visit(piece, len(failed))
        fitting = {vector for vector in usable if (left | guards) - vector & guards == guards}
        fewest = min((users[field] & fitting for field in fields if left & field), key=len)
        return left, fitting, iter(sorted(fewest))

    stack = [branches(sum(count << size * kind for kind, count in wanted.items()), vectors)]
    chosen: list[int] = []
    while stack:
        left, fitting, options = stack[-1]
        if (vector := next(options, None)) is None:
            failed.add(left)
            stack.pop()
            del chosen[-1:]
        elif vector == left:
            return [vectors[vector] for vector in (*chosen, vector)]
        elif left - vector not in failed:
            chosen.append(vector)
            stack.append(branches(left - vector, fitting))
    return None
