"""Repeats in a queue and in the rows of a board, found from the text alone."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")

KEPT = 48
"""Rows of a repeat that a shortened board keeps on either side of those that it hides."""


@dataclass(frozen=True)
class HiddenRows:
    """In some shortened rows, listed from the bottom: the `period` rows from `y` up stand `hidden` more times."""

    y: int = 0
    period: int = 0
    hidden: int = 0

    @property
    def rows(self) -> int:
        return self.period * self.hidden

    def shortened(self, whole: Sequence[T]) -> list[T]:
        return [*whole[: self.y], *whole[self.y + self.rows :]]

    def whole(self, short: Sequence[T]) -> list[T]:
        return [*short[: self.y], *list(short[self.y : self.y + self.period]) * self.hidden, *short[self.y :]]


def repeats_until(text: str, start: int, period: int) -> int:
    """Where the run ends that begins at `start` and goes on repeating its first `period` letters."""
    end, step = start + period, 1
    while step:
        if end + step <= len(text) and text.startswith(text[end - period : end - period + step], end):
            end, step = end + step, 2 * step
        else:
            step //= 2
    return end


def find_repeat(rows: Sequence[Hashable]) -> HiddenRows:
    """The repeat that runs through the middle of `rows`. One elsewhere could not make them much shorter."""
    letters = {row: chr(number % 0x110000) for number, row in enumerate(set(rows))}
    text, middle = "".join(map(letters.__getitem__, rows)), 3 * len(rows) // 8
    period = text.find(text[middle : middle + len(rows) // 4], middle + 1) - middle
    if period <= 0 or len(letters) > 0x110000:
        return HiddenRows()
    end = repeats_until(text, middle, period)
    start = len(text) - repeats_until(text[::-1], len(text) - end, period)
    hidden = (end - start - 2 * KEPT) // period - 1
    return HiddenRows(start + KEPT, period, hidden) if hidden > 0 else HiddenRows()
