"""Where a winning play may fix a piece in a well: it lies in the well, cannot move down, and has no dead window."""

from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from reducer.check.board import Board, CellSet, marked
from reducer.check.granted import fitting
from reducer.check.refutation.windows import DeadWindow
from reducer.tetris.rules import RuleSet


class WellRows(NamedTuple):
    """Some rows of a well, as a `board` whose empty cells are the well's. A piece may also pass the cells `outside`.

    `leaks` says that there is a cell outside the well somewhere below these rows.
    """

    board: Board
    outside: CellSet
    leaks: bool

    @classmethod
    def drawn(cls, rows: Sequence[str], leaks: bool = False) -> "WellRows":
        return cls(Board.drawn(rows, ".*"), marked(rows, "o"), leaks)

    def passable(self) -> Board:
        return Board(self.board.width, self.board.height, self.board.empty | self.outside)

    def cut(self, low: int, high: int) -> "WellRows":
        """The rows from `low` up to `high` - 1. Below the first and above the last there is only wall."""
        board, leaks = self.board, self.leaks or (low > 0 and self.board.below(self.outside, low) != 0)
        cells, outside = board.cut(board.empty, low, high), board.cut(self.outside, low, high)
        return WellRows(Board(board.width, high - low, cells), outside, leaks)

    def filled(self, piece: CellSet, y: int) -> "WellRows":
        """With the cells of `piece`, counted from row y."""
        return WellRows(self.board.filled(self.board.shifted(piece, 0, y)), self.outside, self.leaks)


Dead = tuple[WellRows, str, CellSet]
"""What a dead window shows: rows with a piece that cannot get there, or with "" and 0, rows that cannot be covered."""


def shown_dead(window: DeadWindow) -> Dead:
    rows = window.picture.split()
    well, piece = WellRows.drawn(rows, window.leaks), marked(rows, "*")
    return (well, window.letter, piece) if window.split is None else (well.filled(piece, 0), "", 0)


class Placements:
    """A window shows a piece's lowest row, the three above it, and one of `margins` more on either side."""

    def __init__(self, rules: RuleSet, margins: Sequence[int], dead: Set[Dead]) -> None:
        self._rules, self._margins, self._dead = rules, margins, dead

    def alive(self, well: WellRows, letter: str, low: int, high: int) -> Iterator[tuple[int, CellSet]]:
        """Each placement whose lowest row is from `low` to `high`: that row, and its cells counted from there."""
        board = well.board
        resting = fitting(well.passable(), self._rules, letter).resting().inside(board.empty)
        for cells in sorted(resting.pieces()):
            if low <= (y := board.bottom(cells)) <= high:
                piece = board.shifted(cells, 0, -y)
                if not any(self._is_dead(well.cut(y - m, y + 4 + m), letter, piece, m) for m in self._margins):
                    yield y, piece

    def _is_dead(self, window: WellRows, letter: str, piece: CellSet, margin: int) -> bool:
        unreached = window, letter, window.board.shifted(piece, 0, margin)
        return unreached in self._dead or (window.filled(piece, margin), "", 0) in self._dead
