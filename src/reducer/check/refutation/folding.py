"""The states of a well, with its repeats folded away.

A folded state stands for itself with any number of units more, put in under its top. The top begins with more units
than the lookahead has rows. So whatever rows the lookahead tries in a longer state, it tries in this one too, and
both have the same placements near the floor. Those stay under the top. A placement far from the floor is refused.
"""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

from reducer.check.board import Board, CellSet
from reducer.check.refutation.lookahead import Lookahead, Offer
from reducer.check.refutation.placements import WellSlice
from reducer.check.refutation.wells import DrawnWell
from reducer.check.ruling import Rejected


class WellState(NamedTuple):
    """The `rows` of a well from its lowest open one up. So many lie `below` the top that it started with.

    It is folded if it has a `unit`.
    """

    rows: WellSlice
    below: int = 0
    unit: Board | None = None

    def area(self) -> int:
        """The empty cells that it shows. A real state that it stands for has at least these."""
        return self.rows.board.empty.bit_count()


def folded(well: DrawnWell, ahead: Lookahead) -> WellState:
    """The empty well. Raises Rejected."""
    if not well.unit or not well.repeats:
        return WellState(WellSlice.drawn(well.rows()))
    top, unit, floor = well.top.split(), well.unit.split(), well.floor.split()
    if "o" in well.unit or not all("." in row for row in unit):
        raise Rejected("the repeat: a unit has a mouth or a closed row")
    shown = unit * (ceil(ahead.height / len(unit)) + 1)
    if top[-len(shown) :] != shown:
        raise Rejected("the repeat: the top has too few units to stand for any number")
    if len(floor) < ahead.radius + 4:
        raise Rejected("the repeat: a piece near the floor could reach the top")
    return WellState(WellSlice.drawn(top + floor), len(floor), Board.drawn(unit))


def moves(state: WellState, word: str, others: Offer, ahead: Lookahead) -> Iterator[tuple[int, CellSet, WellState]]:
    """Each placement that survives, with every state that it may lead to. Raises Rejected."""
    for y, piece in ahead.survivors(state.rows, word, others):
        if state.unit and y > ahead.radius:
            raise Rejected(f"the repeat: the first piece of {word} may stay far up a well")
        rows = state.rows.filled(piece, y)
        passable = rows.passable()
        closed = passable.bottom(passable.empty)
        rows, below = rows.cut(closed, passable.top(passable.empty)), state.below - closed
        while state.unit and below < ahead.radius + 4:
            yield y, piece, WellState(rows, below)  # if no more units are hidden
            rows, below = with_unit(rows, below, state.unit), below + state.unit.height
        yield y, piece, WellState(rows, below, state.unit)


def with_unit(rows: WellSlice, y: int, unit: Board) -> WellSlice:
    """With the unit put in under row y."""
    board = rows.board
    cells = board.spliced(board.empty, y, y, unit.height) | board.shifted(unit.empty, 0, y)
    outside = board.spliced(rows.outside, y, y, unit.height)
    return WellSlice(Board(board.width, board.height + unit.height, cells), outside, rows.leaks)
