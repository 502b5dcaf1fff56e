"""Strips: a fixed number of rows of a well, and which pieces they can take alive. Nothing here knows a height."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from reducer.budget import Budget
from reducer.search.moves import Form, bits, frame
from reducer.search.wells.windows import CUT, Window
from reducer.tetris.rules import RuleSet

MARGINS = (2, 15)
"""Rows that a window shows below and above a piece's four. The small window is cheap and is tried first."""

LINK = MARGINS[-1] + 3
"""A placement has a cell in another's widest window only if their lowest rows are at most this far apart."""

OUT_OF_REACH = "out of reach"

Signature = int
"""Which subsequences of a word something can take alive: bit m stands for the letters chosen by the bits of m,
the first letter's being the highest. Bit 0, the empty subsequence, is always set."""


@cache
def shared(first: Signature, second: Signature) -> Signature:
    """What two can take between them."""
    return sum({1 << (a | b) for a in bits(first) for b in bits(second) if not a & b})


@cache
def _subsequences(word: str) -> tuple[str, ...]:
    return (*_subsequences(word[1:]), *(word[0] + rest for rest in _subsequences(word[1:]))) if word else ("",)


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
    """Judges strips of one geometry, and remembers every verdict.

    A strip is an integer of three planes side by side in one frame: the well's empty cells, the cells outside its
    mouths, and one column that marks the rows with such a cell somewhere below them.
    """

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
        self._coverable: dict[tuple[int, int], bool] = {}
        self._takes: dict[tuple[int, str], bool] = {}
        self._window_rows = {margin: self.frame.rows(0, 2 * margin + 4) for margin in MARGINS}
        self._shapes = {
            letter: list({form.mask: form for form in forms}.values()) for letter, forms in self.frame.forms.items()
        }

    def __len__(self) -> int:
        return len(self._verdicts) + len(self._takes)

    def _resting(self, strip: int, letter: str) -> Iterator[tuple[Form, int]]:
        """Each shape of the piece, with the positions in which it lies in the well and cannot move down."""
        cells = strip & self._cells
        passable = (cells | strip >> self.plane) >> 1
        for form in self._shapes[letter]:
            b, c, d = form.offsets
            if fit := cells & cells >> b & cells >> c & cells >> d:
                yield form, fit & ~(passable & passable >> b & passable >> c & passable >> d)

    def resting(self, strip: int, letter: str, y: int) -> list[int]:
        """The cells of each way the piece rests in the well with its lowest cell in row y."""
        row = self.frame.rows(y, y + 1)
        return [
            form.mask << index
            for form, positions in self._resting(strip, letter)
            for index in bits(positions & row >> form.drop)
        ]

    def alive(self, strip: int, letter: str, low: int, high: int) -> Iterator[int]:
        """The cells of each placement that passes its windows, with its lowest cell in the rows `low` to `high`."""
        rows, top = 0, self.frame.height - 1
        for form, positions in self._resting(strip, letter):
            rows |= positions << form.drop
        for shift in self._folds:
            rows |= rows >> shift
        known, widest = self._alive[letter], self._window_rows[self.margin]
        for depth in bits(rows & (2 << top - low) - (1 << top - high)):
            down = top - depth - self.margin
            window = strip << down & widest
            if (pieces := known.get(window)) is None:
                pieces = self.resting(window, letter, self.margin)
                pieces = known[window] = [p for p in pieces if not self.fault(window, letter, self.margin, p)]
            for piece in pieces:
                yield piece >> down

    def fault(self, strip: int, letter: str, y: int, piece: int) -> str | None:
        """Why no winning play fixes `piece` here, judged from its windows alone; None if one might."""
        for margin in MARGINS:
            down = y - margin
            key = strip << down & self._window_rows[margin], piece << down, margin
            if key not in self._verdicts:
                self._verdicts[key] = self._judge(letter, *key)
            if fault := self._verdicts[key]:
                return fault
        return None

    def _judge(self, letter: str, rows: int, piece: int, margin: int) -> str | None:
        self.budget.check()
        window, cells = self.window(rows, margin), self._repack(piece, margin)
        if not window.reaches((letter, cells // (cells & -cells), cells)):
            return OUT_OF_REACH
        key = rows ^ piece, margin
        if key not in self._coverable:
            geometry = self.geometry
            self._coverable[key] = not geometry.windows or self.window(*key).refute(geometry.letters) is None
        return None if self._coverable[key] else f"leaves cells within {margin} rows that nothing can cover"

    def window(self, rows: int, margin: int) -> Window:
        """The window made of the lowest 2 x margin + 4 rows of a strip."""
        small = frame(self.geometry.rules, self.geometry.width, 2 * (margin + CUT) + 4)
        leaks = bool(rows >> self.frame.index(2 * self.geometry.width, 0) & 1)
        return Window(small, self._repack(rows, margin), self._repack(rows >> self.plane, margin), leaks)

    def _repack(self, rows: int, margin: int) -> int:
        height, stride = 2 * margin + 4, self.frame.stride
        rows >>= self.frame.height - height
        column, small_stride = (1 << height) - 1, height + 2 * CUT + 1
        return sum((rows >> x * stride & column) << x * small_stride for x in range(self.geometry.width)) << CUT

    def takes(self, strip: int, word: str) -> bool:
        """Whether the strip can take all of `word` alive, counting placements whose windows lie inside it."""
        if not word:
            return True
        if (answer := self._takes.get((strip, word))) is None:
            self.budget.check()
            pieces = self.alive(strip, word[0], self.margin, self.middle + self.geometry.radius)
            answer = self._takes[strip, word] = any(self.takes(strip ^ piece, word[1:]) for piece in pieces)
        return answer

    def signature(self, strip: int, word: str) -> Signature:
        return sum(self.takes(strip, part) << index for index, part in enumerate(_subsequences(word)))
