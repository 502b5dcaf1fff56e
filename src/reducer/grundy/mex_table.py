"""The Cutting Game's table by the mex rule alone. It knows nothing of the closed form.

Filling n x n cells one by one takes n^3 steps. But a row depends on the rows above only through which pairs of rows
its cuts combine, and equal rows are stored once, so the work grows with the number of *different* rows.
Sets of values are 64-bit masks; no value within the size limit is above 9.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from reducer.grundy.tables import NO_VALUE, Table, check_table_size

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MAX_SIDE = 5_000


@dataclass(frozen=True, eq=False)
class _Row:
    """For each height: the value, and the set of values that cuts across the height reach."""

    values: NDArray[np.uint64]
    reached: NDArray[np.uint64]


def cutting_table(width: int, height: int | None = None, *, allow_strips: bool = False) -> Table:
    """The values of all sheets from 2 x 2 up to `width` x `height`, which defaults to `width`.

    A cut must leave both parts at least 2 wide. `allow_strips` drops that rule, which makes a wrong table: a control.
    """
    import numpy as np

    least = 1 if allow_strips else 2
    height = width if height is None else height
    check_table_size((width, height), least, MAX_SIDE)
    rows: list[_Row] = []
    row_of_width = [0] * least
    row_of_cuts: dict[frozenset[tuple[int, int]], int] = {}
    values = np.full((width + 1, height + 1), NO_VALUE, np.int16)
    for w in range(least, width + 1):
        cuts = frozenset(zip(row_of_width[least : w // 2 + 1], reversed(row_of_width[: w - least + 1]), strict=False))
        if cuts not in row_of_cuts:
            reached = np.zeros(height + 1, np.uint64)
            for left, right in cuts:
                reached |= 1 << (rows[left].values ^ rows[right].values)
            row_of_cuts[cuts] = _find_row(rows, reached, least)
        row_of_width.append(row_of_cuts[cuts])
        values[w, least:] = rows[row_of_width[w]].values[least:]
    return Table("cutting", ("width", "height"), least, values)


def _find_row(rows: list[_Row], across_width: NDArray[np.uint64], least: int) -> int:
    """The index of the row whose cuts across the width reach these sets. A new row is added to `rows`.

    The mex rule has one solution, by induction on the height, so a known row that obeys it in every cell is the row.
    """
    import numpy as np

    for index, row in enumerate(rows):
        if np.array_equal(_mex(across_width | row.reached)[least:], row.values[least:]):
            return index
    values, reached = np.zeros_like(across_width), np.zeros_like(across_width)
    for h in range(least, len(values)):
        parts = values[least : h - least + 1]
        reached[h] = np.bitwise_or.reduce(1 << (parts ^ parts[::-1]))
        values[h : h + 1] = _mex(across_width[h : h + 1] | reached[h])
    rows.append(_Row(values, reached))
    return len(rows) - 1


def _mex(sets: NDArray[np.uint64]) -> NDArray[np.uint8]:
    import numpy as np

    return np.asarray(np.bitwise_count(sets & ~(sets + 1)), np.uint8)
