"""Can the wells take the whole prefix, with granted moves? A depth-first search over multisets of well states."""

from collections.abc import Collection, Iterator, Set
from itertools import pairwise
from operator import attrgetter

from reducer.search.effort import Effort
from reducer.search.wells.itineraries import share_out
from reducer.search.wells.stages import Stages, Stretches, TooManyStates, Wells, prospects

_RECOUNT_STAGE, _RECOUNT_ALL = 2_500, 30_000

_serial = attrgetter("serial")


class Multisets:
    """Remembers, for each stage, the wells from which the prefix can and cannot be finished.

    By the step "symmetry", the order of the wells is forgotten. That is sound because a well's moves depend on its
    state alone, and not on where it stands.
    """

    def __init__(self, stages: Stages, without: Collection[str], effort: Effort) -> None:
        self.stages, self._without, self._effort = stages, without, effort
        self._symmetry, self._itineraries = "symmetry" not in without, "itineraries" not in without
        self._ahead = prospects(stages) if isinstance(stages, Stretches) and "finish" not in without else None
        self._last = len(stages.cuts) - 1
        self._known: list[dict[Wells, bool]] = [{} for _ in stages.cuts]

    def _key(self, wells: Wells) -> Wells:
        return tuple(sorted(wells, key=_serial)) if self._symmetry else wells

    def _hopeful(self, stage: int, wells: Wells) -> bool:
        if self._ahead is None:
            return True
        ahead, takeable = self._ahead[stage], 0
        for state in wells:
            if state not in ahead:
                return False
            takeable |= ahead[state]
        return takeable.bit_count() == self._last - stage

    def _successors(self, stage: int, wells: Wells) -> Iterator[Wells]:
        self._effort.visit(self.stages.cuts[stage], len(self._known[stage]))
        for well, state in enumerate(wells):
            if not (self._symmetry and well and state is wells[well - 1]):
                for end in self.stages.ends(stage, wells, well):
                    after = (*wells[:well], end, *wells[well + 1 :])
                    if self._hopeful(stage + 1, after):
                        yield self._key(after)

    def wins(self, first: int, wells: Wells) -> bool:
        """Whether `wells` can take every stage from `first` on. The areas are equal, so they are then full."""
        wells = self._key(wells)
        if wells not in self._known[first]:
            path = self._finish(first, wells) if self._hopeful(first, wells) else None
            self._known[first][wells] = path is not None
            for stage, step in enumerate(path or (), first + 1):
                self._known[stage][self._key(step)] = True
        return self._known[first][wells]

    def known_to_win(self, stage: int, wells: Wells) -> bool:
        return self._known[stage].get(self._key(wells), False)

    def _finish(self, first: int, wells: Wells) -> list[Wells] | None:
        """The wells after each stage from `first` on, until they are known to win; None if they cannot."""
        if self._itineraries and self._ahead and isinstance(self.stages, Stretches) and first < self._last:
            try:
                return share_out(self.stages, self._ahead, first, wells, self._effort)
            except TooManyStates:
                self._itineraries = False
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
        levels: list[Set[Wells]] = [known.keys() for known in self._known[:-1] if known] or [{wells}]
        if self._ahead is not None or any(self._known[0].values()):
            recount = Multisets(self.stages, {*self._without, "finish"}, Effort(self._effort.budget))
            levels = recount._levels(wells) or levels
        counts = [
            len(level) for level, (a, b) in zip(levels, pairwise(self.stages.cuts), strict=False) for _ in range(a, b)
        ]
        return tuple(counts[: self._last_piece(len(levels) - 1, levels[-1]) + 1])

    def _levels(self, wells: Wells) -> list[Set[Wells]] | None:
        levels: list[Set[Wells]] = []
        level = {self._key(wells)}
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
            takers = {
                after: ((*wells[:well], after, *wells[well + 1 :]), well)
                for wells, well in takers.values()
                for after in self.stages.moves(piece, wells, well)
            }
            if not takers:
                return piece
        return end - 1
