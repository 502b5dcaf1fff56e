"""Where a winning play may fix a piece in a well: it lies in the well, cannot move down, and has no dead window."""

from collections.abc import Sequence
from typing import NamedTuple

from reducer.check.board import Board, CellSet, marked
from reducer.check.granted import Positions, fitting
from reducer.check.memory import Memory, remembered
from reducer.formats.refutation import DeadWindow
from reducer.tetris.rules import RuleSet


class WellSlice(NamedTuple):
    """Some rows of a well, as a `board` whose empty cells are the well's. A piece may also pass the cells `outside`.

    `leaks` says that there is a cell outside the well somewhere below these rows.
    """

    board: Board
    outside: CellSet
    leaks: bool

    @classmethod
    def drawn(cls, rows: Sequence[str], leaks: bool = False) -> "WellSlice":
        return cls(Board.drawn(rows, ".*"), marked(rows, "o"), leaks)

    def size(self) -> int:
        """Roughly, in bytes."""
        return 250 + self.board.stride * self.board.height // 4

    def passable(self) -> Board:
        return Board(self.board.width, self.board.height, self.board.empty | self.outside)

    def cut(self, low: int, high: int) -> "WellSlice":
        """The rows from `low` up to `high` - 1. Below the first and above the last there is only wall."""
        board, leaks = self.board, self.leaks or (low > 0 and self.board.below(self.outside, low) != 0)
        cells, outside = board.cut(board.empty, low, high), board.cut(self.outside, low, high)
        return WellSlice(Board(board.width, high - low, cells), outside, leaks)

    def filled(self, piece: CellSet, y: int) -> "WellSlice":
        """With the cells of `piece`, counted from row y."""
        return WellSlice(self.board.filled(self.board.shifted(piece, 0, y)), self.outside, self.leaks)


Dead = tuple[WellSlice, str, CellSet]
"""What a dead window shows: rows with a piece that cannot get there, or with "" and 0, rows that cannot be covered."""


def shown_dead(window: DeadWindow) -> Dead:
    rows = window.picture.split()
    well, piece = WellSlice.drawn(rows, window.leaks), marked(rows, "*")
    return (well, window.letter, piece) if window.split is None else (well.filled(piece, 0), "", 0)


Resting = tuple[CellSet, frozenset[Dead]]
"""A piece's cells, counted from its lowest row, and all that would show it dead."""


class Placements:
    """A window shows a piece's lowest row, the three above it, and one of `margins` more on either side."""

    def __init__(self, memory: Memory, rules: RuleSet, margins: tuple[int, ...]) -> None:
        self.memory, self._rules, self._margins, self._widest = memory, rules, margins, max(margins)

    def alive(
        self, well: WellSlice, letter: str, low: int, high: int, dead: frozenset[Dead]
    ) -> list[tuple[int, CellSet]]:
        """Each placement whose lowest row is from `low` to `high`: that row, and its cells counted from there."""
        found = self._anywhere(well, letter)
        return [
            (y, piece) for y, pieces in found if low <= y <= high for piece, signs in pieces if dead.isdisjoint(signs)
        ]

    def _resting(self, well: WellSlice, letter: str) -> Positions:
        return fitting(well.passable(), self._rules, letter).resting().inside(well.board.empty)

    @remembered
    def _anywhere(self, well: WellSlice, letter: str) -> list[tuple[int, list[Resting]]]:
        """A well repeats itself, so the placements in each row are looked up by their widest window."""
        rows, margin = sorted(self._resting(well, letter).lowest_rows()), self._widest
        self.memory.size += well.size() + 100 * len(rows)
        return [(y, self._in_window(well.cut(y - margin, y + 4 + margin), letter)) for y in rows]

    @remembered
    def _in_window(self, widest: WellSlice, letter: str) -> list[Resting]:
        board, y, found = widest.board, self._widest, []
        windows = [(widest.cut(y - margin, y + 4 + margin), margin) for margin in self._margins]
        for cells in sorted(self._resting(widest, letter).touching(board.band(y, y + 1)).pieces()):
            if board.bottom(cells) == y:
                piece = board.shifted(cells, 0, -y)
                unreached = [(window, letter, board.shifted(piece, 0, margin)) for window, margin in windows]
                uncovered = [(window.filled(piece, margin), "", 0) for window, margin in windows]
                found.append((piece, frozenset(unreached + uncovered)))
        self.memory.size += 2 * len(windows) * len(found) * widest.size()
        return found
