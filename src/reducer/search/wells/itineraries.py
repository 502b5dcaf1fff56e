"""Share the stretches out well by well, instead of stretch by stretch.

An itinerary is a set of stretches that takes one well from its state to full. Wells meet only in that each stretch
goes to exactly one, so the prefix can be played with granted moves exactly when some itineraries, one for each well,
partition the stretches.

Stretches with the same pieces are of one kind, as are wells in the same state, and an itinerary is known only by its
kinds. That loses no way to play. If it gains one that the order of the stretches forbids, each is made its own kind.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from reducer.search.effort import Effort
from reducer.search.wells.cover import Itinerary, find_cover
from reducer.search.wells.stages import TooManyStates, Wells, with_state
from reducer.search.wells.stretches import StateSet, Stretches, among
from reducer.search.wells.views import WellState, empty_cells

MOST, MOST_EACH = 300_000, 300
"""The most itineraries in all, and for each well and stretch. Many short stretches are better searched in order."""


@dataclass(frozen=True)
class NoCover:
    """The `kinds` of the wells and then of the stretches. No `itineraries` use each `counted` one as often as it is."""

    kinds: list[int]
    itineraries: list[Itinerary]
    counted: list[int]


class Itineraries:
    def __init__(self, stretches: Stretches, ahead: list[StateSet], effort: Effort) -> None:
        self._stretches, self._ahead, self._effort = stretches, ahead, effort
        self._texts = _numbered([stretches.words.prefix[start:end] for start, end in pairwise(stretches.cuts)])
        self._shares: list[list[int]] = []
        """The stages that each well took in the last way found."""

    def share_out(self, first: int, wells: Wells) -> list[Wells] | NoCover:
        """The wells after each stage from `first` on, in some way to finish. Raises TooManyStates."""
        if path := self._as_before(first, wells):
            return path
        for stages in (self._texts[first:], range(first, len(self._texts))):
            kinds = _numbered([*wells, *stages])
            itineraries = self._list(first, wells, kinds)
            chosen, counted = find_cover(Counter(kinds), itineraries, self._effort)
            if chosen is None:
                return NoCover(kinds, itineraries, counted)
            if path := self._in_order(first, wells, kinds, chosen):
                return path
        raise AssertionError("an itinerary of single stretches can always be followed")

    def _list(self, first: int, wells: Wells, kinds: list[int]) -> list[Itinerary]:
        most = min(MOST, MOST_EACH * len(wells) * (len(kinds) - len(wells)))
        begun: dict[WellState, set[Itinerary]] = {state: {(kind,)} for state, kind in zip(wells, kinds, strict=False)}
        for stage, kind in enumerate(kinds[len(wells) :], first):
            ahead = self._ahead[stage + 1]
            longer = [
                (end, {tuple(sorted((*way, kind))) for way in ways})
                for state, ways in begun.items()
                for end in self._stretches.after(stage, state)
                if among(ahead, end)
            ]
            begun = {state: ways for state, ways in begun.items() if among(ahead, state)}
            for end, ways in longer:
                begun.setdefault(end, set()).update(ways)
            self._effort.visit(self._stretches.cuts[stage], len(begun), len(longer))
            if sum(map(len, begun.values())) > most:
                raise TooManyStates
        return sorted(set().union(*begun.values()))

    def _as_before(self, first: int, wells: Wells) -> list[Wells] | None:
        """A stretch may leave its well in several shapes, and mostly the same shares then do for each."""
        cuts, shares = self._stretches.cuts, [[stage for stage in share if stage >= first] for share in self._shares]
        shares.sort(key=lambda share: sum(cuts[stage + 1] - cuts[stage] for stage in share))
        if sum(map(len, shares)) != len(self._texts) - first:
            return None
        by_room = sorted(range(len(wells)), key=lambda i: empty_cells(wells[i]))
        return self._follow(wells, dict(zip(by_room, shares, strict=True)))

    def _in_order(self, first: int, wells: Wells, kinds: list[int], chosen: list[Itinerary]) -> list[Wells] | None:
        """Hand out real wells and stretches for the kinds."""
        items: dict[int, list[int]] = {kind: [] for kind in kinds}
        for item, kind in reversed(list(enumerate(kinds))):
            items[kind].append(item)
        handed = (sorted(items[kind].pop() for kind in way) for way in chosen)
        return self._follow(wells, {well: [first + item - len(wells) for item in taken] for well, *taken in handed})

    def _follow(self, wells: Wells, shares: dict[int, list[int]]) -> list[Wells] | None:
        """The wells after each stage, if each can be filled by its share of them."""
        changes: dict[int, tuple[int, WellState]] = {}
        for well, stages in shares.items():
            ways: dict[WellState, list[WellState]] = {wells[well]: []}
            for stage in stages:
                ways = {end: [*way, end] for state, way in ways.items() for end in self._stretches.after(stage, state)}
            way = next((way for (view, _), way in ways.items() if not view.empty), None)
            if way is None:
                return None
            changes.update((stage, (well, state)) for stage, state in zip(stages, way, strict=True))
        self._shares, path = list(shares.values()), []
        for well, state in map(changes.__getitem__, sorted(changes)):
            wells = with_state(wells, well, state)
            path.append(wells)
        return path


def _numbered(things: Sequence[Hashable]) -> list[int]:
    """A number for each, the same for equal ones, in order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(thing, len(numbers)) for thing in things]
