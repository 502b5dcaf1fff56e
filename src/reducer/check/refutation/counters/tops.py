"""A top is a board on which a counter is empty, unless a piece is stuck in its mouth or has been seen to rest on it.

It is no fuller than the real board, so granted moves on it include every real one. Each piece that gets into a counter
takes the room of one I. A piece that rests only on a counter's pieces shows it to be full, which fills its mouth.
"""

from collections.abc import Iterator
from typing import NamedTuple

from reducer.check.board import Board, CellSet, is_subset
from reducer.check.granted import fitting
from reducer.check.moves import loses, points
from reducer.check.refutation.counters.columns import CounterClaim
from reducer.system.budget import Budget
from reducer.tetris import Game


class TopStep(NamedTuple):
    """It leads to `top` and scores `gain`. `counter` is the number of the one that it uses, if any."""

    top: Board
    gain: int
    counter: int | None


class Tops:
    def __init__(self, game: Game, claim: CounterClaim, budget: Budget) -> None:
        self._game, self._claim, self._budget, self.start = game, claim, budget, Board.of(game)
        self._cells = [column.cells(self.start) for column in claim.counters]
        self._mouths = [column.mouth(self.start) for column in claim.counters]
        self._all, self._depths = sum(self._cells), sum(self._cells) & ~sum(self._mouths)

    def full(self, top: Board) -> frozenset[int]:
        """The counters that it shows to be full."""
        return frozenset(number for number, mouth in enumerate(self._mouths) if not mouth & top.empty)

    def used_up(self, top: Board) -> Board:
        """The real board, if no counter has room left. A piece in a mouth stands for the last I."""
        return top.filled(self._depths | sum(mouth for mouth in self._mouths if is_subset(mouth, top.empty)))

    def steps(self, top: Board, letter: str) -> tuple[set[TopStep], float]:
        """Every step, and the fewest I pieces that must have gone before if it is to clear a row under the line."""
        found, fewest = set(), float("inf")
        for piece, board in self._placements(top, letter):
            counter = next((number for number, mouth in enumerate(self._mouths) if mouth & piece), None)
            cells = board.cells(piece)
            if counter is not None and piece == self._mouths[counter]:  # an I that goes down, to any depth
                costs, after, cleared = [cost - 1 for cost in self._costs(board, self._cells[counter])], board, 0
            else:
                after, rows = board.fix(cells)
                costs, cleared = self._costs(board.filled(piece), piece), len(rows)
            fewest = min([fewest, *costs])
            if not loses(self._game, cells, after.stack()):
                found.add(TopStep(after, points(self._game, cleared, 1), counter))
        return found, fewest

    def _costs(self, board: Board, cells: CellSet) -> list[int]:
        """The I pieces that fill each row of `cells` that is under the line and lacks only cells of counters."""
        low, high = board.bottom(cells), min(board.top(cells), self._claim.line)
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
