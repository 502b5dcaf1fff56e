"""Panes: windows that show one branch of a well, and leave out the others that pass through the same rows."""

from functools import cache
from typing import NamedTuple

from reducer.board.moves import Frame, bits, frame
from reducer.search.wells.structure import PAD
from reducer.search.wells.windows import CUT, Cases, Placed, Window
from reducer.system.budget import Budget

MARGINS = (2, 8)
"""Rows that a pane shows below and above a piece's four. The small pane is cheap and is tried first."""


class Pane(NamedTuple):
    """Some `cells` of the starting board, in the rows from `low` up. A window on them has the frame `space`.

    It `leaks` if a piece can get under them in another way than through them.
    """

    cells: int
    low: int
    left: int
    space: Frame
    leaks: bool


class Question(NamedTuple):
    """Can pieces of the types `letters` cover the `cells` of a window?

    With a `piece` of the type `letter`: can they cover the rest, if it comes after all those of the types `earlier`?
    """

    space: Frame
    cells: int
    outside: int
    leaks: bool
    letters: str
    piece: int = 0
    letter: str = ""
    earlier: str = ""

    def window(self) -> Window:
        return _LateWindow(self) if self.piece else Window(self.space, self.cells, self.outside, self.leaks)


class _LateWindow(Window):
    """Each cell that these tests keep out of the corridor saves many states, so they are given far more room."""

    most_nodes = 600

    def __init__(self, question: Question) -> None:
        super().__init__(question.space, question.cells, question.outside, question.leaks)
        piece = question.piece
        self._late, self._earlier = (question.letter, piece // (piece & -piece), piece), question.earlier

    def refute(self, letters: str) -> Cases | None:
        return self._cases(self.homes(letters), [self._late], self._late[2])

    def to_cover(self, taken: int) -> int:
        """The empty cells nearest to the late piece, where a cover is most likely to get in its way."""
        near, before = self._late[2], 0
        while near != before and not near & ~taken:
            before, near = near, self._spread(near)
        return self._spread(self._spread(near)) & ~taken or self.cells & ~taken

    def _spread(self, cells: int) -> int:
        return cells | self.frame.neighbours(cells) & self.cells

    def ordered(self, order: list[Placed], taken: int, cover: Placed) -> list[Placed] | None:
        in_the_way = sum(cells for letter, _, cells in (*order, cover) if letter in self._earlier)
        return super().ordered(order, taken, cover) if self.reaches(self._late, in_the_way) else None


class Panes:
    """The `free` cells of a `board`, of which a prefix must fill `wells`. `answers` has the cases of each dead window.

    Two cells are in one pane if they are connected within CUT rows of it. So a piece with a cell in the pane has no
    cell in another pane of those rows, and nor had it before its last move.
    """

    def __init__(self, board: Frame, free: int, wells: int, budget: Budget) -> None:
        self.board, self.free, self.wells, self.budget = board, free, wells, budget
        self.margins = MARGINS
        self.answers: dict[Question, Cases | None] = {}
        self._uncovered: dict[tuple[int, int, int, int, str], bool] = {}
        self.at, self.around = cache(self._at), cache(self._around)

    def _at(self, y: int, margin: int) -> list[Pane]:
        """The panes for a piece whose lowest row is y."""
        board, low, high, check, panes = self.board, y - margin, y + 4 + margin, self.budget.check, []
        for region in board.regions(self.free & board.rows(low - CUT, high + CUT), check):
            if (cells := region & board.rows(low, high)) & self.wells:
                under = board.connected(cells, self.free & board.rows(0, low), check) ^ cells
                leaks = bool(under & ~self.wells or under >> 1 & self.free & ~under & ~cells)
                columns = board.columns(cells)
                space = frame(board.rules, len(columns) + 2 * PAD, high - low + 2 * CUT)
                panes.append(Pane(cells, low, columns.start, space, leaks))
        return panes

    def _around(self, piece: int) -> list[Pane]:
        y = min(self.board.cell(index)[1] for index in bits(piece))
        return [pane for margin in self.margins for pane in self.at(y, margin) if pane.cells & piece]

    def uncovered(self, pane: Pane, filled: int, letters: str) -> bool:
        """Whether the pane has cells that `letters` cannot cover, once the cells `filled` are."""
        key = pane.cells, filled & pane.cells, pane.low, pane.space.height, letters
        if (dead := self._uncovered.get(key)) is None:
            dead = self._uncovered[key] = self._is_dead(self._question(pane, filled, letters))
        return dead

    def too_late(self, piece: int, letter: str, letters: str, earlier: str) -> bool:
        """Whether no winning play can fix `piece` after all the pieces of the types `earlier`."""
        for pane in self.around(piece):
            question = self._question(pane, 0, letters)
            if self._is_dead(question._replace(piece=self._moved(pane, piece), letter=letter, earlier=earlier)):
                return True
        return False

    def _question(self, pane: Pane, filled: int, letters: str) -> Question:
        cells, outside = self._moved(pane, self.wells & ~filled), self._moved(pane, ~self.wells)
        return Question(pane.space, cells, outside, pane.leaks, letters)

    def _is_dead(self, question: Question) -> bool:
        if question not in self.answers:
            self.budget.check()
            self.answers[question] = question.window().refute(question.letters)
        return self.answers[question] is not None

    def _moved(self, pane: Pane, cells: int) -> int:
        """Those of `cells` that are in the pane, in the frame of its window."""
        return self.board.moved(cells & pane.cells, pane.space, PAD - pane.left, CUT - pane.low)
