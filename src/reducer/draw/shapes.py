"""A moment as rectangles, lines and words, which SVG and TikZ then spell in their own ways.

A cell is one unit wide, and y grows downwards. A tall board is folded into strips that stand side by side.
"""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar

from reducer.draw import palette
from reducer.draw.marks import Mark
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
    anchor: Literal["middle", "end"] = "middle"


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
    """What to draw, in this order: the grid, `areas` by colour, the other `lines` by pen, and `words`."""

    width: int
    height: int
    areas: dict[str, list[Corners]] = field(default_factory=lambda: defaultdict(list))
    lines: dict[Pen, list[Corners]] = field(default_factory=lambda: {pen: [] for pen in _PENS})
    words: list[Word] = field(default_factory=list)


def shapes(moment: Moment, rows: range, fold: int) -> Linework:
    """`rows` of the board, in strips of `fold` rows with the lowest at the left."""
    fold, gutter = min(fold, len(rows)), len(str(rows[-1])) // 2 + 2
    strips = [rows[start : start + fold] for start in range(0, len(rows), fold)]
    pitch = gutter + moment.game.width
    found, marks = Linework(pitch * len(strips) + 1, fold + 2), moment.mark
    for index, strip in enumerate(strips):
        frame = Corners(index * pitch + gutter, 1 + fold - len(strip), (index + 1) * pitch, 1 + fold)
        grid = [moment.row(y) for y in reversed(strip)]
        _add_frame(found, frame, strip, moment.game.limit)
        _add_cells(found, frame, grid, marks)
        add_outlines(found, frame, grid, lambda one, other: _pen_between(one, other, marks, moment.piece))
        if moment.cell and moment.cell[1] in strip:
            x, y = frame.left + moment.cell[0], frame.top + strip.stop - 1 - moment.cell[1]
            found.areas[palette.VERMILION].append(Corners(x, y, x + 1, y + 1))
            found.words.append(Word(x + 0.5, y + 0.5, "!", palette.WHITE, 0.9))
    return found


def _add_frame(found: Linework, frame: Corners, strip: range, limit: int | None) -> None:
    left, top, right, bottom = frame
    across = [Corners(left, y, right, y) for y in range(top, bottom + 1)]
    down = [Corners(x, top, x, bottom) for x in range(left, right + 1)]
    found.lines[GRID] += across[1:-1] + down[1:-1]
    found.lines[FRAME] += [across[0], across[-1], down[0], down[-1]]
    if limit is not None and limit in strip:
        found.lines[LIMIT].append(across[strip.stop - limit])
    for y in strip:
        if y % _ROWS_PER_TICK == 0 or (y == strip.start and -y % _ROWS_PER_TICK > 1):
            found.words.append(Word(left - 0.4, top + strip.stop - y - 0.5, str(y), palette.MUTED, 0.8, "end"))


def _add_cells(found: Linework, frame: Corners, grid: list[list[int]], marks: Callable[[int], Mark]) -> None:
    cells_of: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for y, row in enumerate(grid, frame.top):
        for holds, start, end in runs(row):
            if holds != EMPTY:
                colour = palette.WALL if holds == WALL else marks(holds).colour
                found.areas[colour].append(Corners(frame.left + start, y, frame.left + end, y + 1))
            if holds > 0:
                cells_of[holds] += [(frame.left + x, y) for x in range(start, end)]
    for piece, cells in cells_of.items():
        (x, y), mark = _middle(cells), marks(piece)
        size = min(0.72, 1.25 / len(mark.text))
        found.words.append(Word(x + 0.5, y + 0.5, mark.text, palette.ink_on(mark.colour), size))


def _middle(cells: list[tuple[int, int]]) -> tuple[int, int]:
    return min(cells, key=lambda cell: sum(abs(cell[0] - x) + abs(cell[1] - y) for x, y in cells))


def add_outlines(
    found: Linework, frame: Corners, grid: list[list[int]], between: Callable[[int, int], Pen | None]
) -> None:
    def borders(lines: Sequence[Sequence[int]]) -> Iterator[tuple[Pen, int, int, int]]:
        outside = [EMPTY] * len(lines[0])
        for at, (one, other) in enumerate(itertools.pairwise([outside, *lines, outside])):
            yield from ((pen, at, start, end) for pen, start, end in runs(list(map(between, one, other))) if pen)

    for pen, y, start, end in borders(grid):
        found.lines[pen].append(Corners(frame.left + start, frame.top + y, frame.left + end, frame.top + y))
    for pen, x, start, end in borders(list(zip(*grid, strict=True))):
        found.lines[pen].append(Corners(frame.left + x, frame.top + start, frame.left + x, frame.top + end))


def _pen_between(one: int, other: int, marks: Callable[[int], Mark], latest: int) -> Pen | None:
    """A seam parts two pieces of one block, and an edge goes round a block or a piece that belongs to none."""
    if one == other or max(one, other) <= 0:
        return None
    if latest and latest in (one, other):
        return LATEST
    block = marks(max(one, other)).block
    return SEAM if block and min(one, other) > 0 and block is marks(min(one, other)).block else EDGE


def runs(items: Sequence[T]) -> Iterator[tuple[T, int, int]]:
    start = 0
    for item, run in itertools.groupby(items):
        end = start + len(list(run))
        yield item, start, end
        start = end
