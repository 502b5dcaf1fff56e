"""Who wins, found by playing the game out. Nothing here knows of values, mex or xor."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, TypeVar

from reducer.system.budget import Budget, OutOfBudget

S = TypeVar("S", bound=tuple[Hashable, ...])

MAX_PARTS = 20_000_000
"""The most positions, counted over all its states, that one search may keep. It bounds the memory."""

_PARTS_PER_STATE = 10
"""What the bookkeeping for one state weighs."""


class CycleError(Exception):
    """Play can return to a state. `path` starts and ends with it."""

    def __init__(self, path: list[Any]) -> None:
        super().__init__(path)
        self.path = path


def mover_wins(
    start: S,
    successors: Callable[[S], Iterable[S]],
    known: dict[S, bool],
    budget: Budget,
    misere: bool = False,
) -> bool:
    """Whether the player to move wins, when a player without a move loses, or in `misere` play wins.

    `known` keeps what has been settled under the same rule.
    """
    if start in known:
        return known[start]
    line: dict[S, Iterator[S]] = {start: iter(successors(start))}
    path, parts, entered = [start], 0, True
    while path:
        budget.check()
        state = path[-1]
        after = next(line[state], None)
        stuck, entered = entered and after is None, False
        if after is None:
            known[state] = misere and stuck
        elif after in line:
            raise CycleError([*path[path.index(after) :], after])
        elif after not in known:
            parts += len(after) + _PARTS_PER_STATE
            if parts > MAX_PARTS:
                raise OutOfBudget(f"minimax reached its limit on memory, at {len(known) + len(path):,} states")
            line[after] = iter(successors(after))
            path.append(after)
            entered = True
        elif not known[after]:
            known[state] = True
        while path and path[-1] in known:
            settled = path.pop()
            del line[settled]
            if path and not known[settled]:
                known[path[-1]] = True
    return known[start]
