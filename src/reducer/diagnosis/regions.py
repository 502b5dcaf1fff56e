"""The regions of a board, and the parts of the queue that are meant for each."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from reducer.diagnosis.basins import Box
from reducer.system.text import series
from reducer.tetris import Game, Label


@dataclass(frozen=True)
class Region:
    """Empty cells of the starting board. Buckets are named 1, 2, 3 and the rest A, B, C, each from left to right.

    A `sealed` region has no opening to the space above the stack.
    """

    name: str
    boxes: tuple[Box, ...]
    bucket: bool
    sealed: bool

    @cached_property
    def cells(self) -> int:
        return sum((right - left) * (high - low) for left, right, low, high in self.boxes)

    @cached_property
    def bounds(self) -> Box:
        lefts, rights, lows, highs = zip(*self.boxes, strict=True)
        return Box(min(lefts), max(rights), min(lows), max(highs))

    @property
    def title(self) -> str:
        return f"{'bucket' if self.bucket else 'region'} {self.name}"

    @property
    def place(self) -> str:
        left, right, low, high = self.bounds
        return f"x = {span(left, right)}, y = {span(low, high)}"


@dataclass(frozen=True)
class Share:
    """All the buckets, or other regions that are alike, with the `parts` of the queue that are meant for them."""

    regions: tuple[Region, ...]
    parts: tuple[Label, ...] = ()

    @property
    def cells(self) -> int:
        return sum(region.cells for region in self.regions)

    @property
    def pieces(self) -> int:
        return sum(part.end - part.start for part in self.parts)

    @property
    def excess(self) -> int:
        """The cells that the pieces bring beyond the regions' own; negative if they bring too few."""
        return 4 * self.pieces - self.cells

    @property
    def title(self) -> str:
        first, last = self.regions[0], self.regions[-1]
        if first is last:
            return first.title
        if first.bucket:
            return f"buckets 1 {'and' if len(self.regions) == 2 else 'to'} {last.name}"
        return f"regions {series(region.name for region in self.regions)}"

    def is_meant(self, index: int) -> bool:
        return any(part.start <= index < part.end for part in self.parts)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(part.text if part.number is None else "blocks" for part in self.parts))

    @property
    def meant(self) -> str:
        """The parts in words; empty if there are none."""
        return series(dict.fromkeys(f"'{part.text}'" if part.number is None else "the blocks" for part in self.parts))


@dataclass(frozen=True)
class Layout:
    """Every empty cell below `counted_top` lies in one region of one share. The buckets' share is the first."""

    shares: tuple[Share, ...]

    @cached_property
    def regions(self) -> list[Region]:
        regions = (region for share in self.shares for region in share.regions)
        return sorted(regions, key=lambda region: (not region.bucket, len(region.name), region.name))

    @property
    def buckets(self) -> list[Region]:
        return [region for region in self.regions if region.bucket]

    def at(self, x: int, y: int) -> Region | None:
        """The region that holds a cell of the starting board."""
        for left, right, region in self._rows.get(y, ()):
            if left <= x < right:
                return region
        return None

    def share_of(self, region: Region) -> Share:
        return next(share for share in self.shares if any(region is own for own in share.regions))

    @cached_property
    def _rows(self) -> dict[int, list[tuple[int, int, Region]]]:
        rows = defaultdict(list)
        for region in self.regions:
            for left, right, low, high in region.boxes:
                for y in range(low, high):
                    rows[y].append((left, right, region))
        return rows


def span(start: int, end: int) -> str:
    return str(start) if end == start + 1 else f"{start} to {end - 1}"


def leak_words(game: Game, share: Share) -> tuple[str, str]:
    """What to call it when blocks get into a region that is no bucket, and a sentence on how they can.

    The lock is what is sealed, or what takes the end of the queue.
    """
    if share.regions[0].sealed:
        return "The lock leaks", "It was sealed until rows cleared."
    what = "The lock leaks" if (lock := share.is_meant(len(game.pieces) - 1)) else "Blocks can stray"
    if lock and len(share.names) > 1:
        return what, f"The places meant for {share.meant} touch, and so make one region, open from the start."
    return what, f"It is meant for {share.meant or 'no piece'}, and lies open from the start."


def row_masks(regions: Sequence[Region]) -> list[int]:
    """The cells of the regions, row by row from y = 0, with bit x for column x."""
    rows = [0] * max((region.bounds.high for region in regions), default=0)
    for left, right, low, high in (box for region in regions for box in region.boxes):
        rows[low:high] = [row | (1 << right) - (1 << left) for row in rows[low:high]]
    return rows
