"""The checker's one board. A set of cells is an integer, and all the arithmetic on such integers has its name here.

The cell (x, y) is bit y * stride + x. The stride is one more than the width, so a column of wall lies between each row
and the next: a connected shape that is shifted off one side of the board meets that wall, and not the other side.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from reducer.tetris import Cell, Game

Cells = tuple[Cell, ...]
"""Some cells, sorted. Mostly the four of a piece."""

CellSet = int
"""`&`, `|` and `& ~` are intersection, union and difference."""

Row = int
"""The cells of one row: bit x for column x."""


def first_bits(count: int) -> int:
    return (1 << count) - 1


def lowest_bit(bits: int) -> int:
    return bits & -bits


def each_bit(bits: int) -> Iterator[int]:
    """The number of each bit that is set, highest first."""
    while bits:
        yield (last := bits.bit_length() - 1)
        bits ^= 1 << last


def is_subset(some: CellSet, cells: CellSet) -> bool:
    return some & cells == some


def marked(rows: Sequence[str], marks: str) -> CellSet:
    """The cells that hold one of `marks`, in a drawing whose `rows` are equally long and come top first."""
    digits = {ord(mark): "01"[mark in marks] for mark in ".#o* "}
    return int(" ".join(reversed(rows)).translate(digits)[::-1] or "0", 2)


class Board(NamedTuple):
    width: int
    height: int
    empty: CellSet

    @classmethod
    def blank(cls, width: int, height: int) -> "Board":
        return cls(width, height, cls(width, height, 0).band(0, height))

    @classmethod
    def of(cls, game: Game) -> "Board":
        blank = cls.blank(game.width, game.height)
        return blank.filled(blank.pack(game.board))

    @classmethod
    def drawn(cls, rows: Sequence[str], empty: str = ".") -> "Board":
        """From `rows`, top first, in which the marks `empty` stand for empty cells."""
        return cls(len(rows[0]), len(rows), marked(rows, empty))

    # Sets of cells. None of these depends on which cells are empty.

    @property
    def stride(self) -> int:
        return self.width + 1

    def at(self, cells: Iterable[Cell]) -> CellSet:
        """`cells` must lie on the board."""
        return sum({1 << y * self.stride + x for x, y in cells})

    def cells(self, cells: CellSet) -> Cells:
        return tuple(sorted([(index % self.stride, index // self.stride) for index in each_bit(cells)]))

    def copies(self, shape: Cells, origins: CellSet) -> list[CellSet]:
        """The cells of `shape`, counted from each of `origins`. They must lie on the board."""
        offsets = [y * self.stride + x for x, y in shape]
        least = min(offsets)
        pattern = sum([1 << offset - least for offset in offsets])
        return [pattern << origin + least for origin in each_bit(origins)]

    def pack(self, rows: Sequence[Row]) -> CellSet:
        """From rows, lowest first. Neighbours are joined in pairs, so that a tall board takes few long steps."""
        size = self.stride
        while len(rows) > 1:
            rows, size = [low | high << size for low, high in zip_longest(rows[::2], rows[1::2], fillvalue=0)], 2 * size
        return sum(rows)

    def band(self, low: int, high: int, row: Row | None = None) -> CellSet:
        """All the cells with low <= y < high, or of each such row those in `row`."""
        low, high = max(low, 0), min(high, self.height)
        cells, count = first_bits(self.width) if row is None else row, 1
        while count < high - low:
            cells, count = cells | self.shifted(cells, 0, count), 2 * count
        return self.shifted(self.below(cells, max(high - low, 0)), 0, low)

    def column(self, x: int, low: int, high: int) -> CellSet:
        return self.band(low, high, 1 << x)

    def shifted(self, cells: CellSet, dx: int, dy: int) -> CellSet:
        by = dy * (self.width + 1) + dx
        return cells << by if by >= 0 else cells >> -by

    def below(self, cells: CellSet, y: int) -> CellSet:
        return cells & first_bits(y * self.stride)

    def cut(self, cells: CellSet, low: int, high: int) -> CellSet:
        """Those with low <= y < high, moved so that row `low` is row 0."""
        return self.below(self.shifted(cells, 0, -low), high - low)

    def spliced(self, cells: CellSet, low: int, high: int, count: int) -> CellSet:
        """With `count` rows that hold none of the cells, in place of the rows low <= y < high."""
        return self.below(cells, low) | self.shifted(self.shifted(cells, 0, -high), 0, low + count)

    def top(self, cells: CellSet) -> int:
        """The row above the highest of `cells`, and 0 if there is none."""
        return (cells.bit_length() + self.width) // self.stride

    def bottom(self, cells: CellSet) -> int:
        """The row of the lowest of `cells`, and 0 if there is none."""
        return max(self.top(lowest_bit(cells)) - 1, 0)

    def rows_without(self, cells: CellSet, low: int, high: int) -> list[int]:
        """Each y with low <= y < high whose row has none of `cells`."""
        band = self.band(0, high - low)
        pushed_left = self.slid(self.shifted(cells, 0, -low) & band, band, -1, 0)
        return [low + y for _, y in self.cells(self.column(0, 0, high - low) & ~pushed_left)]

    def slid(self, cells: CellSet, through: CellSet, dx: int, dy: int) -> CellSet:
        """`cells`, and where any number of steps (dx, dy) `through` other cells lead. Each round doubles the step."""
        while not is_subset(further := self.shifted(cells, dx, dy) & through, cells):
            cells, through, dx, dy = cells | further, through & self.shifted(through, dx, dy), 2 * dx, 2 * dy
        return cells

    def joined(self, seeds: CellSet, cells: CellSet) -> CellSet:
        """`seeds`, with all of `cells` that are connected to them."""
        before = 0
        while seeds != before:
            before = seeds
            for step in _STEPS:
                seeds = self.slid(seeds, cells, *step)
        return seeds

    # The board itself.

    def next_to(self, cells: CellSet) -> CellSet:
        """The empty cells that share an edge with one of `cells`, and are not among them."""
        left, right, below, above = (self.shifted(cells, *step) for step in _STEPS)
        return (left | right | below | above) & self.empty & ~cells

    def filled(self, cells: CellSet) -> "Board":
        """With `cells` filled too. No row clears."""
        return Board(self.width, self.height, self.empty & ~cells)

    def stack(self) -> int:
        """The number of rows from the floor to the highest filled cell."""
        return self.top(self.band(0, self.height) & ~self.empty)

    def rows(self) -> tuple[str, ...]:
        """The stack as a game has it: top first, in "#" and "."."""
        size = self.stack() * self.stride
        text = f"{self.empty & first_bits(size):0{size}b}".replace("0", "#").replace("1", ".")
        return tuple([text[end - 1 : end - self.stride : -1] for end in range(self.stride, size + 1, self.stride)])

    def fix(self, cells: Cells) -> tuple["Board", tuple[int, ...]]:
        """The board once `cells` are filled and the full rows have gone, and the y of each such row."""
        empty = self.empty & ~self.at(cells)
        cleared = tuple(sorted({y for _, y in cells if not self.cut(empty, y, y + 1)}))
        for y in reversed(cleared):
            empty = self.spliced(empty, y, y + 1, 0) | self.band(self.height - 1, self.height)
        return Board(self.width, self.height, empty), cleared


_STEPS = ((-1, 0), (1, 0), (0, -1), (0, 1))
