"""The rows of a well, stored so that height costs nothing.

A well is a list of rows from its lowest open one up. Lists share their tails and equal lists are one object, so a
placement near the floor makes a few new rows however tall the well is.
"""

from __future__ import annotations

from collections.abc import Sequence

from reducer.search.wells.looks import Look, Looks, Rows, Spot
from reducer.search.wells.structure import Well
from reducer.search.wells.words import Signature


class RowList:
    """The row `row` under the rows `above`, with `empty` cells of the well in all. `digest` is a hash of the rows.

    A row is three fields of bits: the well's empty cells, the cells outside its mouths, and whether a mouth is below.
    """

    __slots__ = ("above", "digest", "empty", "height", "look", "row")

    def __init__(self, row: int, above: RowList | None, look: Look, width: int) -> None:
        self.row, self.look = row, look
        self.above: RowList = above or self
        self.height: int = above.height + 1 if above else 0
        self.empty: int = above.empty + (row % (1 << width)).bit_count() if above else 0
        self.digest: int = hash((row, above.digest)) if above else width

    def lowest(self, count: int) -> list[int]:
        found, rows = [], self
        for _ in range(count):
            found.append(rows.row)
            rows = rows.above
        return found


def rows_of(well: Well) -> Rows:
    first_mouth = next(y for y, row in enumerate(well.outside) if row)
    return tuple(
        cells | outside << well.width | (y > first_mouth) << 2 * well.width
        for y, (cells, outside) in enumerate(zip(well.cells, well.outside, strict=True))
    )


class RowLists:
    """Every list met so far in the wells that have these `looks`."""

    def __init__(self, looks: Looks) -> None:
        self.looks, self.width = looks, looks.strips.geometry.width
        self._passable = (1 << 2 * self.width) - 1
        self._lists: dict[tuple[int, RowList], RowList] = {}
        self._sky = RowList(0, None, Look(0, 0), self.width)

    def __len__(self) -> int:
        return len(self._lists)

    def stack(self, rows: Sequence[int], above: RowList | None = None) -> RowList:
        """The list made of `rows`, lowest first, under those of `above`."""
        above = above or self._sky
        for row in reversed(rows):
            if (row, above) not in self._lists:
                self._lists[row, above] = RowList(row, above, self.looks.under(row, above.look), self.width)
            above = self._lists[row, above]
        return above

    def after(self, rows: RowList, piece: Spot) -> RowList:
        y, cells = piece
        changed = []
        for taken in (0,) * y + cells:
            changed.append(rows.row ^ taken)
            rows = rows.above
        rows = self.stack(changed, rows)
        while rows.height and not rows.row & self._passable:
            rows = rows.above
        return rows

    def placements(self, rows: RowList, word: str, others: Signature) -> list[Spot]:
        """Where word[0] is alive, and this well and `others` might share out the rest.

        The well is walked only if a piece survives far from the floor, which costs its height.
        """
        looks, strips = self.looks, self.looks.strips
        near, surviving = looks.survivors(rows.look, word, others)
        far = []
        for y in range(1 - strips.margin, rows.height - strips.middle) if surviving else ():
            for piece, signature in looks.in_the_middle(strips.raised(rows.look.strip, max(-y, 0)), word):
                if signature in surviving:
                    far.append(looks.spot(piece, y))
            if y >= 0:
                rows = rows.above
        return near + far
