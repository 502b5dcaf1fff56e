"""A depth-first search with a transposition table, which can pause and go on."""

from collections.abc import Callable, Iterable, Iterator

from reducer.search.effort import Effort
from reducer.search.turns import Successor, Trail, Turns

Expand = Callable[[int, int, int], Iterable[Successor]]
"""The successors, given the place in the queue, the board, and the points still needed."""

_TABLE_BYTES = 2**30
_BYTES_PER_ENTRY = 100


class DepthFirst:
    """`alive[i]` counts the states visited after i pieces. Once the search is `finished`, `win` is its play, if any.

    What can follow a state depends on the place in the queue, the board and the points needed, and on nothing else.
    So a state met again is skipped: it lost the first time, or the search would have ended. A full table is emptied.
    """

    def __init__(self, expand: Expand, turns: Turns, need: int, pieces: int, transpositions: bool) -> None:
        self._expand, self._pieces = expand, pieces
        self._key_bytes = turns.frame.size // 8 + 1 if transpositions else 0
        self._seen: dict[tuple[int, int], set[bytes]] = {}
        self._room = self._capacity = _TABLE_BYTES // (self._key_bytes + _BYTES_PER_ENTRY)
        self._stack: list[tuple[Iterator[Successor], int, Trail]] = []
        self.alive: list[int] = []
        self.win: Trail = None
        if pieces:
            self._stack.append((iter(expand(0, turns.start, need)), need, None))
            self.alive.append(1)

    @property
    def finished(self) -> bool:
        return self.win is not None or not self._stack

    def run(self, effort: Effort, states: float) -> None:
        """Go on until the search is finished, or has visited so many more states. Raises OutOfBudget."""
        stack, alive, expand, last = self._stack, self.alive, self._expand, effort.states + states
        while stack and effort.states < last:
            successors, need, trail = stack[-1]
            index = len(stack)
            for shape, position, board, points in successors:
                if points >= need:
                    self.win = trail, shape, position
                    return
                if index < self._pieces and self._is_new(index, board, need - points):
                    if index == len(alive):
                        alive.append(0)
                    alive[index] += 1
                    effort.visit(index, alive[index])
                    stack.append((iter(expand(index, board, need - points)), need - points, (trail, shape, position)))
                    break
                effort.budget.check()
            else:
                stack.pop()

    def _is_new(self, index: int, board: int, need: int) -> bool:
        if not self._key_bytes:
            return True
        key = board.to_bytes(self._key_bytes)  # an integer's own hash is linear, and boards collide in it
        seen = self._seen.get((index, need))
        if seen is None:
            seen = self._seen[index, need] = set()
        elif key in seen:
            return False
        seen.add(key)
        self._room -= 1
        if self._room < 0:
            self._seen, self._room = {}, self._capacity
        return True
