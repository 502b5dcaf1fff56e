"""Small pictures of one gadget each, set side by side."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from reducer.check.moves import Cells
from reducer.check.scheme.heights import Heights, Well, occurrences
from reducer.draw import palette
from reducer.draw.shapes import EDGE, FRAME, GRID, LATEST, Corners, Shapes, Word
from reducer.report.theorem.paper import formula
from reducer.schemes import Gadget

_STRIP = 76
"""The cells across one row of pictures."""


class Sketch(NamedTuple):
    """Rows from the bottom up, with a `piece` in some `colour`. Each of `bars` marks rows, with words beside them."""

    rows: Well
    label: str
    piece: Cells = ()
    colour: str = palette.SKY
    bars: Sequence[tuple[int, int, str]] = ()
    cut: tuple[bool, bool] = (False, False)


def gadget(of: Gadget, label: str) -> Sketch:
    """Each part that repeats is drawn once, with its count."""
    rows: list[str] = []
    bars = []
    for items, times in reversed(of.parts):
        few = times.constant and times.one * len(items) <= 8
        if not few:
            bars.append((len(rows), len(rows) + len(items), f"{formula(times)} times"))
        rows += items[::-1] * (int(times.one) if few else 1)
    return Sketch(tuple(rows), label, bars=bars)


def state(heights: Heights, well: Well, label: str) -> Sketch:
    """A bar marks each run that stands for every longer one."""
    bars = [(y, y + len(run), "") for _, run in heights.runs for y in occurrences(well, run)]
    return Sketch(("#" * heights.width, *well), label, bars=[(low + 1, high + 1, "") for low, high, _ in bars])


def placement(well: Well, piece: Cells, label: str, colour: str) -> Sketch:
    """The rows around the piece. An open edge means that the well goes on."""
    rows = ("#" * len(well[0]), *well)
    low = max(min(y for _, y in piece) - 2, 0)
    shown = tuple((x, y + 1 - low) for x, y in piece)
    return Sketch(rows[low : low + 10], label, shown, colour, cut=(low > 0, low + 10 < len(rows)))


def _width(sketch: Sketch) -> int:
    beside = max((len(words) * 3 // 5 + 1 for _, _, words in sketch.bars), default=0)
    return max(len(sketch.rows[0]) + beside, len(sketch.label) * 3 // 5) + 2


def strips(sketches: Sequence[Sketch]) -> list[Shapes]:
    lines: list[list[Sketch]] = []
    for sketch in sketches:
        if not lines or sum(map(_width, lines[-1])) + _width(sketch) > _STRIP:
            lines.append([])
        lines[-1].append(sketch)
    return [_strip(line) for line in lines]


def _strip(line: list[Sketch]) -> Shapes:
    floor = max(len(sketch.rows) for sketch in line) + 1
    found, left = Shapes(max(_STRIP, sum(map(_width, line))), floor + 2), 1
    for sketch in line:
        right, top = left + len(sketch.rows[0]), floor - len(sketch.rows)
        for y, row in enumerate(sketch.rows):
            x = left
            for mark, run in itertools.groupby(row):
                end = x + len(list(run))
                if mark == "#":
                    found.areas[palette.WALL].append(Corners(x, floor - y - 1, end, floor - y))
                x = end
        found.areas[sketch.colour] += [
            Corners(left + x, floor - y - 1, left + x + 1, floor - y) for x, y in sketch.piece
        ]
        for x, y in sketch.piece:
            u, v = left + x, floor - y
            sides = {(x - 1, y): Corners(u, v - 1, u, v), (x + 1, y): Corners(u + 1, v - 1, u + 1, v)}
            sides |= {(x, y - 1): Corners(u, v, u + 1, v), (x, y + 1): Corners(u, v - 1, u + 1, v - 1)}
            found.lines[EDGE] += [side for cell, side in sides.items() if cell not in sketch.piece]
        found.lines[GRID] += [Corners(left, y, right, y) for y in range(top + 1, floor)]
        found.lines[GRID] += [Corners(x, top, x, floor) for x in range(left + 1, right)]
        ends = [Corners(left, y, right, y) for y, cut in zip((floor, top), sketch.cut, strict=True) if not cut]
        found.lines[FRAME] += [Corners(left, top, left, floor), Corners(right, top, right, floor), *ends]
        for low, high, words in sketch.bars:
            found.lines[LATEST].append(Corners(right, floor - high, right, floor - low))
            if words:
                found.words.append(
                    Word(right + 0.5 + 0.28 * len(words), floor - (low + high) / 2, words, palette.INK, 1)
                )
        found.words.append(Word((left + right) / 2, floor + 0.9, sketch.label, palette.INK, 1))
        left += _width(sketch)
    found.areas = {colour: boxes for colour, boxes in found.areas.items() if boxes}
    return found
