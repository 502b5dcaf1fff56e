"""Choose one outcome for each segment, so that no counter overflows and those shown to be full are full."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from operator import sub

from reducer.search.counters.segments import Load
from reducer.search.effort import Effort
from reducer.search.paths import find_path


class Packing:
    """A state is the room that is left in each counter.

    Loads add up in any order, so the segments are taken in the `order` that fails soonest: the heaviest first.
    `twins` are classes of counters that every segment treats alike. Which of them has which room makes no difference.
    """

    def __init__(
        self, outcomes: Sequence[set[Load]], capacities: Load, full: Collection[int], without: Collection[str]
    ) -> None:
        self._capacities, self._full, self._sums_on = capacities, full, "sums" not in without
        least = [min(map(sum, loads), default=0) for loads in outcomes]
        self.order = sorted(range(len(outcomes)), key=lambda segment: 0 if "heaviest" in without else -least[segment])
        self._outcomes = [sorted(outcomes[segment]) for segment in self.order]
        kinds = set(map(frozenset, outcomes))
        self.twins: list[list[int]] = []
        for counter in range(len(capacities)):
            alike = (twins for twins in self.twins if "twins" not in without and self._alike(kinds, twins[0], counter))
            if twins := next(alike, None):
                twins.append(counter)
            else:
                self.twins.append([counter])
        self._least, self._sums = [0], [[1] * len(capacities)]
        for segment in reversed(self.order):
            self._least.append(self._least[-1] + least[segment])
            self._sums.append([self._more(sums, c, outcomes[segment]) for c, sums in enumerate(self._sums[-1])])
        self.tight = self._least[-1] >= sum(capacities)
        """Whether every choice fills all the counters."""

    def choose(self, piece: int, effort: Effort) -> list[Load] | None:
        """A load for each segment, in the order of the queue; None if there is no choice. `piece` is for progress."""

        def successors(done: int, room: Load) -> Iterator[Load]:
            effort.visit(piece, done)
            rooms = (tuple(map(sub, room, load)) for load in self._outcomes[done])
            return (left for left in rooms if min(left) >= 0 and self._can_take(len(self.order) - done - 1, left))

        path = find_path(self._capacities, lambda done, _: done == len(self.order), successors, self._key)
        if path is None:
            return None
        loads = [tuple(map(sub, room, left)) for room, left in pairwise(path)]
        return [load for _, load in sorted(zip(self.order, loads, strict=True))]

    def _alike(self, kinds: set[frozenset[Load]], one: int, other: int) -> bool:
        swap = [{one: other, other: one}.get(counter, counter) for counter in range(len(self._capacities))]
        return (one in self._full) == (other in self._full) and all(
            tuple([load[counter] for counter in swap]) in loads for loads in kinds for load in loads
        )

    def _key(self, room: Load) -> Load:
        return tuple([left for twins in self.twins for left in sorted([room[counter] for counter in twins])])

    def _more(self, sums: int, counter: int, loads: set[Load]) -> int:
        """Bit n of `sums` is set if some segments can put just n into the counter. Add one segment to them."""
        more = 0
        for amount in {load[counter] for load in loads}:
            more |= sums << amount
        return more & (2 << self._capacities[counter]) - 1

    def _can_take(self, segments: int, room: Load) -> bool:
        """Whether the counters, each choosing for itself, have room for the least that the last `segments` bring.

        A real choice gives each counter one of its sums that fit, so no more than the `most`.
        """
        if segments and not self._sums_on:
            return True
        most = [
            (sums & (2 << left) - 1).bit_length() - 1 for sums, left in zip(self._sums[segments], room, strict=True)
        ]
        return min(most) >= 0 and sum(most) >= self._least[segments] and all(most[c] == room[c] for c in self._full)
