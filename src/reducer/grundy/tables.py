"""Tables of values for games whose positions are one number or two."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from reducer.errors import InputError
from reducer.grundy.numbers import at_least

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

NO_VALUE = -1

_ROW = 20


@dataclass(frozen=True, eq=False)
class Table:
    """`values[a, b]` is the value of position (a, b). Where a or b is below `first`, it is -1.

    For positions of one number, `values` is a row. A `misere` table holds no values: 1 is a win and 0 a loss.
    """

    game: str
    axes: tuple[str, str]
    first: int
    values: NDArray[np.signedinteger[Any]]
    misere: bool = False

    @property
    def body(self) -> NDArray[np.signedinteger[Any]]:
        """The part that holds values, so that `body[0, 0]` is position (first, first)."""
        return self.values[(slice(self.first, None),) * self.values.ndim]

    def text_lines(self) -> Iterator[str]:
        """Aligned columns, with the coordinates in the first row and column. A row is broken as `row_lines` does."""
        if self.values.ndim == 1:
            return row_lines(list(map(self._shown, self.body.tolist())), self.first)
        width = len(str(max(int(self.values.max()), max(self.values.shape) - 1)))
        return self._lines(" ", width, "")

    def csv_lines(self) -> Iterator[str]:
        if self.values.ndim == 1:
            yield f"position,{'outcome' if self.misere else 'value'}"
            yield from (f"{at},{self._shown(value)}" for at, value in enumerate(self.body.tolist(), self.first))
        else:
            yield from self._lines(",", 0, "\\".join(self.axes))

    def _shown(self, value: int) -> str:
        return "LW"[value] if self.misere else str(value)

    def _lines(self, separator: str, width: int, corner: str) -> Iterator[str]:
        columns = (str(column).rjust(width) for column in range(self.first, self.values.shape[1]))
        cell = [self._shown(value).rjust(width) for value in range(int(self.values.max()) + 1)]
        yield separator.join([corner.rjust(width), *columns])
        for index, row in enumerate(self.body, self.first):
            yield separator.join([str(index).rjust(width), *map(cell.__getitem__, row.tolist())])


def row_lines(values: Sequence[int] | Sequence[str], first: int = 0) -> Iterator[str]:
    """Aligned rows of 20 values, each after its first position."""
    margin, width = len(str(first + len(values) - 1)), max(len(str(value)) for value in set(values))
    for at in range(0, len(values), _ROW):
        yield f"{first + at:{margin}}: " + " ".join(f"{value:>{width}}" for value in values[at : at + _ROW])


def check_table_size(size: tuple[int, int], least: int, most: int) -> None:
    for side in size:
        if at_least(side, least, "a side of this table") > most:
            raise InputError(f"a table up to {side:,} is past the limit of {most:,} a side")
