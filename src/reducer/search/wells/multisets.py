"""Can the wells take the whole prefix, with granted moves? By itineraries, or depth first over multisets of states."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import pairwise

from reducer.search.effort import Effort
from reducer.search.paths import find_path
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
        self._won, self._lost = defaultdict[int, set[Wells]](set), defaultdict[int, set[Wells]](set)
        self.no_cover: NoCover | None = None

    def _hopeful(self, stage: int, wells: Wells) -> bool:
        return self._ahead is None or all(among(self._ahead[stage], state) for state in wells)

    def _successors(self, stage: int, wells: Wells) -> Iterator[Wells]:
        self._effort.visit(self.stages.cuts[stage], len(self._lost[stage]) + 1)
        for well, state in enumerate(wells):
            if not (well and state == wells[well - 1]):  # an equal well leads to the same multisets
                for end in self.stages.ends(stage, wells, well):
                    after = with_state(wells, well, end)
                    if self._hopeful(stage + 1, after):
                        yield multiset(after)

    def wins(self, first: int, wells: Wells) -> bool:
        """Whether `wells` can take every stage from `first` on. The areas are equal, so they are then full."""
        wells = multiset(wells) if first else wells
        if wells not in self._won[first] and wells not in self._lost[first]:
            if (path := self._finish(first, wells)) is None:
                self._lost[first].add(wells)
            for stage, step in enumerate(path or (), first):
                self._won[stage].add(multiset(step) if stage else step)
        return wells in self._won[first]

    def known_to_win(self, stage: int, wells: Wells) -> bool:
        return multiset(wells) in self._won[stage]

    def _finish(self, first: int, wells: Wells) -> list[Wells] | None:
        """The wells before each stage from `first` on, until they are known to win; None if they cannot."""
        if first and not self._hopeful(first, wells):
            return None
        if self._itineraries and first < self._last:
            try:
                found = self._itineraries.share_out(first, wells)
            except TooManyStates:
                self._itineraries = None
            else:
                self.no_cover = found if isinstance(found, NoCover) else None
                return None if isinstance(found, NoCover) else [wells, *found]
        return find_path(wells, self._is_won, self._successors, lost=self._lost, first=first)

    def _is_won(self, stage: int, wells: Wells) -> bool:
        return stage == self._last or wells in self._won[stage]

    def alive(self, wells: Wells) -> tuple[int, ...]:
        """The number of multisets alive at the start of each piece's stage, up to the piece at which the last dies.

        Prospects drop a well long before a piece finds no home, which says little about the game. So where it is
        cheap the multisets are counted again without them; otherwise these are the ones that the search entered.
        """
        if self.stages.cuts[-1] > MOST_COUNTED:
            return ()
        levels = [level for stage in range(self._last) if (level := self._won[stage] | self._lost[stage])]
        if self._ahead is not None or self._won[0]:
            levels = PrefixSearch(self.stages, ["finish"], Effort(self._effort.budget))._levels(wells) or levels
        counts = [
            len(level) for level, (a, b) in zip(levels, pairwise(self.stages.cuts), strict=False) for _ in range(a, b)
        ]
        return tuple(counts[: self._last_piece(len(levels) - 1, levels[-1]) + 1])

    def _levels(self, wells: Wells) -> list[set[Wells]] | None:
        levels: list[set[Wells]] = []
        level = {multiset(wells)}
        while level and len(levels) < self._last:
            if len(level) > _RECOUNT_STAGE or self._effort.states > _RECOUNT_ALL:
                return None
            levels.append(level)
            level = {after for state in level for after in self._successors(len(levels) - 1, state)}
        return levels

    def _last_piece(self, stage: int, level: set[Wells]) -> int:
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
