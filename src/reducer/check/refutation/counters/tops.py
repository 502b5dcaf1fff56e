"""A top is a board on which a counter is empty, unless a piece is stuck in its mouth or has been seen to rest on it.

It is no fuller than the real board, so granted moves on it include every real one. Each piece that gets into a counter
takes the room of one I. A piece that rests only on a counter's pieces shows it to be full, which fills its mouth.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from reducer.check.board import Board, CellSet, is_subset
from reducer.check.granted import fitting
from reducer.check.memory import tabled
from reducer.check.moves import loses, points
from reducer.check.refutation.counters.columns import CounterClaim
from reducer.system.budget import Budget
from reducer.tetris import Game


class TopSteps(NamedTuple):
    """What a piece makes of a top: each later top, with the points scored.

    It clears no row under the line while fewer I pieces than `sticks_to_clear` have gone before it.
    """

    results: set[tuple[int, int]]
    sticks_to_clear: float


class Tops:
    """A top is known by its number, which is 0 for the starting board.

    `leading_to` has, for a top and a piece, the steps found so far: the top before, the points, and the counter used.
    """

    def __init__(self, game: Game, claim: CounterClaim, budget: Budget) -> None:
        self._game, self._claim, self._budget, start = game, claim, budget, Board.of(game)
        self._boards, self._numbers = [start], {start: 0}
        self._cells = [column.cells(start) for column in claim.counters]
        self._mouths = [column.mouth(start) for column in claim.counters]
        self._all, self._depths = sum(self._cells), sum(self._cells) & ~sum(self._mouths)
        self.capacities = tuple(column.capacity for column in claim.counters)
        self.leading_to = defaultdict[tuple[int, str], list[tuple[int, int, int | None]]](list)

    @tabled
    def full(self, top: int) -> frozenset[int]:
        """The counters that it shows to be full."""
        return frozenset(number for number, mouth in enumerate(self._mouths) if not mouth & self._boards[top].empty)

    def used_up(self, top: int) -> Board:
        """The real board, if no counter has room left. A piece in a mouth stands for the last I."""
        board = self._boards[top]
        return board.filled(self._depths | sum(mouth for mouth in self._mouths if is_subset(mouth, board.empty)))

    @tabled
    def steps(self, top: int, letter: str) -> TopSteps:
        results, costs = set(), [float("inf")]
        for piece, board in self._placements(self._boards[top], letter):
            counter = next((number for number, mouth in enumerate(self._mouths) if mouth & piece), None)
            cells = board.cells(piece)
            if counter is not None and piece == self._mouths[counter]:  # an I that goes down, to any depth
                after, cleared = board, tuple[int, ...]()
                costs += [cost - 1 for cost in self._costs(board, self._cells[counter])]
            else:
                after, cleared = board.fix(cells)
                costs += self._costs(board.filled(piece), piece)
            if not loses(self._game, cells, after.stack()):
                if (later := self._numbers.setdefault(after, len(self._boards))) == len(self._boards):
                    self._boards.append(after)
                results.add((later, gain := points(self._game, len(cleared), 1)))
                self.leading_to[later, letter].append((top, gain, counter))
        return TopSteps(results, min(costs))

    def _costs(self, board: Board, cells: CellSet) -> list[int]:
        """The I pieces that fill each row of `cells` that is under the line and lacks only cells of counters."""
        low, high = board.bottom(cells), min(board.top(cells), self._claim.line)
        if low >= high:
            return []
        return [
            sum(
                (y - c.floor) // 4 + 1
                for c in self._claim.counters
                if c.floor <= y < c.top and board.at([(c.x, y)]) & board.empty
            )
            for y in board.rows_without(board.empty & ~self._all, low, high)
        ]

    def _placements(self, top: Board, letter: str) -> Iterator[tuple[CellSet, Board]]:
        """The cells of each placement, and the top as it shows it to be."""
        reached = fitting(top.filled(self._depths), self._game.rule_set, letter).entering().moved(self._budget)
        resting = reached.resting().pieces()
        yield from ((piece, top) for piece in resting)
        for mouth in self._mouths:
            for piece in reached.touching(top.shifted(mouth, 0, 1)).pieces() - resting:
                if not piece & mouth:
                    yield piece, top.filled(mouth)
