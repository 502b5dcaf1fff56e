"""Boards as rectangles, lines and words, which SVG, TikZ and matplotlib then spell in their own ways.

A cell is one unit wide, and y grows downwards.
"""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar

from reducer.draw import palette
from reducer.draw.moment import EMPTY, WALL, Moment

T = TypeVar("T")


class Corners(NamedTuple):
    """A rectangle by two of its corners, or a line by its ends."""

    left: int
    top: int
    right: int
    bottom: int


class Pen(NamedTuple):
    colour: str
    width: float
    dashed: bool = False


class Word(NamedTuple):
    x: float
    y: float
    text: str
    colour: str
    size: float
    anchor: Literal["start", "middle", "end"] = "middle"
    boxed: bool = False


class Arrow(NamedTuple):
    """It bends to one side, so that two that run opposite ways lie apart."""

    start: complex
    end: complex

    def aside(self, share: float) -> complex:
        """A point beside the straight line. A `share` of 0.5 gives the middle of the curve."""
        return (self.start + self.end) / 2 + share * 1j * BEND * (self.end - self.start)


BEND = 0.1
GRID = Pen(palette.GRID, 0.04)
SEAM = Pen(palette.INK, 0.04)
EDGE = Pen(palette.INK, 0.11)
LATEST = Pen(palette.INK, 0.24)
FRAME = Pen(palette.MUTED, 0.06)
LIMIT = Pen(palette.VERMILION, 0.14, dashed=True)
_PENS = (GRID, FRAME, SEAM, EDGE, LATEST, LIMIT)
_ROWS_PER_TICK = 10


@dataclass
class Linework:
    """What to draw, in this order: the grid, `areas` by colour, the other `lines` by pen, `arrows` and `words`.

    Only an automaton has arrows and boxed words, and `svg` draws neither.
    """

    width: int
    height: int
    areas: dict[str, list[Corners]] = field(default_factory=lambda: defaultdict(list))
    lines: dict[Pen, list[Corners]] = field(default_factory=lambda: {pen: [] for pen in _PENS})
    arrows: list[Arrow] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)

    def add_board(
        self,
        frame: Corners,
        grid: list[list[int]],
        colour_of: Callable[[int], str],
        between: Callable[[int, int], Pen],
        cut: tuple[bool, bool] = (False, False),
    ) -> None:
        """`grid` has what each cell holds, top row first. The frame is open below, or above, if it is `cut` there."""
        left, top, right, bottom = frame
        across = [Corners(left, y, right, y) for y in range(top, bottom + 1)]
        down = [Corners(x, top, x, bottom) for x in range(left, right + 1)]
        self.lines[GRID] += across[1:-1] + down[1:-1]
        self.lines[FRAME] += [across[0]] * (not cut[1]) + [across[-1]] * (not cut[0]) + [down[0], down[-1]]
        for y, row in enumerate(grid, top):
            for holds, start, end in _runs(row):
                if holds != EMPTY:
                    colour = palette.WALL if holds == WALL else colour_of(holds)
                    self.areas[colour].append(Corners(left + start, y, left + end, y + 1))
        for pen, y, start, end in _edges(grid, between):
            self.lines[pen].append(Corners(left + start, top + y, left + end, top + y))
        for pen, x, start, end in _edges(list(zip(*grid, strict=True)), between):
            self.lines[pen].append(Corners(left + x, top + start, left + x, top + end))


def _edges(lines: Sequence[Sequence[int]], between: Callable[[int, int], Pen]) -> Iterator[tuple[Pen, int, int, int]]:
    """Where a piece meets anything else in the next line."""
    outside = [EMPTY] * len(lines[0])
    for at, pair in enumerate(itertools.pairwise([outside, *lines, outside])):
        pens = [between(a, b) if a != b and max(a, b) > 0 else None for a, b in zip(*pair, strict=True)]
        yield from ((pen, at, start, end) for pen, start, end in _runs(pens) if pen)


def shapes(moment: Moment, rows: range, fold: int) -> Linework:
    """`rows` of the board, in strips of `fold` rows that stand side by side, with the lowest at the left."""

    def between(one: int, other: int) -> Pen:
        """A seam parts two pieces of one block, and an edge goes round a block or a piece that belongs to none."""
        if moment.piece in (one, other):
            return LATEST
        block = moment.mark(max(one, other)).block
        return SEAM if block and min(one, other) > 0 and block is moment.mark(min(one, other)).block else EDGE

    fold, gutter = min(fold, len(rows)), len(str(rows[-1])) // 2 + 2
    strips = [rows[start : start + fold] for start in range(0, len(rows), fold)]
    pitch, limit = gutter + moment.game.width, moment.game.limit
    found = Linework(pitch * len(strips) + 1, fold + 2)
    for index, strip in enumerate(strips):
        frame = Corners(index * pitch + gutter, 1 + fold - len(strip), (index + 1) * pitch, 1 + fold)
        grid, floor = [moment.row(y) for y in reversed(strip)], frame.top + strip.stop
        found.add_board(frame, grid, lambda piece: moment.mark(piece).colour, between)
        if limit is not None and limit in strip:
            found.lines[LIMIT].append(Corners(frame.left, floor - limit, frame.right, floor - limit))
        for y in strip:
            if y % _ROWS_PER_TICK == 0 or (y == strip.start and -y % _ROWS_PER_TICK > 1):
                found.words.append(Word(frame.left - 0.4, floor - y - 0.5, str(y), palette.MUTED, 0.8, "end"))
        found.words += _lettering(moment, frame, grid)
        if moment.cell and moment.cell[1] in strip:
            x, y = frame.left + moment.cell[0], floor - 1 - moment.cell[1]
            found.areas[palette.VERMILION].append(Corners(x, y, x + 1, y + 1))
            found.words.append(Word(x + 0.5, y + 0.5, "!", palette.WHITE, 0.9))
    return found


def _lettering(moment: Moment, frame: Corners, grid: list[list[int]]) -> Iterator[Word]:
    cells_of: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for y, row in enumerate(grid, frame.top):
        for x, holds in enumerate(row, frame.left):
            if holds > 0:
                cells_of[holds].append((x, y))
    for piece, cells in cells_of.items():
        (x, y), mark = _middle(cells), moment.mark(piece)
        yield Word(x + 0.5, y + 0.5, mark.text, palette.ink_on(mark.colour), min(0.72, 1.25 / len(mark.text)))


def _middle(cells: list[tuple[int, int]]) -> tuple[int, int]:
    return min(cells, key=lambda cell: sum(abs(cell[0] - x) + abs(cell[1] - y) for x, y in cells))


def _runs(items: Sequence[T]) -> Iterator[tuple[T, int, int]]:
    start = 0
    for item, run in itertools.groupby(items):
        end = start + len(list(run))
        yield item, start, end
        start = end
