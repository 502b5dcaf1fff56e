"""Tables of values for games whose positions are two numbers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from reducer.errors import InputError
from reducer.grundy.numbers import at_least

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

NO_VALUE = -1


@dataclass(frozen=True, eq=False)
class Table:
    """`values[a, b]` is the value of position (a, b). Where a or b is below `first`, it is -1."""

    game: str
    axes: tuple[str, str]
    first: int
    values: NDArray[np.int16]

    @property
    def body(self) -> NDArray[np.int16]:
        """The part that holds values, so that `body[0, 0]` is position (first, first)."""
        return self.values[self.first :, self.first :]

    def text_lines(self) -> Iterator[str]:
        """Aligned columns, with the coordinates in the first row and column."""
        width = len(str(max(int(self.values.max()), max(self.values.shape) - 1)))
        return self._lines(" ", width, "")

    def csv_lines(self) -> Iterator[str]:
        return self._lines(",", 0, "\\".join(self.axes))

    def _lines(self, separator: str, width: int, corner: str) -> Iterator[str]:
        rows, columns = self.values.shape
        cell = [str(number).rjust(width) for number in range(max(int(self.values.max()) + 1, rows, columns))]
        yield separator.join([corner.rjust(width), *cell[self.first : columns]])
        for index, row in enumerate(self.body, self.first):
            yield separator.join([cell[index], *map(cell.__getitem__, row.tolist())])


def check_table_size(size: tuple[int, int], least: int, most: int) -> None:
    for side in size:
        if at_least(side, least, "a side of this table") > most:
            raise InputError(f"a table up to {side:,} is past the limit of {most:,} a side")
