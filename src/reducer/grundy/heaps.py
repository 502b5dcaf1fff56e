"""The rules of games played on heaps of counters: octal games, subtraction games and Grundy's game."""

import re
import reprlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from reducer.errors import InputError
from reducer.grundy.numbers import at_least

MAX_CODE_DIGITS = 100
MAX_SUBTRACTIONS = 1_000
MAX_TAKEN = 100_000


@dataclass(frozen=True)
class HeapRules:
    """How many counters a move may take if it leaves no heap (`clear`), one (`shrink`) or two (`split`).

    With `unequal`, the two heaps of a split must differ.
    """

    name: str
    clear: tuple[int, ...]
    shrink: tuple[int, ...]
    split: tuple[int, ...]
    unequal: bool = False

    @classmethod
    def octal(cls, code: str) -> "HeapRules":
        """The game of a code such as "0.77". Digit k is 1, 2 and 4 added up: taking k may leave 0, 1 or 2 heaps."""
        digits = _octal_digits(code)
        clear, shrink, split = (tuple(k for k, digit in enumerate(digits) if int(digit) & bit) for bit in (1, 2, 4))
        return cls(f"{digits[0]}.{digits[1:].rstrip('0') or 0}", clear, shrink, split)

    @classmethod
    def subtraction(cls, amounts: Iterable[int]) -> "HeapRules":
        """The game in which a move takes one of `amounts` from a heap."""
        taken = tuple(sorted({at_least(amount, 1, "an amount to subtract") for amount in amounts}))
        if not 1 <= len(taken) <= MAX_SUBTRACTIONS:
            raise InputError(f"a subtraction game takes 1 to {MAX_SUBTRACTIONS:,} amounts, not {len(taken):,}")
        if taken[-1] > MAX_TAKEN:
            raise InputError(f"subtracting {taken[-1]:,} is past the limit of {MAX_TAKEN:,}")
        return cls(f"subtraction:{','.join(map(str, taken))}", taken, taken, ())

    @classmethod
    def grundy(cls) -> "HeapRules":
        """Grundy's game: a move splits a heap into two of different sizes."""
        return cls("grundy", (), (), (0,), unequal=True)

    @property
    def most_taken(self) -> int:
        return max((*self.clear, *self.shrink, *self.split), default=0)

    def options(self, heap: int) -> Iterator[tuple[int, ...]]:
        """Splits come in order of their smaller heap, so a periodic game shows all its values early on any heap."""
        if heap in self.clear:
            yield ()
        yield from ((heap - taken,) for taken in self.shrink if taken < heap)
        for small in range(1, heap // 2 + 1 if self.split else 0):
            for taken in self.split:
                if small + self.unequal <= (large := heap - taken - small):
                    yield small, large


def _octal_digits(code: str) -> str:
    """The digits of a code, the one before the point included."""
    text = code.strip().replace("\N{MIDDLE DOT}", ".")
    fault = f"{reprlib.repr(code)} is not an octal code"
    if not re.fullmatch(r"[0-9]+\.?[0-9]*|\.[0-9]+", text):
        raise InputError(f"{fault}: write digits with a point, such as 0.77 or 4.3")
    if wrong := re.search("[89]", text):
        raise InputError(f"{fault}: {wrong[0]} is not a digit from 0 to 7")
    before, _, after = text.partition(".")
    if before not in ("", "0", "4"):
        raise InputError(f"{fault}: only 0 or 4 can stand before the point, as in 0.77 or 4.3")
    if len(after.rstrip("0")) > MAX_CODE_DIGITS:
        raise InputError(f"an octal code is past the limit of {MAX_CODE_DIGITS} digits after the point")
    return (before or "0") + after
