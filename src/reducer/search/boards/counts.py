"""Bounds that come from counting cells.

Rows keep their identity as they shift, and a piece never leaves its columns, so all of them hold across clears.
"""

import bisect
import itertools
from typing import NamedTuple

from reducer.budget import Budget
from reducer.search.moves import Frame, bits
from reducer.tetris import Game


class Rows(NamedTuple):
    """The cheapest rows to clear. `cost` is the sum of their deficits.

    If other rows `tie` with the dearest of them, `cells` holds those rows too.
    """

    cost: int
    cells: int
    tie: bool


def cheapest_rows(frame: Frame, board: int, count: int) -> Rows:
    """The `count` rows with the smallest deficits. No play clears that many rows with fewer cells.

    Fresh rows arrive without end, but they never tie: no filled cell lies above an empty row, so a play that clears
    every row that it touches uses the lowest ones.
    """
    lowest = frame.rows(0, count)
    if board & lowest == board:
        return Rows(count * frame.width - board.bit_count(), lowest, False)
    planes = _deficits(frame, board)
    chosen, open_rows, left, dearest = 0, (1 << frame.height) - 1, count, 0
    for plane in reversed(planes):  # a radix selection, on all rows at once
        dearer = open_rows & plane
        cheaper = open_rows ^ dearer
        if cheaper.bit_count() >= left:
            open_rows, dearest = cheaper, 2 * dearest
        else:
            chosen, left = chosen | cheaper, left - cheaper.bit_count()
            open_rows, dearest = dearer, 2 * dearest + 1
    cost = left * dearest + sum((chosen & plane).bit_count() << digit for digit, plane in enumerate(planes))
    return Rows(cost, rightwards(frame, chosen | open_rows), open_rows.bit_count() > left)


def useful_queue(game: Game) -> str:
    """The queue, up to the last piece that can decide the game."""
    if game.objective == "pieces":
        return game.pieces[: game.k]
    return game.pieces[: game.pieces.rfind("I") + 1] if game.objective == "tetrises" else game.pieces


def most_points(game: Game) -> int:
    """A score that no play can pass, as the queue has too few cells for more."""
    if game.objective == "pieces":
        return len(game.pieces)
    cells = 4 * len(useful_queue(game))
    costs = [0, *itertools.accumulate(sorted(game.width - row.bit_count() for row in game.board))]
    rows = bisect.bisect_right(costs, cells) - 1
    rows += (cells - costs[rows]) // game.width
    return rows if game.objective != "tetrises" else min(rows // 4, game.pieces.count("I"))


def _deficits(frame: Frame, board: int) -> list[int]:
    """One column for each binary digit of the rows' deficits, found by adding the right half to the left in turn."""
    planes, columns = [frame.everything ^ board], frame.width
    while columns > 1:
        columns = (columns + 1) // 2
        shift, carry = columns * frame.stride, 0
        half = (1 << shift) - 1
        for digit, plane in enumerate(planes):
            left, right = plane & half, plane >> shift
            either = left ^ right
            planes[digit], carry = either ^ carry, left & right | either & carry
        if carry:
            planes.append(carry)
    return planes


def rightwards(frame: Frame, cells: int) -> int:
    """`cells`, and every cell to the right of one."""
    shift, size = frame.stride, frame.size
    while shift < size:
        cells |= cells << shift
        shift *= 2
    return cells & frame.everything


def leftwards(frame: Frame, cells: int) -> int:
    """`cells`, and every cell to the left of one."""
    shift, size = frame.stride, frame.size
    while shift < size:
        cells |= cells >> shift
        shift *= 2
    return cells


class Supply(NamedTuple):
    """The pieces still to come: how many in all, and how many of the kinds that change the balance of columns."""

    pieces: int
    j_or_l: int
    t: int
    i: int


class Supplies:
    """The supply at each place in a queue."""

    def __init__(self, queue: str) -> None:
        self._pieces = len(queue)
        self._j_or_l, self._t, self._i = (
            list(itertools.accumulate(map(kind.count, reversed(queue)), initial=0)) for kind in ("JL", "T", "I")
        )

    def __getitem__(self, index: int) -> Supply:
        left = self._pieces - index
        return Supply(left, self._j_or_l[left], self._t[left], self._i[left])


def can_balance(excess: int, supply: Supply) -> bool:
    """Can the whole supply put `excess` more cells in even columns than in odd ones?

    O, S and Z always add 0, J and L add 2 or -2, T adds 0, 2 or -2, and I adds 0, 4 or -4.
    """
    half = abs(excess) // 2
    return half <= supply.j_or_l + supply.t + 2 * supply.i and (supply.t > 0 or half % 2 == supply.j_or_l % 2)


def splits_evenly(frame: Frame, gaps: int, budget: Budget) -> bool:
    """Is the number of `gaps` left of every wall a multiple of 4?

    A wall lies between two columns in which no two gaps are side by side. A piece that crossed it would fill two such.
    """
    floor = frame.top_row << frame.height  # a carry out of a column stops here
    joined = (gaps & gaps >> frame.stride) + frame.everything
    walls = gaps + frame.everything & floor & ~joined
    for last in bits(walls):
        budget.check()
        if (gaps >> last).bit_count() % 4:
            return False
    return True
