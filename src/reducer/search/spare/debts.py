"""Debts: how the holes of a play might yet be paid for.

A hole lies in a row that is given up, or in a **patch**: the place of a piece that is left over until the rows between
its cells have cleared. So the rows of a patch need not be neighbours, but its columns are those of the piece.
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

from reducer.board.counts import cheapest_rows
from reducer.search.spare.lanes import Surface
from reducer.tetris import Cell, Game

Patch = tuple[Cell, ...]
"""Some cells with the rows between them taken out, so that the lowest is in row 0 and no row is skipped."""


class Debt(NamedTuple):
    """Each row given up with the number of its holes, the patch, and the `levels` at which its rows really are."""

    rows: tuple[tuple[int, int], ...] = ()
    patch: Patch = ()
    levels: tuple[int, ...] = ()

    def above(self, floor: int) -> tuple[object, Patch]:
        """What still matters once no hole can be made below the row `floor`."""
        return self.rows and tuple([(max(y, floor - 1), holes) for y, holes in self.rows]), self.patch


class Credit:
    """The debts that a game allows: `rows` rows given up, and one patch for any of the `leftovers`."""

    def __init__(self, game: Game, rows: int, leftovers: str) -> None:
        self._pieces, self._rows, self._leftovers = game.rule_set.pieces, rows, leftovers
        cleared = range(len(game.board) - rows, len(game.board) + 1)
        self._room = [4 * len(game.pieces) - cheapest_rows(game, count).cells for count in cleared]
        self._grown = cache(self._grow)

    def pay(self, debt: Debt, holes: tuple[Cell, ...], left: int) -> list[Debt]:
        """Every way to add `holes`, whose columns are counted from `left`."""
        debts = [debt]
        for x, y in holes:
            if not (debts := [after for before in debts for after in self._with_hole(before, x + left, y)]):
                break
        return debts

    def is_spent(self, debt: Debt, floor: int) -> bool:
        """Whether no hole in the row `floor` or above can be paid for."""
        rows_left = len(debt.rows) < self._rows or (debt.rows and debt.rows[-1][0] >= floor)
        return not rows_left and (not self._leftovers or len(debt.patch) == 4)

    def _with_hole(self, debt: Debt, x: int, y: int) -> list[Debt]:
        (given_up, patch, levels), rows, found = debt, dict(debt.rows), []
        if y in rows or len(rows) < self._rows:
            found.append(Debt(tuple(sorted({**rows, y: rows.get(y, 0) + 1}.items())), patch, levels))
        if self._leftovers and y not in rows:
            rank, known = bisect_left(levels, y), y in levels
            if grown := self._grown(patch, x, rank, known):
                found.append(Debt(given_up, grown, levels if known else (*levels[:rank], y, *levels[rank:])))
        return found

    def _grow(self, patch: Patch, x: int, rank: int, known: bool) -> Patch:
        """The patch with one more cell, in its row `rank` or in a new row under that. Empty if no leftover fits."""
        grown = tuple(sorted([(x, rank), *((u, v + (v >= rank and not known)) for u, v in patch)]))
        return grown if self.mends(grown, self._leftovers) else ()

    def mends(self, patch: Patch, letters: str) -> bool:
        """Whether one of `letters` could cover the patch."""
        return not patch or any(
            all((x - patch[0][0] + left, ys[y]) in shape for x, y in patch)
            for letter in letters
            for shape in self._pieces[letter].shapes
            for ys in combinations(sorted({y for _, y in shape}), len({y for _, y in patch}))
            for left, _ in shape
        )

    def room(self, debt: Debt, surfaces: Sequence[Surface]) -> int:
        """How many cells may lie above the rim. Each cell of the stack that stays empty pushes one out."""
        room = self._room[len(debt.rows)]
        for y, holes in debt.rows:
            room += holes
            for surface in surfaces:
                room += surface.empty_in(y)
        return room
