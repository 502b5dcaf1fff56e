"""Panes: windows on one branch of the wells. No winning play shows one that the file has proved dead.

A pane holds the cells of some rows that are connected within CUT rows of them. One move takes a piece no further than
that, so a move that ends in the pane never starts on a cell that its window draws as a wall.
"""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from reducer.check.board import Board, CellSet, is_subset, lowest_bit
from reducer.check.memory import tabled
from reducer.check.refutation.lines import Lines
from reducer.check.refutation.windows import CUT, check_window
from reducer.check.ruling import Rejected
from reducer.formats.refutation import DeadWindow
from reducer.system.budget import Budget
from reducer.tetris.rules import RuleSet

SIDE = 3
"""Columns of wall on either side of a picture. Beyond a cut they are empty, and no piece reaches further."""

_Letters = Annotated[str, Meta(pattern=r"\AI?J?L?O?S?T?Z?\Z")]


class _DeadPane(Struct):
    """The types `letters` cannot cover the `window`. A piece "*" in it comes after all those of the types `earlier`."""

    letters: _Letters
    earlier: _Letters
    window: DeadWindow


class Pane(NamedTuple):
    """The `cells` of the starting board in the rows from `low` to `high` - 1."""

    cells: CellSet
    low: int
    high: int
    leaks: bool


class Panes:
    def __init__(self, board: Board, wells: CellSet, margins: Sequence[int]) -> None:
        self._board, self._wells, self._margins = board, wells, margins
        self._dead: set[tuple[str, bool, str, str, str]] = set()

    def take_window(self, lines: Lines, rules: RuleSet, budget: Budget) -> None:
        """Check the dead window on the next line. Raises Rejected."""
        dead = lines.take(_DeadPane)
        window, late = dead.window, "*" in dead.window.picture
        if window.split is None:
            raise Rejected("the window is not shown dead: it has no cases")
        check_window(window, rules, set(dead.letters), budget, frozenset(dead.earlier) if late else None)
        self._dead.add((window.picture, window.leaks, dead.letters, window.letter * late, dead.earlier))
        lines.windows += 1

    def of(self, piece: CellSet) -> list[Pane]:
        return self.around(lowest_bit(piece), self._board.bottom(piece))

    @tabled
    def around(self, cell: CellSet, y: int) -> list[Pane]:
        """The panes of a piece that covers `cell` and has its lowest cell in row y."""
        spans = [(y - margin, y + 4 + margin) for margin in self._margins]
        return [self._pane(self._joined(cell, low - CUT, high + CUT), low, high) for low, high in spans]

    def _joined(self, cells: CellSet, low: int, high: int) -> CellSet:
        return self._board.joined(cells, self._board.empty & self._board.band(low, high))

    @tabled
    def _pane(self, region: CellSet, low: int, high: int) -> Pane:
        """It leaks if the space under it opens on anything but the pane itself and the cells of the wells."""
        cells = region & self._board.band(low, high)
        under = self._joined(cells, 0, low) & ~cells
        is_sealed = is_subset(under, self._wells) and is_subset(self._board.next_to(under), cells)
        return Pane(cells, low, high, leaks=not is_sealed)

    @tabled
    def is_dead(
        self, pane: Pane, filled: CellSet, letters: str, piece: CellSet = 0, letter: str = "", earlier: str = ""
    ) -> bool:
        """Whether the pane is dead once its cells `filled` are, or with the late `piece`."""
        columns = [x for x, _ in self._board.cells(pane.cells)]
        left, right = min(columns), max(columns)
        rows = [["#"] * (right - left + 1 + 2 * SIDE) for _ in range(pane.low, pane.high)]
        for mark, cells in {"*": piece, ".": self._wells & ~filled & ~piece, "o": ~self._wells}.items():
            for x, y in self._board.cells(cells & pane.cells):
                rows[pane.high - 1 - y][x - left + SIDE] = mark
        picture = "".join("".join(row) + " " for row in rows)
        return (picture, pane.leaks, letters, letter, earlier) in self._dead
