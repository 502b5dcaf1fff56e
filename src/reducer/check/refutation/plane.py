"""Sets of cells of a whole board, each as one integer, and where granted moves can bring a piece."""

from collections.abc import Sequence

from reducer.check.moves import Board, Mover
from reducer.check.refutation.placements import each
from reducer.system.budget import Budget
from reducer.tetris import Cell, Game

MARGIN = 8
"""Rows and columns around the board that are never empty, so that no shift runs from one column into the next."""

Reached = list[tuple[list[Cell], int]]
"""For each orientation: the piece's cells, counted from its first, and the set of places where that first can be."""


class Plane:
    """The columns follow one another, each from the floor up."""

    def __init__(self, game: Game, board: Board | None = None) -> None:
        self._game, self._board = game, board or Board.of(game)
        self._column = game.height + 2 * MARGIN
        self.empty = self.columns([~column & (1 << game.height) - 1 for column in self._board.columns])

    def columns(self, columns: Sequence[int], x: int = 0, y: int = 0) -> int:
        """The cells of `columns`, whose bit 0 is in row `y` and the first of which is column `x`."""
        if len(columns) == 1:
            return columns[0] << (x + MARGIN) * self._column + y + MARGIN
        half = len(columns) // 2
        return self.columns(columns[:half], x, y) | self.columns(columns[half:], x + half, y)

    def column(self, cells: int, x: int) -> int:
        return self.shifted(cells, -x - MARGIN, -MARGIN) & (1 << self._game.height) - 1

    def rows_of(self, cells: int) -> int:
        """Bit y is set if row y has one of `cells`."""
        count = 1
        while count < self._game.width:
            cells, count = cells | self.shifted(cells, -count, 0), 2 * count
        return self.column(cells, 0)

    def shifted(self, cells: int, dx: int, dy: int) -> int:
        by = dx * self._column + dy
        return cells << by if by >= 0 else cells >> -by

    def next_to(self, cells: int) -> int:
        """The empty cells that share an edge with one of `cells`."""
        left, right, below, above = (self.shifted(cells, *step) for step in ((-1, 0), (1, 0), (0, -1), (0, 1)))
        return (left | right | below | above) & self.empty

    def band(self, low: int, high: int) -> int:
        """The empty cells with low <= y < high."""
        return self.empty & self.columns([(1 << min(high, self._game.height)) - (1 << max(low, 0))] * self._game.width)

    def joined(self, seeds: int, cells: int) -> int:
        """`seeds`, with all of `cells` that are connected to them."""
        before = 0
        while seeds != before:
            before = seeds
            for step in ((0, -1), (0, 1), (-1, 0), (1, 0)):
                seeds = self._slide(seeds, cells, *step)
        return seeds

    def cell(self, index: int) -> Cell:
        x, y = divmod(index, self._column)
        return x - MARGIN, y - MARGIN

    def cells(self, cells: int) -> tuple[Cell, ...]:
        return tuple(sorted(map(self.cell, each(cells))))

    def reach(self, letter: str, budget: Budget, blocked: int = 0) -> Reached:
        """Where granted moves can bring the piece, if the cells `blocked` are filled too. No kick may jump a wall."""
        mover = Mover(self._board, self._game.rule_set, letter)
        firsts = [min(shape) for shape in mover.piece.shapes]
        shapes = [[(x - u, y - v) for x, y in shape] for shape, (u, v) in zip(mover.piece.shapes, firsts, strict=True)]
        fits = [self.within(shape, self.empty & ~blocked) for shape in shapes]
        reached, before = [0] * len(shapes), [-1]
        picks = mover.anywhere or (mover.movement == "drop" and mover.enter())
        for start in mover.starts() if picks else [(mover.width // 2 - 1, 0)]:
            if position := mover.at_top(*start):
                reached[position[2]] |= self.columns([1], *mover.cells(position)[0]) & fits[position[2]]
        free = mover.movement != "drop"
        while reached != before:
            before = list(reached)
            for o, fit in enumerate(fits):
                for step in ((0, -1), (-1, 0), (1, 0)) if free else ((0, -1),):
                    budget.check()
                    reached[o] = self._slide(reached[o], fit, *step)
            for (o, end), kicks in mover.piece.kicks.items() if free else ():
                u, v = firsts[end][0] - firsts[o][0], firsts[end][1] - firsts[o][1]
                for dx, dy in kicks:
                    reached[end] |= self.shifted(reached[o], u + dx, v + dy) & fits[end]
        return list(zip(shapes, reached, strict=True))

    def lies_within(self, reached: Reached, cells: int) -> bool:
        """Whether one of the positions has all its four cells among `cells`."""
        return any(positions & self.within(shape, cells) for shape, positions in reached)

    def covers(self, reached: Reached, cells: int) -> bool:
        """Whether one of the positions has all of `cells`, of which there is at least one, among its own."""
        for shape, positions in reached:
            for x, y in shape:
                place = self.shifted(cells & -cells, -x, -y) & positions
                if not cells & ~sum(self.shifted(place, *cell) for cell in shape):
                    return True
        return False

    def within(self, shape: list[Cell], cells: int) -> int:
        """The places from which the shape lies wholly among `cells`."""
        a, b, c, d = (self.shifted(cells, -x, -y) for x, y in shape)
        return a & b & c & d

    def _slide(self, positions: int, fit: int, dx: int, dy: int) -> int:
        """Any number of steps one way. `fit` comes to mean: the piece fits here, and at every step on the way here."""
        while fit:
            positions |= self.shifted(positions, dx, dy) & fit
            fit, dx, dy = fit & self.shifted(fit, dx, dy), 2 * dx, 2 * dy
        return positions
