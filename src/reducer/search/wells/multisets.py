"""Can the wells take the whole prefix, with granted moves? A depth-first search over multisets of well states."""

from collections.abc import Iterator, Set
from itertools import pairwise
from operator import attrgetter

from reducer.search.effort import Effort
from reducer.search.wells.stages import Stages, Stretches, Wells
from reducer.search.wells.states import State

Prospects = list[dict[State, int]]
"""Before each stage: the states that can still become full, with a bit for each stage they might take."""

_RECOUNT = 5_000

_serial = attrgetter("serial")


def prospects(stretches: Stretches) -> Prospects:
    """Work back from full wells, letting each well take or leave every stretch as it likes.

    A real well has no more choice than that, so one that is missing here is never filled. And a stretch that is on
    no well's way to being full has nowhere to go.
    """
    ahead = [{state: 0 for state in stretches.pool if state.full}]
    for stage, takers in reversed(list(enumerate(stretches.takers))):
        later, here = ahead[-1], dict(ahead[-1])
        for state, ends in takers.items():
            for end in ends:
                if end in later:
                    here[state] = here.get(state, 0) | later[end] | 1 << stage
        ahead.append(here)
    return ahead[::-1]


class Multisets:
    """Remembers, for each stage, the wells from which the prefix can and cannot be finished.

    With `symmetry`, the order of the wells is forgotten. That is sound because a well's moves depend on its state
    alone, and not on where it stands.
    """

    def __init__(self, stages: Stages, ahead: Prospects | None, symmetry: bool, effort: Effort) -> None:
        self.stages, self._ahead, self._symmetry, self._effort = stages, ahead, symmetry, effort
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
        if not self._hopeful(first, wells):
            return False
        path: list[Wells] = []
        choices = [iter([self._key(wells)])]
        while choices:
            stage = first + len(path)
            known = self._known[stage]
            for state in choices[-1]:
                if stage == self._last or known.get(state):
                    for earlier, step in enumerate((*path, state), first):
                        self._known[earlier][step] = True
                    return True
                if state not in known:
                    known[state] = False
                    path.append(state)
                    choices.append(self._successors(stage, state))
                    break
            else:
                choices.pop()
                del path[-1:]
        return False

    def alive(self, wells: Wells) -> tuple[int, ...]:
        """The number of multisets alive at the start of each piece's stage, up to the piece at which the last dies.

        Prospects drop a well long before a piece finds no home, which says little about the game. So where it is
        cheap the multisets are counted again without them; otherwise these are the ones that the search entered.
        """
        levels: list[Set[Wells]] = [known.keys() for known in self._known[:-1] if known] or [{wells}]
        if self._ahead is not None or any(self._known[0].values()):
            levels = Multisets(self.stages, None, self._symmetry, Effort(self._effort.budget))._levels(wells) or levels
        counts = [
            len(level) for level, (a, b) in zip(levels, pairwise(self.stages.cuts), strict=False) for _ in range(a, b)
        ]
        return tuple(counts[: self._last_piece(len(levels) - 1, levels[-1]) + 1])

    def _levels(self, wells: Wells) -> list[Set[Wells]] | None:
        levels: list[Set[Wells]] = []
        level = {self._key(wells)}
        while level and len(levels) < self._last:
            if self._effort.states + len(level) > _RECOUNT:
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
