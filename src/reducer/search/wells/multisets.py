"""Can the wells take the whole prefix, with granted moves? By itineraries, or depth first over multisets of states."""

from collections.abc import Collection, Iterator, Set
from itertools import pairwise

from reducer.search.effort import Effort
from reducer.search.wells.itineraries import Itineraries, NoCover
from reducer.search.wells.stages import Stages, TooManyStates, Wells, with_state
from reducer.search.wells.stretches import Stretches, among

_RECOUNT_STAGE, _RECOUNT_ALL = 2_500, 30_000

MOST_COUNTED = 100_000
"""For a longer prefix, the states alive after each piece are not reported."""


def multiset(wells: Wells) -> Wells:
    """The order of the wells is forgotten. A well's moves depend on its state alone, and not on where it stands."""
    return tuple(sorted(wells, key=lambda state: (state[0].order, state[1])))


class PrefixSearch:
    """Remembers, for each stage, the wells from which the prefix can and cannot be finished.

    `no_cover` is the last exact cover that turned out to have no solution.
    """

    def __init__(self, stages: Stages, without: Collection[str], effort: Effort) -> None:
        self.stages, self._effort = stages, effort
        self._ahead = self._itineraries = None
        if isinstance(stages, Stretches) and "finish" not in without:
            self._ahead = stages.prospects()
            self._itineraries = None if "itineraries" in without else Itineraries(stages, self._ahead, effort)
        self._last = len(stages.cuts) - 1
        self._known: list[dict[Wells, bool]] = [{} for _ in stages.cuts]
        self.no_cover: NoCover | None = None

    def _hopeful(self, stage: int, wells: Wells) -> bool:
        return self._ahead is None or all(among(self._ahead[stage], state) for state in wells)

    def _successors(self, stage: int, wells: Wells) -> Iterator[Wells]:
        self._effort.visit(self.stages.cuts[stage], len(self._known[stage]))
        for well, state in enumerate(wells):
            if not (well and state == wells[well - 1]):
                for end in self.stages.ends(stage, wells, well):
                    after = with_state(wells, well, end)
                    if self._hopeful(stage + 1, after):
                        yield multiset(after)

    def wins(self, first: int, wells: Wells) -> bool:
        """Whether `wells` can take every stage from `first` on. The areas are equal, so they are then full."""
        wells = multiset(wells) if first else wells
        if wells not in self._known[first]:
            path = self._finish(first, wells) if not first or self._hopeful(first, wells) else None
            self._known[first][wells] = path is not None
            for stage, step in enumerate(path or (), first + 1):
                self._known[stage][multiset(step)] = True
        return self._known[first][wells]

    def known_to_win(self, stage: int, wells: Wells) -> bool:
        return self._known[stage].get(multiset(wells), False)

    def _finish(self, first: int, wells: Wells) -> list[Wells] | None:
        """The wells after each stage from `first` on, until they are known to win; None if they cannot."""
        if self._itineraries and first < self._last:
            try:
                found = self._itineraries.share_out(first, wells)
            except TooManyStates:
                self._itineraries = None
            else:
                self.no_cover = found if isinstance(found, NoCover) else None
                return None if isinstance(found, NoCover) else found
        path: list[Wells] = []
        choices = [iter([wells])]
        while choices:
            stage = first + len(path)
            known = self._known[stage]
            for state in choices[-1]:
                if stage == self._last or known.get(state):
                    return [*path, state][1:]
                if state not in known:
                    known[state] = False
                    path.append(state)
                    choices.append(self._successors(stage, state))
                    break
            else:
                choices.pop()
                del path[-1:]
        return None

    def alive(self, wells: Wells) -> tuple[int, ...]:
        """The number of multisets alive at the start of each piece's stage, up to the piece at which the last dies.

        Prospects drop a well long before a piece finds no home, which says little about the game. So where it is
        cheap the multisets are counted again without them; otherwise these are the ones that the search entered.
        """
        if self.stages.cuts[-1] > MOST_COUNTED:
            return ()
        levels: list[Set[Wells]] = [known.keys() for known in self._known[:-1] if known] or [{wells}]
        if self._ahead is not None or any(self._known[0].values()):
            levels = PrefixSearch(self.stages, ["finish"], Effort(self._effort.budget))._levels(wells) or levels
        counts = [
            len(level) for level, (a, b) in zip(levels, pairwise(self.stages.cuts), strict=False) for _ in range(a, b)
        ]
        return tuple(counts[: self._last_piece(len(levels) - 1, levels[-1]) + 1])

    def _levels(self, wells: Wells) -> list[Set[Wells]] | None:
        levels: list[Set[Wells]] = []
        level = {multiset(wells)}
        while level and len(levels) < self._last:
            if len(level) > _RECOUNT_STAGE or self._effort.states > _RECOUNT_ALL:
                return None
            levels.append(level)
            level = {after for state in level for after in self._successors(len(levels) - 1, state)}
        return levels

    def _last_piece(self, stage: int, level: Set[Wells]) -> int:
        """The piece of this stage that no well of `level` gets past, or the stage's last."""
        first, end = self.stages.cuts[stage : stage + 2]
        takers = {state: (wells, well) for wells in level for well, state in enumerate(wells)}
        for piece in range(first, end - 1):
            self._effort.budget.check()
            takers = {
                after: place
                for state, place in takers.items()
                for after, _ in self.stages.moves(stage, piece, *place, state)
            }
            if not takers:
                return piece
        return end - 1
