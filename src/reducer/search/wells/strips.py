"""Strips: a fixed number of rows of a well, and which pieces they can take alive. Nothing here knows a height."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from reducer.board.moves import Form, Frame, bits, frame
from reducer.search.wells.memo import Memo, remembered
from reducer.search.wells.windows import CUT, Cases, Window
from reducer.search.wells.words import Signature, subsequences
from reducer.tetris.rules import RuleSet

MARGINS = (2, 7, 15)
"""Rows that a window shows below and above a piece's four. The smaller windows are cheaper, and are tried first."""

LINK = MARGINS[-1] + 3
"""A placement has a cell in another's widest window only if their lowest rows are at most this far apart."""

Strip = int
"""Three planes side by side in one frame: the well's empty cells, the cells outside its mouths, and one column that
marks the rows with such a cell somewhere below them."""


@dataclass(frozen=True)
class Geometry:
    """All that a verdict on a strip depends on, besides its cells.

    `radius` is how far from a placement the lookahead is followed in the same strip.
    """

    rules: RuleSet
    letters: str
    width: int
    windows: bool
    radius: int


class _Cutout(NamedTuple):
    """All that makes a window. Strips of any radius share the verdicts on one."""

    frame: Frame
    cells: int
    outside: int
    leaks: bool


@dataclass(frozen=True, eq=False)
class DeadWindow:
    """The `piece` of the type `letter` cannot get to its place or, given the `cases`, nothing can cover the window."""

    letter: str
    window: Window
    piece: int
    cases: Cases | None

    @property
    def margin(self) -> int:
        return (self.window.frame.height - 4) // 2 - CUT


@remembered
def _unreached(memo: Memo, cutout: _Cutout, letter: str, piece: int) -> DeadWindow | None:
    if Window(*cutout).reaches((letter, piece // (piece & -piece), piece)):
        return None
    memo.used.add(dead := DeadWindow(letter, Window(*cutout), piece, None))
    return dead


@remembered
def _uncovered(memo: Memo, cutout: _Cutout, letters: str) -> DeadWindow | None:
    if (cases := Window(*cutout).refute(letters)) is None:
        return None
    memo.used.add(dead := DeadWindow(letters[0], Window(*cutout), 0, cases))
    return dead


class Strips:
    """Judges the strips of one geometry."""

    def __init__(self, geometry: Geometry, memo: Memo) -> None:
        self.geometry, self.memo = geometry, memo
        self.margin = MARGINS[-1]
        self.middle = geometry.radius + self.margin
        self.frame = frame(geometry.rules, 2 * geometry.width + 1, 2 * self.middle + 4)
        self.plane = geometry.width * self.frame.stride
        self._cells = (1 << self.plane) - 1
        self._window_rows = {margin: self.frame.rows(0, 2 * margin + 4) for margin in MARGINS}
        self._shapes = {
            letter: list({form.mask: form for form in forms}.values()) for letter, forms in self.frame.forms.items()
        }

    def raised(self, strip: Strip, rows: int) -> Strip:
        """The strip with `rows` filled rows under it."""
        return _up(strip & self.frame.rows(0, self.frame.height - rows), rows)

    def _resting(self, strip: Strip, letter: str) -> Iterator[tuple[Form, int]]:
        """Each shape of the piece, with the positions in which it lies in the well and cannot move down."""
        cells, outside = strip & self._cells, strip >> self.plane
        over_a_gap = _up(cells | outside, 1)
        for form in self._shapes[letter]:
            if fit := _inside(form, cells):
                yield form, fit & ~_inside(form, over_a_gap)

    def resting(self, strip: Strip, letter: str, y: int) -> list[int]:
        """The cells of each way the piece rests in the well with its lowest cell in row y."""
        row = self.frame.rows(y, y + 1)
        return [
            form.mask << index
            for form, positions in self._resting(strip, letter)
            for index in bits(positions & _up(row, form.drop))
        ]

    def alive(self, strip: Strip, letter: str, low: int, high: int) -> Iterator[int]:
        """The cells of each placement that passes its windows, with its lowest cell in the rows `low` to `high`."""
        for y in self._rows_to_rest_in(strip, letter, low, high):
            yield from self.alive_at(strip, letter, y)

    def alive_at(self, strip: Strip, letter: str, y: int) -> list[int]:
        """Those with their lowest cell in row y."""
        widest = _down(strip, y - self.margin) & self._window_rows[self.margin]
        return [_up(piece, y - self.margin) for piece in self._alive_in(widest, letter)]

    @remembered
    def _alive_in(self, widest: Strip, letter: str) -> list[int]:
        pieces = self.resting(widest, letter, self.margin)
        return [piece for piece in pieces if not self.dead_window(widest, letter, self.margin, piece)]

    def _rows_to_rest_in(self, strip: Strip, letter: str, low: int, high: int) -> list[int]:
        """The rows from `low` to `high` that hold the lowest cell of some resting position."""
        lowest = 0
        for form, positions in self._resting(strip, letter):
            lowest |= _down(positions, form.drop)
        top, rows = self.frame.height - 1, self.frame.rows(low, high + 1)
        return [top - depth for depth in bits(self.frame.shadow(lowest) & rows)]

    def dead_window(self, strip: Strip, letter: str, y: int, piece: int) -> DeadWindow | None:
        """The smallest window which shows that no winning play fixes `piece`, whose lowest cell is in row y."""
        for margin in MARGINS:
            rows = _down(strip, y - margin) & self._window_rows[margin]
            if dead := self._judge(letter, rows, _down(piece, y - margin), margin):
                return dead
        return None

    @remembered
    def _judge(self, letter: str, rows: Strip, piece: int, margin: int) -> DeadWindow | None:
        """The window is made of the lowest 2 x margin + 4 `rows`."""
        small = frame(self.geometry.rules, self.geometry.width, 2 * (margin + CUT) + 4)
        planes = rows, rows >> self.plane, piece
        cells, outside, piece = (self.frame.moved(plane & self._cells, small, 0, CUT) for plane in planes)
        leaks = bool(rows >> self.frame.index(2 * self.geometry.width, 0) & 1)
        dead = _unreached(self.memo, _Cutout(small, cells, outside, leaks), letter, piece)
        if dead or not self.geometry.windows:
            return dead
        return _uncovered(self.memo, _Cutout(small, cells ^ piece, outside, leaks), self.geometry.letters)

    def takes(self, strip: Strip, word: str) -> bool:
        """Whether the strip can take all of `word` alive, counting placements whose windows lie inside it."""
        return not word or self._takes(strip, word)

    @remembered
    def _takes(self, strip: Strip, word: str) -> bool:
        pieces = self.alive(strip, word[0], self.margin, self.middle + self.geometry.radius)
        return any(self.takes(strip ^ piece, word[1:]) for piece in pieces)

    def signature(self, strip: Strip, word: str) -> Signature:
        return sum(self.takes(strip, part) << index for index, part in enumerate(subsequences(word)))


def _up(cells: int, rows: int) -> int:
    return cells >> rows


def _down(cells: int, rows: int) -> int:
    return cells << rows


def _inside(form: Form, cells: int) -> int:
    """The positions of the shape whose four cells are all among `cells`."""
    b, c, d = form.offsets
    return cells & cells >> b & cells >> c & cells >> d
