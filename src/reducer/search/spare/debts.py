"""Debts: how the holes of a play might yet be paid for.

A hole lies in a row that is given up, or in a **patch**: the place of a piece that is left over until the rows between
its cells have cleared. So the rows of a patch need not be neighbours, but its columns are those of the piece.
"""

from bisect import bisect_left
from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

from reducer.tetris import Cell, Game

Pattern = tuple[Cell, ...]
"""Some cells with the rows between them taken out, so that the lowest is in row 0 and no row is skipped."""


class Debt(NamedTuple):
    """Each row given up with the number of its holes, the patch, and the `levels` at which its rows really are."""

    rows: tuple[tuple[int, int], ...] = ()
    patch: Pattern = ()
    levels: tuple[int, ...] = ()


class Ledger:
    """The debts that a game allows: `rows` rows given up, and one patch for any of the `leftovers`."""

    def __init__(self, game: Game, rows: int, leftovers: str) -> None:
        self._pieces, self._rows, self._leftovers = game.rule_set.pieces, rows, leftovers
        self._lacks = [game.width - row.bit_count() for row in game.board]
        self._surplus = 4 * len(game.pieces) - sum(self._lacks)
        self._dearest = sorted(self._lacks, reverse=True)[:rows]
        self._grown, self._terms = cache(self._grow), lru_cache(1 << 16)(self._find_terms)

    def pay(self, debt: Debt, holes: tuple[Cell, ...], left: int) -> list[Debt]:
        """Every way to add `holes`, whose columns are counted from `left`."""
        debts = [debt]
        for x, y in holes:
            if not (debts := [after for before in debts for after in self._with_hole(before, x + left, y)]):
                break
        return debts

    def _with_hole(self, debt: Debt, x: int, y: int) -> list[Debt]:
        (given_up, patch, levels), rows, found = debt, dict(debt.rows), []
        if y in rows or len(rows) < self._rows:
            found.append(Debt(tuple(sorted({**rows, y: rows.get(y, 0) + 1}.items())), patch, levels))
        if self._leftovers and y not in rows:
            rank, known = bisect_left(levels, y), y in levels
            if grown := self._grown(patch, x, rank, known):
                found.append(Debt(given_up, grown, levels if known else (*levels[:rank], y, *levels[rank:])))
        return found

    def _grow(self, patch: Pattern, x: int, rank: int, known: bool) -> Pattern:
        """The patch with one more cell, in its row `rank` or in a new row under that. Empty if no leftover fits."""
        grown = tuple(sorted([(x, rank), *((u, v + (v >= rank and not known)) for u, v in patch)]))
        return grown if self.mends(grown, self._leftovers) else ()

    def mends(self, patch: Pattern, letters: str) -> bool:
        """Whether one of `letters` could cover the patch."""
        return not patch or any(
            all((x - patch[0][0] + left, ys[y]) in shape for x, y in patch)
            for letter in letters
            for shape in self._pieces[letter].shapes
            for ys in combinations(sorted({y for _, y in shape}), len({y for _, y in patch}))
            for left, _ in shape
        )

    def terms(self, debt: Debt, floor: int) -> tuple[object, int]:
        """Which given-up rows still matter once all below `floor` are done, and how many cells may lie above the rim.

        Each hole that stays pushes one cell out. A row that is not done may yet get holes in all its cells.
        """
        return self._terms(debt.rows, floor if debt.rows else 0)

    def _find_terms(self, given_up: tuple[tuple[int, int], ...], floor: int) -> tuple[object, int]:
        rows = tuple((y if y >= floor else -1, holes) for y, holes in given_up)
        pushed = sum(holes if y < 0 else self._lacks[y] for y, holes in rows)
        return rows, self._surplus + pushed + sum(self._dearest[: self._rows - len(rows)])
