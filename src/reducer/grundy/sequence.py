"""The values of heaps 0, 1, 2 and so on, computed until their period is proved."""

import math
from array import array
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from reducer.errors import InputError
from reducer.grundy.game import ImpartialGame
from reducer.grundy.heaps import HeapRules
from reducer.grundy.numbers import at_least
from reducer.grundy.periods import prove_period
from reducer.grundy.tables import row_lines
from reducer.system.budget import Budget, OutOfBudget

Method = Literal["sparse", "quadratic"]
HeapProgress = Callable[[int, int], None]
"""Called with the last heap computed and the last that may be."""

SEARCH_HEAPS = 1_000_000
SEARCH_STEPS = 30_000_000_000
"""An open-ended search for a period stops at that heap, or after looking at this many options."""
MAX_HEAP = 30_000_000

_FIRST_HEAPS = 200
"""These come from the general engine, which is done before the compiler has loaded. Many periods need no more."""


@dataclass(frozen=True)
class HeapValues:
    """`values[n]` is the value of heap n. `period` and `preperiod` are None unless proved.

    `reason` says which limit ended the work before it was done, if one did.
    """

    game: str
    values: "array[int]" = field(repr=False)
    period: int | None = None
    preperiod: int | None = None
    reason: str | None = None

    @property
    def summary(self) -> str:
        """The period, or how far it was looked for, in one line."""
        heaps = f"heaps 0 to {len(self.values) - 1:,}"
        if self.period is None:
            return f"{self.game}: no period proved by {heaps}" + (f" ({self.reason})" if self.reason else "")
        return f"{self.game}: period {self.period}, preperiod {self.preperiod}, proved by Guy-Smith from {heaps}"

    def value(self, heap: int) -> int:
        """The value of any heap if the period is proved. Otherwise raises OutOfBudget past the last one computed."""
        if at_least(heap, 0, "a heap") < len(self.values):
            return self.values[heap]
        if self.period is None or self.preperiod is None:
            raise OutOfBudget(self.summary)
        return self.values[self.preperiod + (heap - self.preperiod) % self.period]

    def text_lines(self) -> Iterator[str]:
        return row_lines(self.values)

    def csv_lines(self) -> Iterator[str]:
        yield "heap,value"
        yield from (f"{heap},{value}" for heap, value in enumerate(self.values))


def heap_values(
    rules: HeapRules,
    up_to: int | None = None,
    *,
    method: Method = "sparse",
    timeout: float | None = None,
    progress: HeapProgress | None = None,
) -> HeapValues:
    """The values of heaps 0 to `up_to`, and the period if those values prove it.

    Without `up_to`, goes on until the period is proved, or for 1,000,000 heaps or 30 billion options.
    A timeout keeps the values so far.
    """
    if up_to is not None and at_least(up_to, 0, "the last heap") > MAX_HEAP:
        raise InputError(f"a table up to heap {up_to:,} is past the limit of {MAX_HEAP:,}")
    if method not in ("sparse", "quadratic"):
        raise InputError(f"the method must be sparse or quadratic, not {method!r}")
    found = until_period(rules, up_to, Budget(timeout), method, progress)
    if up_to is not None and found.period is not None:
        repeats = found.values[-found.period :] * ((up_to - len(found.values)) // found.period + 1)
        return replace(found, values=(found.values + repeats)[: up_to + 1])
    return found


def until_period(
    rules: HeapRules, up_to: int | None, budget: Budget, method: Method = "sparse", progress: HeapProgress | None = None
) -> HeapValues:
    """Values up to heap `up_to` at most. After each quarter more of them, tries for a proof and picks a new mask."""
    last, room = (SEARCH_HEAPS, SEARCH_STEPS) if up_to is None else (up_to, math.inf)
    game = ImpartialGame(rules.options)
    values = array("H", map(game.value, range(min(last + 1, _FIRST_HEAPS))))
    reason = None
    while (proof := _prove(rules, values)) is None and len(values) <= last and reason is None:
        known = len(values)
        values = values + array("H", [0]) * min(known // 4, last + 1 - known)
        filling = _fill(rules, values, known, method)
        try:
            for known, steps in filling:
                if progress:
                    progress(known - 1, last)
                if known > last:
                    break
                budget.check()
                if (room := room - steps) < 0:
                    raise OutOfBudget(f"the limit of {SEARCH_STEPS:,} options was reached")
        except OutOfBudget as limit:
            values, reason = values[:known], str(limit)
    if proof:
        return HeapValues(rules.name, values, *proof)
    if up_to is None:
        reason = reason or f"the limit of {SEARCH_HEAPS:,} heaps was reached"
    return HeapValues(rules.name, values, reason=reason)


def _prove(rules: HeapRules, values: "array[int]") -> tuple[int, int] | None:
    """The theorem is about octal games, which cannot ask for unequal heaps."""
    return None if rules.unequal else prove_period(values, rules.most_taken)


def _fill(rules: HeapRules, values: "array[int]", known: int, method: Method) -> Iterator[tuple[int, int]]:
    import numpy as np

    from reducer.grundy.sparse import fill

    return fill(rules, np.frombuffer(values, np.uint16), known, use_sparse=method == "sparse")
