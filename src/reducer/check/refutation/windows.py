"""Check that a window is dead: no winning play fixes its piece in a well that shows these rows.

A well ends exactly full, so later pieces of the prefix cover the window's empty cells. The check grants them any
supply of the prefix's types, granted moves, no need of support, and empty space beyond both cuts.
"""

from collections.abc import Callable, Set
from functools import cache
from typing import Annotated

from msgspec import Meta, Struct

from reducer.check.moves import Board, Cells, Mover
from reducer.check.refutation.granted import covering, filled, origins
from reducer.check.refutation.lines import Rejected
from reducer.check.refutation.pictures import Picture, marked
from reducer.system.budget import Budget
from reducer.tetris import Cell
from reducer.tetris.rules import RuleSet

CUT = 4
"""Empty rows beyond each cut. A piece that is one move away from the window has no cell further out."""

Cover = tuple[str, Cells]
"""A piece in its place."""


class Split(Struct, frozen=True):
    """Some piece must cover `cell`. Each case gives such a piece, and goes on with another cell."""

    cell: Cell
    cases: "tuple[tuple[Cells, Split], ...]"


class DeadWindow(Struct, frozen=True, tag="window"):
    """The piece "*" cannot get to its place or, given a `split`, leaves a cell that no piece can cover."""

    letter: Annotated[str, Meta(pattern=r"\A[IJLOSTZ]\Z")]
    picture: Picture
    leaks: bool
    split: Split | None


def check_window(dead: DeadWindow, rules: RuleSet, letters: Set[str], budget: Budget) -> None:
    """Raises Rejected."""
    if dead.split is None:
        piece = tuple(sorted(marked(dead.picture, "*", 0, CUT)))
        if _Window(dead, "#", rules, budget).reaches((dead.letter, piece), frozenset()):
            raise Rejected(f"the window is not shown dead: its {dead.letter} can get to its place")
        return
    window = _Window(dead, "#*", rules, budget)
    _check_cases(window, letters, (), dead.split, window.has_order, budget)


def check_late_window(dead: DeadWindow, rules: RuleSet, letters: Set[str], earlier: Set[str], budget: Budget) -> None:
    """Check that no cover of the window includes the piece "*", if it comes after all those of the types `earlier`."""
    if dead.split is None:
        raise Rejected("the window is not shown dead: it has no cases")
    window, piece = _Window(dead, "#", rules, budget), (dead.letter, tuple(sorted(marked(dead.picture, "*", 0, CUT))))

    def possible(pieces: list[Cover]) -> bool:
        in_the_way = frozenset(cell for letter, cells in pieces[1:] if letter in earlier for cell in cells)
        return window.reaches(piece, in_the_way) and window.has_order(pieces)

    _check_cases(window, letters, (piece,), dead.split, possible, budget)


def _check_cases(
    window: "_Window",
    letters: Set[str],
    placed: tuple[Cover, ...],
    split: Split,
    possible: Callable[[list[Cover]], bool],
    budget: Budget,
) -> None:
    todo = [(placed, split)]
    while todo:
        budget.check()
        placed, split = todo.pop()
        taken, cases = {cell for _, cells in placed for cell in cells}, dict(split.cases)
        if split.cell not in window.empty or split.cell in taken:
            raise Rejected(f"the window is not shown dead: it splits on {split.cell}, which needs no cover")
        for cover in window.covers(letters, split.cell, taken):
            if cover[1] in cases:
                todo.append(((*placed, cover), cases[cover[1]]))
            elif possible([*placed, cover]):
                raise Rejected(f"the window is not shown dead: it has no case for {cover[0]} at {list(cover[1])}")


class _Window:
    """The rows of a picture on a board of their own, with CUT empty rows below and above."""

    def __init__(self, dead: DeadWindow, walls: str, rules: RuleSet, budget: Budget) -> None:
        width, top = dead.picture.index(" "), CUT + dead.picture.count(" ")
        above = {(x, top + y) for x in range(width) for y in range(CUT)}
        self.empty = marked(dead.picture, ".", 0, CUT)
        self._below = {(x, y) for x in range(width) for y in range(CUT)}
        self._outside = marked(dead.picture, "o", 0, CUT)
        self._doors = self._outside | above | (self._below if dead.leaks else set())
        self._board = filled(Board((0,) * width, top + CUT), marked(dead.picture, walls, 0, CUT))
        self._rules, self._budget = rules, budget
        self.reaches, self._sinks = cache(self._reaches), cache(self._gets_below)

    def covers(self, letters: Set[str], cell: Cell, taken: Set[Cell]) -> list[Cover]:
        """Every way for a piece that lies in the well to cover `cell` and none of `taken`."""
        movers = {letter: Mover(filled(self._board, taken), self._rules, letter) for letter in letters}
        found = {(letter, mover.cells(at)) for letter, mover in movers.items() for at in covering(mover, [cell])}
        return sorted(cover for cover in found if self._outside.isdisjoint(cover[1]))

    def has_order(self, pieces: list[Cover]) -> bool:
        """Whether the pieces can all get to their places, one after another.

        Lifting a piece out never hinders another, so lifting whichever could have come last is as good as any choice.
        """
        while pieces:
            taken = frozenset(cell for _, cells in pieces for cell in cells)
            last = next((piece for piece in reversed(pieces) if self.reaches(piece, taken.difference(piece[1]))), None)
            if last is None:
                return False
            pieces.remove(last)
        return True

    def _reaches(self, piece: Cover, taken: frozenset[Cell]) -> bool:
        """A piece starts with a cell on a door. If it gets a cell below the window, it may come back up anywhere."""
        letter, cells = piece
        mover = Mover(filled(self._board, taken), self._rules, letter)
        ends = [position for position in covering(mover, cells[:1]) if mover.cells(position) == cells]
        self._budget.check()
        from_below = False
        for passed in map(mover.cells, origins(mover, ends)):
            if not self._doors.isdisjoint(passed):
                return True
            from_below = from_below or not self._below.isdisjoint(passed)
        return from_below and self._sinks(letter, taken)

    def _gets_below(self, letter: str, taken: frozenset[Cell]) -> bool:
        mover = Mover(filled(self._board, taken), self._rules, letter)
        return any(not self._doors.isdisjoint(mover.cells(at)) for at in origins(mover, covering(mover, self._below)))
