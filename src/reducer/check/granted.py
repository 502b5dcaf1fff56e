"""Granted moves: left, right, down, and a turn by any kick that fits, with no forced fall. Under hard-drop, only down.

They include every exact move, and an emptier board never allows fewer of them. They are made for all the positions of
a piece at once. Whoever uses them must first refuse rules that `can_jump`.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from reducer.check.board import Board, Cells, CellSet, is_subset
from reducer.system.budget import Budget
from reducer.tetris.rules import RuleSet


def can_jump(rules: RuleSet) -> bool:
    """Whether some turn leaves a piece neither overlapping its old cells nor sharing an edge with one."""
    return rules.movement != "drop" and any(
        all(abs(x + dx - u) + abs(y + dy - v) > 1 for x, y in piece.shapes[end] for u, v in piece.shapes[start])
        for piece in rules.pieces.values()
        for (start, end), kicks in piece.kicks.items()
        for dx, dy in kicks
    )


def fitting(board: Board, rules: RuleSet, letter: str) -> "Positions":
    """Every position in which the piece lies on empty cells."""
    shapes = tuple(map(_from_first, rules.pieces[letter].shapes))
    fits = tuple([_within(board, shape, board.empty) for shape in shapes])
    return Positions(board, rules, letter, shapes, fits, fits)


class Positions(NamedTuple):
    """Some positions of one piece on one board. A position is known by its orientation and its first cell.

    That is the lowest of its leftmost cells. For each orientation, `shapes` has the cells as counted from the first,
    `fits` the first cells of all the positions that fit, and `firsts` those of these positions.
    """

    board: Board
    rules: RuleSet
    letter: str
    shapes: tuple[Cells, ...]
    fits: tuple[CellSet, ...]
    firsts: tuple[CellSet, ...]

    def __bool__(self) -> bool:
        return any(self.firsts)

    def inside(self, cells: CellSet) -> "Positions":
        """Those with all four cells among `cells`."""
        return self._where(lambda shape: _within(self.board, shape, cells))

    def touching(self, cells: CellSet) -> "Positions":
        """Those with some cell among `cells`."""
        return self._where(lambda shape: _union(self.board.shifted(cells, -x, -y) for x, y in shape))

    def starting_in(self, cells: CellSet) -> "Positions":
        """Those whose first cell is among `cells`."""
        return self._where(lambda _: cells)

    def resting(self) -> "Positions":
        """Those that do not fit one row lower."""
        floating = (self.board.shifted(fits, 0, 1) for fits in self.fits)
        return self._with(firsts & ~above for firsts, above in zip(self.firsts, floating, strict=True))

    def entering(self) -> "Positions":
        """Those in the top row that the piece may start from. A drop starts anywhere, if the centre has room."""
        board, rules = self.board, self.rules
        at_top = self.touching(board.band(board.height - 1, board.height))
        x = board.width // 2 - 1 + min(rules.pieces[self.letter].shapes[0])[0]
        column = board.column(x, board.height - 4, board.height) if 0 <= x < board.width else 0
        at_centre = self._with([at_top.firsts[0] & column, *[0] * (len(self.shapes) - 1)])
        return at_top if rules.entry == "anywhere" or (rules.movement == "drop" and at_centre) else at_centre

    def moved(self, budget: Budget) -> "Positions":
        """These, and all that granted moves lead to from them."""
        board, piece, reached = self.board, self.rules.pieces[self.letter], list(self.firsts)
        free, corners = self.rules.movement != "drop", [min(shape) for shape in piece.shapes]
        done = [0] * len(reached)
        while todo := [start for start in range(len(reached)) if reached[start] != done[start]]:
            budget.check()
            start = todo[0]
            done[start] = reached[start]
            for step in ((-1, 0), (1, 0), (0, -1)) if free else ((0, -1),):
                reached[start] = board.slid(reached[start], self.fits[start], *step)
            if free and reached[start] == done[start]:  # it turns once it can slide no further
                for end, (x, y) in enumerate(corners):
                    u, v = x - corners[start][0], y - corners[start][1]
                    for dx, dy in piece.kicks.get((start, end), ()):
                        reached[end] |= board.shifted(done[start], u + dx, v + dy) & self.fits[end]
        return self._with(reached)

    def covered(self) -> CellSet:
        """The cells that some of them have."""
        pairs = zip(self.shapes, self.firsts, strict=True)
        return _union(self.board.shifted(firsts, x, y) for shape, firsts in pairs for x, y in shape)

    def pieces(self) -> set[CellSet]:
        """The four cells of each."""
        pairs = zip(self.shapes, self.firsts, strict=True)
        return {piece for shape, firsts in pairs if firsts for piece in self.board.copies(shape, firsts)}

    def lowest_rows(self) -> set[int]:
        """The y of the lowest cell of each."""
        depths = [min([y for _, y in shape]) for shape in self.shapes]
        pairs = zip(depths, self.firsts, strict=True)
        return {y + depth for depth, firsts in pairs for _, y in self.board.cells(firsts)}

    def can_cover(self, cells: CellSet) -> bool:
        """Whether one of them has all of `cells`, of which there is at least one."""
        return cells.bit_count() <= 4 and any(is_subset(cells, piece) for piece in self.touching(cells).pieces())

    def _where(self, allowed: Callable[[Cells], CellSet]) -> "Positions":
        pairs = zip(self.shapes, self.firsts, strict=True)
        return self._with([firsts and firsts & allowed(shape) for shape, firsts in pairs])

    def _with(self, firsts: Iterable[CellSet]) -> "Positions":
        return Positions(self.board, self.rules, self.letter, self.shapes, self.fits, tuple(firsts))


@lru_cache(maxsize=256)
def _from_first(shape: Cells) -> Cells:
    u, v = min(shape)
    return tuple([(x - u, y - v) for x, y in sorted(shape)])


def _within(board: Board, shape: Cells, cells: CellSet) -> CellSet:
    """The first cells from which the shape lies wholly among `cells`."""
    found = cells
    for x, y in shape[1:]:
        found &= board.shifted(cells, -x, -y)
    return found


def _union(sets: Iterable[CellSet]) -> CellSet:
    found = 0
    for cells in sets:
        found |= cells
    return found
