"""Nim, Wythoff's game and the heap games, each with a faster way to its values than the general engine's."""

from collections.abc import Iterator, Sequence

from reducer.errors import InputError
from reducer.grundy.game import ImpartialGame, Move, mex
from reducer.grundy.heaps import HeapRules
from reducer.grundy.numbers import at_least, pair_at_least, parse_pair, parse_whole
from reducer.grundy.sequence import MAX_HEAP, until_period
from reducer.grundy.tables import Table, check_table_size
from reducer.system.budget import Budget

Pair = tuple[int, int]

MAX_WYTHOFF_HEAP = 2_000


class _OnHeaps(ImpartialGame[int]):
    def parse(self, text: str) -> int:
        return parse_whole(text, "a heap")

    def _checked(self, positions: Sequence[int]) -> tuple[int, ...]:
        return tuple(at_least(heap, 0, "a heap") for heap in positions)


class Nim(_OnHeaps):
    """A move takes any number of counters from one heap, so a heap's value is its size.

    In misère play the outcome is the normal one, unless no heap has more than one counter: then it is the opposite
    (C. L. Bouton, 1901).
    """

    misere_method = "Bouton's rule"

    def __init__(self) -> None:
        super().__init__(lambda heap: map(self._heap, range(heap)), "nim")

    @staticmethod
    def _heap(size: int) -> tuple[int, ...]:
        return (size,) if size else ()

    def _value(self, position: int, budget: Budget) -> int:
        return position

    def _options_worth(self, position: int, value: int, budget: Budget) -> Iterator[tuple[int, ...]]:
        if value < position:
            yield self._heap(value)

    def _wins_misere(self, positions: Sequence[int], budget: Budget) -> bool:
        return (self._sum_value(positions, budget) != 0) == (max(positions, default=0) > 1)

    def _misere_moves(self, positions: Sequence[int], budget: Budget) -> Iterator[Move[int]]:
        """A heap has one size that loses for the opponent: it makes the xor 0, or 1 if only single counters remain."""
        total, large = self._sum_value(positions, budget), sum(heap > 1 for heap in positions)
        for index, heap in enumerate(positions):
            only_singles = large == (heap > 1)
            if (left := total ^ heap ^ only_singles) < heap:
                yield Move(index, heap, self._heap(left))


class HeapGame(_OnHeaps):
    """An octal game, a subtraction game or Grundy's game. Once the period is proved, heaps may have any size."""

    def __init__(self, rules: HeapRules) -> None:
        super().__init__(rules.options, rules.name)
        self._rules = rules
        self._known = until_period(rules, 0, Budget())

    def _value(self, position: int, budget: Budget) -> int:
        count = len(self._known.values)
        if position >= count and self._known.period is None:
            if position > MAX_HEAP and self._rules.unequal:
                raise InputError(f"a heap of {position:,} is past the limit of {MAX_HEAP:,}")
            # Doubling keeps a run of ever larger heaps cheap. Past MAX_HEAP only a period can answer.
            last = None if position > MAX_HEAP else min(max(position, 2 * count), MAX_HEAP)
            self._known = until_period(self._rules, last, budget)
        return self._known.value(position)


class Wythoff(ImpartialGame[Pair]):
    """Two heaps. A move takes any number of counters from one, or the same number from both."""

    def __init__(self) -> None:
        super().__init__(self._moves, "wythoff")
        self._table = wythoff_table(0).values

    @staticmethod
    def _moves(position: Pair) -> Iterator[tuple[Pair]]:
        a, b = position
        yield from (((left, b),) for left in range(a))
        yield from (((a, left),) for left in range(b))
        yield from (((a - taken, b - taken),) for taken in range(1, min(a, b) + 1))

    def parse(self, text: str) -> Pair:
        return parse_pair(text, "a heap")

    def label(self, position: Pair) -> str:
        return f"{position[0]},{position[1]}"

    def _checked(self, positions: Sequence[Pair]) -> tuple[Pair, ...]:
        return tuple(pair_at_least(position, 0, "a heap") for position in positions)

    def _value(self, position: Pair, budget: Budget) -> int:
        if (largest := max(position)) > MAX_WYTHOFF_HEAP:
            raise InputError(f"a heap of {largest:,} is past the limit of {MAX_WYTHOFF_HEAP:,} in Wythoff's game")
        if largest >= len(self._table):
            self._table = wythoff_table(min(max(largest, 2 * len(self._table)), MAX_WYTHOFF_HEAP)).values
        return int(self._table[position])


def wythoff_table(first: int, second: int | None = None) -> Table:
    """The values of Wythoff's game for heaps up to `first` and `second`, which defaults to `first`.

    The options of a cell are the earlier cells of its row, column and diagonal. Each of those keeps its values as bits.
    """
    import numpy as np

    second = first if second is None else second
    check_table_size((first, second), 0, MAX_WYTHOFF_HEAP)
    values = np.empty((first + 1, second + 1), np.int16)
    in_column, in_diagonal = [0] * (second + 1), [0] * (first + second + 1)
    for a in range(first + 1):
        in_row, row = 0, []
        for b in range(second + 1):
            value = mex(in_row | in_column[b] | in_diagonal[a - b])
            bit = 1 << value
            in_row |= bit
            in_column[b] |= bit
            in_diagonal[a - b] |= bit
            row.append(value)
        values[a] = row
    return Table("wythoff", ("first heap", "second heap"), 0, values)
