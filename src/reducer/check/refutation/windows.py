"""Check that a window is dead: no winning play fixes its piece in a well that shows these rows.

A well ends exactly full, so later pieces of the prefix cover the window's empty cells. The check grants them any
supply of the prefix's types, granted moves, no need of support, and empty space beyond both cuts.
"""

from collections.abc import Callable, Set
from functools import cache
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from reducer.check.board import Board, Cells, CellSet, marked
from reducer.check.granted import Positions, fitting
from reducer.check.refutation.memory import Remembered
from reducer.check.ruling import Rejected
from reducer.formats.refutation import MAX_PICTURE
from reducer.system.budget import Budget
from reducer.tetris import Cell
from reducer.tetris.rules import RuleSet

CUT = 4
"""Empty rows beyond each cut. A piece that is one move away from the window has no cell further out."""

Placed = tuple[str, CellSet]
"""A piece in its place."""

_SHOWN_DEAD = Remembered[bool](32 * 2**20)


class Split(Struct, frozen=True):
    """Some piece must cover `cell`. Each case gives such a piece, and goes on with another cell."""

    cell: Cell
    cases: "tuple[tuple[Cells, Split], ...]"


class DeadWindow(Struct, frozen=True, tag="window"):
    """The piece "*" cannot get to its place or, given a `split`, leaves a cell that no piece can cover.

    The `picture` has rows, top first, each ended by a space. "." is a cell of the well, "o" one outside it, "#" a wall.
    """

    letter: Annotated[str, Meta(pattern=r"\A[IJLOSTZ]\Z")]
    picture: Annotated[str, Meta(max_length=MAX_PICTURE, pattern=r"\A[.#o*][.#o* ]* \Z")]
    leaks: bool
    split: Split | None


def check_window(dead: DeadWindow, rules: RuleSet, letters: Set[str], budget: Budget) -> None:
    """`letters` are the types that may cover it. Raises Rejected."""
    key = (text := msgspec.json.encode(dead)), rules, frozenset(letters)
    if not _SHOWN_DEAD.take(key):
        window = _WindowBoard(dead, rules, budget)
        if dead.split is not None:
            window.check_cases(
                letters, window.piece, [], dead.split, lambda later: window.has_order(later, window.piece)
            )
        elif window.reaches((dead.letter, window.piece), 0):
            raise Rejected(f"the window is not shown dead: its {dead.letter} can get to its place")
    _SHOWN_DEAD.keep(key, True, len(text) + 1000)


def check_late_window(dead: DeadWindow, rules: RuleSet, letters: Set[str], earlier: Set[str], budget: Budget) -> None:
    """Check that no cover of the window includes the piece "*", if it comes after all those of the types `earlier`."""
    if dead.split is None:
        raise Rejected("the window is not shown dead: it has no cases")
    window = _WindowBoard(dead, rules, budget)
    late = dead.letter, window.piece

    def possible(pieces: list[Placed]) -> bool:
        in_the_way = sum(cells for letter, cells in pieces[1:] if letter in earlier)
        return window.reaches(late, in_the_way) and window.has_order(pieces, 0)

    window.check_cases(letters, window.piece, [late], dead.split, possible)


class _WindowBoard:
    """The rows of a picture on a board of their own, with CUT empty rows below and above. Its `piece` is left out."""

    def __init__(self, dead: DeadWindow, rules: RuleSet, budget: Budget) -> None:
        rows = dead.picture.split()
        if len(set(map(len, rows))) > 1:
            raise Rejected("the rows of a picture differ in length")
        rows = ["o" * len(rows[0])] * CUT + rows + ["o" * len(rows[0])] * CUT
        self.board = board = Board.drawn(rows, ".o*")
        self.piece, self.cells, self._below = marked(rows, "*"), marked(rows, "."), board.band(0, CUT)
        self._doors = marked(rows, "o") & ~(0 if dead.leaks else self._below)
        in_well = board.empty & ~(marked(rows, "o") & board.band(CUT, board.height - CUT))
        self._rules, self._budget, self._reached = rules, budget, cache(self._find_reached)
        self._in_well = cache(lambda letter: fitting(board, rules, letter).inside(in_well))

    def check_cases(
        self,
        letters: Set[str],
        taken: CellSet,
        placed: list[Placed],
        split: Split,
        possible: Callable[[list[Placed]], bool],
    ) -> None:
        """Each piece that covers a split's cell must have a case, or not be `possible` with those `placed` before."""
        todo, to_cover = [(taken, placed, split)], set(self.board.cells(self.cells))
        while todo:
            self._budget.check()
            taken, placed, split = todo.pop()
            if split.cell not in to_cover or self.board.at([split.cell]) & taken:
                raise Rejected(f"the window is not shown dead: it splits on {split.cell}, which needs no cover")
            cases = dict(split.cases)
            for letter, piece in self.covers(letters, split.cell, taken):
                if (cells := self.board.cells(piece)) in cases:
                    todo.append((taken | piece, [*placed, (letter, piece)], cases[cells]))
                elif possible([*placed, (letter, piece)]):
                    raise Rejected(f"the window is not shown dead: it has no case for {letter} at {list(cells)}")

    def covers(self, letters: Set[str], cell: Cell, taken: CellSet) -> list[Placed]:
        """Every way for a piece that lies in the well, or beyond a cut, to cover `cell` and none of `taken`."""
        found = {letter: self._in_well(letter).touching(self.board.at([cell])).pieces() for letter in letters}
        return sorted((letter, piece) for letter in letters for piece in found[letter] if not piece & taken)

    def has_order(self, pieces: list[Placed], filled: CellSet) -> bool:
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

    def _find_reached(self, letter: str, taken: CellSet) -> Positions:
        """A piece starts with a cell on a door. If it gets a cell below the window, it may come back up anywhere."""
        positions = fitting(self.board.filled(taken), self._rules, letter)
        reached = positions.touching(self._doors).moved(self._budget)
        return (
            positions.touching(self._doors | self._below).moved(self._budget)
            if reached.touching(self._below)
            else reached
        )
