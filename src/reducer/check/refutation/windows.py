"""Check that a window is dead: no winning play fixes its piece in a well that shows these rows.

A well ends exactly full, so later pieces of the prefix cover the window's empty cells. The check grants them any
supply of the prefix's types, granted moves, no need of support, and empty space beyond both cuts.
"""

from collections.abc import Set
from typing import Annotated

import msgspec
from msgspec import Meta

from reducer.check.board import Board, CellSet, marked
from reducer.check.granted import Positions, fitting
from reducer.check.memory import remembering, tabled
from reducer.check.ruling import Rejected
from reducer.formats.refutation import DeadWindow
from reducer.system.budget import Budget
from reducer.tetris import Cell
from reducer.tetris.rules import RuleSet

CUT = 4
"""Empty rows beyond each cut. A piece that is one move away from the window has no cell further out."""

Placed = tuple[str, CellSet]
"""A piece in its place."""

Margins = Annotated[tuple[Annotated[int, Meta(ge=1, le=64)], ...], Meta(min_length=1, max_length=8)]
"""A piece has a window for each: its lowest row, the three above it, and so many more on either side."""


def check_window(
    dead: DeadWindow, rules: RuleSet, letters: Set[str], budget: Budget, earlier: frozenset[str] | None = None
) -> None:
    """`letters` are the types that may cover it. Raises Rejected.

    Its piece comes before all that cover it. With `earlier`, it may come at any time after those of these types.
    """
    budget.check()
    key = (text := msgspec.json.encode(dead)), rules, frozenset(letters), earlier
    with remembering(budget) as memory:
        if key not in memory.dead_windows:
            _Window(dead, rules, letters, budget, earlier).check()
            memory.dead_windows.add(key)
            memory.size += len(text) + 1000


class _Window:
    """The rows of a picture on a board of their own, with CUT empty rows below and above. Its `piece` is left out."""

    def __init__(
        self, dead: DeadWindow, rules: RuleSet, letters: Set[str], budget: Budget, earlier: Set[str] | None = None
    ) -> None:
        self._dead, self._rules, self._letters, self._budget, self._earlier = dead, rules, letters, budget, earlier
        rows = dead.picture.split()
        if len(set(map(len, rows))) > 1:
            raise Rejected("the rows of a picture differ in length")
        rows = ["o" * len(rows[0])] * CUT + rows + ["o" * len(rows[0])] * CUT
        self.board = board = Board.drawn(rows, ".o*")
        self.piece, self.cells, self._below = marked(rows, "*"), marked(rows, "."), board.band(0, CUT)
        self._doors = marked(rows, "o") & ~(0 if dead.leaks else self._below)
        self._outside = marked(rows, "o") & board.band(CUT, board.height - CUT)

    def check(self) -> None:
        """Each piece that covers a split's cell must have a case, or not be possible with those chosen before."""
        if self._dead.split is None:
            if self.reaches((self._dead.letter, self.piece), 0):
                raise Rejected(f"the window is not shown dead: its {self._dead.letter} can get to its place")
            return
        todo, to_cover = [(self.piece, list[Placed](), self._dead.split)], set(self.board.cells(self.cells))
        while todo:
            self._budget.check()
            taken, chosen, split = todo.pop()
            if split.cell not in to_cover or self.board.at([split.cell]) & taken:
                raise Rejected(f"the window is not shown dead: it splits on {split.cell}, which needs no cover")
            cases = dict(split.cases)
            for letter, piece in self.covers(split.cell, taken):
                if (cells := self.board.cells(piece)) in cases:
                    todo.append((taken | piece, [*chosen, (letter, piece)], cases[cells]))
                elif self.is_possible([*chosen, (letter, piece)]):
                    raise Rejected(f"the window is not shown dead: it has no case for {letter} at {list(cells)}")

    def covers(self, cell: Cell, taken: CellSet) -> list[Placed]:
        """Every way for a piece that lies in the well, or beyond a cut, to cover `cell` and none of `taken`."""
        found = {letter: self._in_well(letter).touching(self.board.at([cell])).pieces() for letter in self._letters}
        return sorted((letter, piece) for letter in found for piece in found[letter] if not piece & taken)

    @tabled
    def _in_well(self, letter: str) -> Positions:
        return fitting(self.board, self._rules, letter).inside(self.board.empty & ~self._outside)

    def is_possible(self, chosen: list[Placed]) -> bool:
        """Whether a play could fix all these, and the window's own piece in its turn."""
        if self._earlier is None:
            return self._has_order(chosen, self.piece)
        own = self._dead.letter, self.piece
        in_the_way = sum(cells for letter, cells in chosen if letter in self._earlier)
        return self.reaches(own, in_the_way) and self._has_order([own, *chosen], 0)

    def _has_order(self, pieces: list[Placed], filled: CellSet) -> bool:
        """Whether the pieces can all get to their places, one after another, once the cells `filled` are.

        Lifting a piece out never hinders another, so lifting whichever could have come last is as good as any choice.
        """
        while pieces:
            taken = filled | sum(cells for _, cells in pieces)
            last = next((piece for piece in reversed(pieces) if self.reaches(piece, taken & ~piece[1])), None)
            if last is None:
                return False
            pieces = [piece for piece in pieces if piece is not last]
        return True

    def reaches(self, piece: Placed, taken: CellSet) -> bool:
        return bool(self._reached(piece[0], taken).inside(piece[1]))

    @tabled
    def _reached(self, letter: str, taken: CellSet) -> Positions:
        """A piece starts with a cell on a door. If it gets a cell below the window, it may come back up anywhere."""
        positions = fitting(self.board.filled(taken), self._rules, letter)
        reached = positions.touching(self._doors).moved(self._budget)
        if reached.touching(self._below):
            return positions.touching(self._doors | self._below).moved(self._budget)
        return reached
