"""Strips: a fixed number of rows of a well, and which pieces they can take alive. Nothing here knows a height."""

from collections.abc import Iterator
from dataclasses import dataclass

from reducer.board.moves import Form, bits, frame
from reducer.search.wells.signatures import Signature, subsequences
from reducer.search.wells.windows import CUT, Cases, Window
from reducer.system.budget import Budget
from reducer.tetris.rules import RuleSet

MARGINS = (2, 7, 15)
"""Rows that a window shows below and above a piece's four. The smaller windows are cheaper, and are tried first."""

LINK = MARGINS[-1] + 3
"""A placement has a cell in another's widest window only if their lowest rows are at most this far apart."""

OUT_OF_REACH = "out of reach"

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


class Strips:
    """Judges strips of one geometry, and remembers every verdict."""

    def __init__(self, geometry: Geometry, budget: Budget) -> None:
        self.geometry, self.budget = geometry, budget
        self.margin = MARGINS[-1]
        self.middle = geometry.radius + self.margin
        self.frame = frame(geometry.rules, 2 * geometry.width + 1, 2 * self.middle + 4)
        self.plane = geometry.width * self.frame.stride
        self._cells = (1 << self.plane) - 1
        self._folds = [self.frame.stride << step for step in range(geometry.width.bit_length())]
        self._alive: dict[str, dict[int, list[int]]] = {letter: {} for letter in geometry.letters}
        self._verdicts: dict[tuple[int, int, int], str | None] = {}
        self._splits: dict[tuple[Strip, int], Cases | None] = {}
        self._unreached: list[tuple[str, Strip, int, int]] = []
        self._takes: dict[tuple[int, str], bool] = {}
        self._window_rows = {margin: self.frame.rows(0, 2 * margin + 4) for margin in MARGINS}
        self._shapes = {
            letter: list({form.mask: form for form in forms}.values()) for letter, forms in self.frame.forms.items()
        }

    def __len__(self) -> int:
        return len(self._verdicts) + len(self._takes)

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
        known, widest = self._alive[letter], self._window_rows[self.margin]
        for y in self._rows_to_rest_in(strip, letter, low, high):
            down = y - self.margin
            window = _down(strip, down) & widest
            if (pieces := known.get(window)) is None:
                pieces = self.resting(window, letter, self.margin)
                pieces = known[window] = [p for p in pieces if not self.fault(window, letter, self.margin, p)]
            for piece in pieces:
                yield _up(piece, down)

    def _rows_to_rest_in(self, strip: Strip, letter: str, low: int, high: int) -> list[int]:
        """The rows from `low` to `high` that hold the lowest cell of some resting position."""
        lowest = 0
        for form, positions in self._resting(strip, letter):
            lowest |= _down(positions, form.drop)
        for columns in self._folds:  # lay every column over the first
            lowest |= lowest >> columns
        top = self.frame.height - 1
        return [top - depth for depth in bits(lowest & _between(top - high, top - low))]

    def fault(self, strip: Strip, letter: str, y: int, piece: int) -> str | None:
        """Why no winning play fixes `piece` here, judged from its windows alone; None if one might."""
        for margin in MARGINS:
            down = y - margin
            key = _down(strip, down) & self._window_rows[margin], _down(piece, down), margin
            if key not in self._verdicts:
                self._verdicts[key] = self._judge(letter, *key)
            if fault := self._verdicts[key]:
                return fault
        return None

    def _judge(self, letter: str, rows: int, piece: int, margin: int) -> str | None:
        self.budget.check()
        window, cells = self.window(rows, margin), self._repack(piece, margin)
        if not window.reaches((letter, _shape_of(cells), cells)):
            self._unreached.append((letter, rows, piece, margin))
            return OUT_OF_REACH
        key = rows ^ piece, margin
        if self.geometry.windows and key not in self._splits:
            self._splits[key] = self.window(*key).refute(self.geometry.letters)
        return f"leaves cells within {margin} rows that nothing can cover" if self._splits.get(key) else None

    def dead_windows(self) -> Iterator[tuple[str, Window, int, Cases | None]]:
        """Every window found dead: with a piece that is out of reach, or with the cases in which no cover exists."""
        for letter, rows, piece, margin in self._unreached:
            yield letter, self.window(rows, margin), self._repack(piece, margin), None
        for key, cases in self._splits.items():
            if cases is not None:
                yield self.geometry.letters[0], self.window(*key), 0, cases

    def window(self, rows: int, margin: int) -> Window:
        """The window made of the lowest 2 x margin + 4 rows of a strip."""
        small = frame(self.geometry.rules, self.geometry.width, 2 * (margin + CUT) + 4)
        leaks = bool(rows >> self.frame.index(2 * self.geometry.width, 0) & 1)
        return Window(small, self._repack(rows, margin), self._repack(rows >> self.plane, margin), leaks)

    def _repack(self, rows: int, margin: int) -> int:
        """The first plane of a window's rows, moved column by column into the window's own frame."""
        height, stride = 2 * margin + 4, self.frame.stride
        rows >>= self.frame.height - height
        column, small_stride = (1 << height) - 1, height + 2 * CUT + 1
        return sum((rows >> x * stride & column) << x * small_stride for x in range(self.geometry.width)) << CUT

    def takes(self, strip: Strip, word: str) -> bool:
        """Whether the strip can take all of `word` alive, counting placements whose windows lie inside it."""
        if not word:
            return True
        if (answer := self._takes.get((strip, word))) is None:
            self.budget.check()
            pieces = self.alive(strip, word[0], self.margin, self.middle + self.geometry.radius)
            answer = self._takes[strip, word] = any(self.takes(strip ^ piece, word[1:]) for piece in pieces)
        return answer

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


def _between(first: int, last: int) -> int:
    """The bits from `first` to `last`, both included."""
    return (2 << last) - (1 << first)


def _shape_of(cells: int) -> int:
    """A piece's cells, moved so that the first is bit 0."""
    return cells // (cells & -cells)
