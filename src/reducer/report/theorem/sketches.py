"""Small pictures of one gadget each."""

from collections.abc import Sequence
from typing import NamedTuple

from reducer.check.board import Cells
from reducer.check.scheme.heights import Heights, WellRows, occurrences
from reducer.draw import palette
from reducer.draw.moment import EMPTY, WALL
from reducer.draw.shapes import EDGE, LATEST, Corners, Linework, Word
from reducer.report.document import Diagram
from reducer.schemes import Gadget

_AROUND = 3
"""The rows that are drawn above and below a piece."""


class Vignette(NamedTuple):
    """Rows from the bottom up, with `pieces` in their colours. The rows go on below, or above, if they are `cut` there.

    Each of `bars` marks some rows, with words beside them.
    """

    rows: WellRows
    pieces: tuple[tuple[Cells, str], ...] = ()
    bars: tuple[tuple[int, int, str], ...] = ()
    cut: tuple[bool, bool] = (False, False)

    def labelled(self, *labels: str) -> Diagram:
        return Diagram(_shapes(self), labels)


def gadget(of: Gadget) -> Vignette:
    """Each part that repeats is drawn once, with its count."""
    rows: list[str] = []
    bars = []
    for items, times in reversed(of.parts):
        few = times.constant and times.one * len(items) <= 8
        if not few:
            bars.append((len(rows), len(rows) + len(items), f"{str(times).replace('*', '')} times"))
        rows += items[::-1] * (int(times.one) if few else 1)
    return Vignette(tuple(rows), bars=tuple(bars))


def state(heights: Heights, well: WellRows) -> Vignette:
    """A bar marks each run that stands for every longer one."""
    bars = [(y + 1, y + 1 + len(run), "") for _, run in heights.runs for y in occurrences(well, run)]
    return Vignette(("#" * heights.width, *well), bars=tuple(bars))


def placed(well: WellRows, pieces: Sequence[tuple[Cells, str]], around: Cells = ()) -> Vignette:
    """The rows near the cells `around`, or else near the pieces. A solid row stands for the floor."""
    rows = ("#" * len(well[0]), *well)
    ys = [y + 1 for _, y in around or [cell for cells, _ in pieces for cell in cells]]
    low = max(min(ys) - _AROUND, 0)
    high = max(max(ys) + 1, min(ys) + 4) + _AROUND
    shown = tuple((tuple((x, y + 1 - low) for x, y in cells), colour) for cells, colour in pieces)
    return Vignette(rows[low:high], shown, cut=(low > 0, high < len(rows)))


def _shapes(sketch: Vignette) -> Linework:
    right, floor = len(sketch.rows[0]) + 1, len(sketch.rows) + 1
    beside = max((len(words) * 3 // 4 for _, _, words in sketch.bars), default=0)
    found = Linework(right + beside + 1, floor + 1)
    grid = [[WALL if cell == "#" else EMPTY for cell in row] for row in reversed(sketch.rows)]
    for number, (cells, _) in enumerate(sketch.pieces, 1):
        for x, y in cells:
            grid[-1 - y][x] = number
    colours = {number: colour for number, (_, colour) in enumerate(sketch.pieces, 1)}
    found.add_board(Corners(1, 1, right, floor), grid, colours.__getitem__, lambda one, other: EDGE, sketch.cut)
    for low, high, words in sketch.bars:
        found.lines[LATEST].append(Corners(right, floor - high, right, floor - low))
        if words:
            found.words.append(Word(right + 0.5 + beside / 2, floor - (low + high) / 2, words, palette.INK, 1.2))
    return found
