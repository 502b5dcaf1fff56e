"""Where a winning play may fix a piece in a well: it lies in the well, cannot move down, and has no dead window."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from reducer.check.refutation.windows import DeadWindow
from reducer.tetris.rules import RuleSet


class Part(NamedTuple):
    """Some rows of a well. Bit y * stride + x stands for the cell (x, y), and a cell in neither set is a wall.

    `leaks` says that there is a cell `outside` the well somewhere below these rows.
    """

    stride: int
    cells: int
    outside: int
    leaks: bool

    @classmethod
    def drawn(cls, picture: str, leaks: bool = False) -> "Part":
        return cls(picture.index(" ") + 1, _marked(picture, ".*"), _marked(picture, "o"), leaks)

    def rows(self, low: int, high: int) -> "Part":
        """The rows from `low` up to `high` - 1. Below the first and above the last there is only wall."""
        start, keep = low * self.stride, (1 << (high - low) * self.stride) - 1
        if start <= 0:
            return Part(self.stride, self.cells << -start & keep, self.outside << -start & keep, self.leaks)
        leaks = self.leaks or bool(self.outside & (1 << start) - 1)
        return Part(self.stride, self.cells >> start & keep, self.outside >> start & keep, leaks)

    def filled(self, piece: int) -> "Part":
        return Part(self.stride, self.cells ^ piece, self.outside, self.leaks)


def _marked(picture: str, marks: str) -> int:
    digits = {ord(mark): "01"[mark in marks] for mark in ".*o# "}
    return int("".join(" " + row[::-1] for row in picture.split()).translate(digits), 2)


def each(cells: int) -> Iterator[int]:
    """The number of each bit that is set."""
    while cells:
        yield (last := cells.bit_length() - 1)
        cells ^= 1 << last


class Placements:
    """A window shows a piece's lowest row, the three above it, and one of `margins` more on either side."""

    def __init__(self, rules: RuleSet, margins: Sequence[int], dead: Iterable[DeadWindow]) -> None:
        self._rules, self._margins, self.margin = rules, margins, max(margins)
        self._unreached: set[tuple[int, Part, str, int]] = set()
        self._uncovered: set[tuple[int, Part]] = set()
        for window in dead:
            part, piece = Part.drawn(window.picture, window.leaks), _marked(window.picture, "*")
            if window.split is None:
                self._unreached.add((window.picture.count(" "), part, window.letter, piece))
            else:
                self._uncovered.add((window.picture.count(" "), part.filled(piece)))
        self._in_window, self._shapes = cache(self._find_in_window), cache(self._find_shapes)

    def alive(self, part: Part, letter: str, low: int, high: int) -> Iterator[tuple[int, int]]:
        """Each placement whose lowest row is from `low` to `high`: that row, and its cells counted from there."""
        rows = {index // part.stride for _, starts in self._resting(part, letter) for index in each(starts)}
        for y in sorted(rows.intersection(range(low, high + 1))):
            for piece in self._in_window(part.rows(y - self.margin, y + 4 + self.margin), letter):
                yield y, piece

    def _find_in_window(self, window: Part, letter: str) -> list[int]:
        start = self.margin * window.stride
        row = range(start, start + window.stride)
        resting = [shape << at - start for shape, ats in self._resting(window, letter) for at in each(ats) if at in row]
        return [piece for piece in resting if not any(self._dead(window, letter, piece, m) for m in self._margins)]

    def _dead(self, widest: Part, letter: str, piece: int, margin: int) -> bool:
        height, piece = 4 + 2 * margin, piece << margin * widest.stride
        window = widest.rows(self.margin - margin, self.margin + 4 + margin)
        return (height, window, letter, piece) in self._unreached or (height, window.filled(piece)) in self._uncovered

    def _resting(self, part: Part, letter: str) -> Iterator[tuple[int, int]]:
        """Each shape, and the bits at which it may start: it lies in the well, and one row lower does not fit."""
        lower = (part.cells | part.outside) << part.stride
        for shape, (b, c, d) in self._shapes(letter, part.stride).items():
            inside = part.cells & part.cells >> b & part.cells >> c & part.cells >> d
            yield shape, inside & ~(lower & lower >> b & lower >> c & lower >> d)

    def _find_shapes(self, letter: str, stride: int) -> dict[int, list[int]]:
        """Each shape as cells from bit 0 on, with the numbers of its other three."""
        shapes = [sorted(y * stride + x for x, y in shape) for shape in self._rules.pieces[letter].shapes]
        return {sum(1 << at - first for at in (first, *rest)): [at - first for at in rest] for first, *rest in shapes}
