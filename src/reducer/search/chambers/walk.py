"""Follow the prefix depth first with granted moves, and hold each way that fills the wells to the exact ones."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise

from reducer.search.chambers.panes import Panes
from reducer.search.effort import Effort
from reducer.search.paths import find_path


class PrefixWalk:
    """`banned[state]` are the states after it that the rules turned out not to allow.

    A ban only takes moves away, so the states that were lost before it stay lost.
    """

    def __init__(
        self, successors: Callable[[int, int], Iterator[int]], panes: Panes, prefix: str, effort: Effort
    ) -> None:
        self._granted, self._prefix, self._effort = successors, prefix, effort
        board = panes.board
        self._legal = cache(lambda letter, filled: board.placements(letter, board.everything ^ panes.free | filled))
        self._lost = defaultdict[int, set[int]](set)
        self.banned: dict[int, set[int]] = {}

    def with_exact_moves(self) -> list[int] | None:
        """The cells of each piece, in some way to fill the wells that the rules allow."""
        while path := find_path(0, lambda played, _: played == len(self._prefix), self._successors, lost=self._lost):
            for letter, (before, after) in zip(self._prefix, pairwise(path), strict=True):
                self._effort.budget.check()
                if before ^ after not in self._legal(letter, before):
                    self.banned.setdefault(before, set()).add(after)
                    break
            else:
                return [before ^ after for before, after in pairwise(path)]
        return None

    def alive(self) -> tuple[int, ...]:
        """The states entered after each piece, by a walk that found nothing."""
        return tuple(len(states) for _, states in sorted(self._lost.items()) if states)

    def _successors(self, played: int, filled: int) -> Iterator[int]:
        self._effort.visit(played, len(self._lost[played]) + 1)
        after = self._granted(played, filled)
        return (state for state in after if state not in self.banned[filled]) if filled in self.banned else after
