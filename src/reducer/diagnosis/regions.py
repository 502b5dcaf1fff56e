"""The regions of a board, which of them are its buckets, and which pieces are meant for each.

A game does not say so. The buckets are taken to be the largest s hollows of one size, and each other part of the queue
to be meant for the region whose cells it makes up best.
"""

import heapq
import itertools
import string
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import and_
from typing import NamedTuple

from reducer.budget import Budget
from reducer.diagnosis.basins import Basin, Box, find_basins
from reducer.diagnosis.facts import series
from reducer.diagnosis.labels import blocks, is_named, tidy_labels
from reducer.tetris import Game, Label
from reducer.tetris.rules import Shape

_Misfit = tuple[int, ...]

_MOST_GUESSES = 6
"""Hollows that are tried as the bucket when s is 1."""

_MOST_SHARES = 8
_MOST_PARTS = 32
_KEPT = 100
"""The best ways to share out the parts so far, which are the ones extended."""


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

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(part.text if part.number is None else "blocks" for part in self.parts))

    @property
    def meant(self) -> str:
        """The parts in words; empty if there are none."""
        return series(dict.fromkeys(f"'{part.text}'" if part.number is None else "the blocks" for part in self.parts))


@dataclass(frozen=True)
class Layout:
    """Every empty cell below the top of the stack lies in one region of one share. The buckets' share is the first."""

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


def why_open(share: Share) -> str:
    """A sentence on how pieces get into a region that is not meant for them."""
    if share.regions[0].sealed:
        return "It was sealed until rows cleared."
    if len(share.names) > 1:
        return f"The places meant for {share.meant} touch, and so make one region, open from the start."
    return f"It is meant for {share.meant or 'no piece'}, and lies open from the start."


def lay_out(game: Game, budget: Budget | None = None) -> Layout:
    """The layout of a game whose pieces all have labels. Without blocks it has no buckets."""
    wholes = find_basins(game, budget or Budget())
    guesses = [_share_out(game, _regions(wholes, buckets)) for buckets in _buckets(wholes, len(blocks(game)) // 3)]
    return Layout(min(guesses, key=lambda guess: (guess[0][:3], -len(guess[1])))[1])


def _buckets(wholes: list[Basin], s: int) -> list[list[Basin]]:
    """The choices of buckets that are worth trying."""
    wholes = sorted((whole for whole in wholes if not whole.sealed), key=lambda whole: -whole.cells)
    basins = sorted((basin for whole in wholes for basin in whole.within()), key=lambda basin: -basin.cells)
    if s <= 1:
        return [[basin] for basin in basins[: s * _MOST_GUESSES]] or [[]]
    for cells, group in itertools.groupby(basins, key=lambda basin: basin.cells):
        alike = list(group)
        if len(alike) >= s and 4 * s * cells >= sum(whole.cells for whole in wholes[:s]):
            return [alike]
    return [wholes[:s]]


def _regions(wholes: list[Basin], buckets: list[Basin]) -> list[Region]:
    """The buckets, and what is left of each connected set of cells without them."""
    taken = {basin for bucket in buckets for basin in bucket.within()}
    own = [([box for basin in bucket.within() for box in basin.boxes], False) for bucket in buckets]
    rest = [
        ([box for basin in whole.within() if basin not in taken for box in basin.boxes], whole.sealed)
        for whole in wholes
        if whole not in taken
    ]
    return [
        Region(name, tuple(boxes), found is own, sealed)
        for found, names in ((own, map(str, itertools.count(1))), (rest, _letters()))
        for (boxes, sealed), name in zip(sorted(found, key=lambda entry: min(entry[0])), names, strict=False)
    ]


def _letters() -> Iterator[str]:
    for length in itertools.count(1):
        yield from map("".join, itertools.product(string.ascii_uppercase, repeat=length))


def _share_out(game: Game, regions: list[Region]) -> tuple[_Misfit, tuple[Share, ...]]:
    """The blocks are meant for the buckets. The other parts are dealt out, the longest first, to leave least over."""
    alike = defaultdict(list)
    for region in regions:
        left, right, low, high = region.bounds
        alike[region.bucket or (region.cells, right - left, high - low, region.sealed)].append(region)
    shares = [Share(tuple(group)) for group in alike.values()]
    shares.sort(key=lambda share: (not share.regions[0].bucket, -share.cells))
    if not shares or not (shares[0].regions[0].bucket or any(map(is_named, game.labels))):
        return (), tuple(shares)
    parts = defaultdict(list)
    for label in tidy_labels(game):
        parts[label.text if label.number is None else None].append(label)
    shares[0] = replace(shares[0], parts=tuple(parts.pop(None, ())))
    longest = sorted(parts.values(), key=lambda labels: -Share((), tuple(labels)).pieces)[:_MOST_PARTS]
    fitting = [_fitting(game, share.regions[0]) for share in shares[:_MOST_SHARES]]
    ways = [_Way(tuple(share.excess for share in shares[:_MOST_SHARES]))]
    for labels in longest:
        letters = set().union(*(game.pieces[label.start : label.end] for label in labels))
        cells = Share((), tuple(labels)).excess
        following = (way.deal(i, cells, letters <= fits) for way in ways for i, fits in enumerate(fitting))
        ways = heapq.nsmallest(_KEPT, following, key=_Way.misfit)
    for labels, i in zip(longest, ways[0].dealt, strict=True):
        shares[i] = replace(shares[i], parts=tuple(sorted([*shares[i].parts, *labels], key=lambda part: part.start)))
    return ways[0].misfit(), tuple(shares)


class _Way(NamedTuple):
    """The excess of each share, the share that each part was `dealt` to, and those that got a piece too wide."""

    excess: tuple[int, ...]
    dealt: tuple[int, ...] = ()
    unfit: tuple[int, ...] = ()

    def deal(self, share: int, cells: int, fits: bool) -> "_Way":
        excess = (*self.excess[:share], self.excess[share] + cells, *self.excess[share + 1 :])
        return _Way(excess, (*self.dealt, share), self.unfit if fits else (*self.unfit, share))

    def misfit(self) -> _Misfit:
        """A part is meant for a region that it does not fit only if the count is exact, as with a wrong key."""
        over = [abs(cells) for cells in self.excess]
        unlikely = sum(over[share] > 0 for share in self.unfit)
        return unlikely, sum(over), len(self.unfit), sum(map(bool, over)), sum(cells * cells for cells in over)


def _fitting(game: Game, region: Region) -> set[str]:
    """The pieces that lie inside the region in some position, reachable or not."""
    rows = [*row_masks([region])[region.bounds.low :], 0, 0, 0]
    windows = set(zip(rows, rows[1:], rows[2:], rows[3:], strict=False))

    def fits(shape: Shape) -> bool:
        left, low = map(min, zip(*shape, strict=True))
        return any(reduce(and_, (window[y - low] >> x - left for x, y in shape)) for window in windows)

    return {letter for letter, piece in game.rule_set.pieces.items() if any(map(fits, piece.shapes))}


def row_masks(regions: Sequence[Region]) -> list[int]:
    """The cells of the regions, row by row from y = 0, with bit x for column x."""
    rows = [0] * max((region.bounds.high for region in regions), default=0)
    for left, right, low, high in (box for region in regions for box in region.boxes):
        rows[low:high] = [row | (1 << right) - (1 << left) for row in rows[low:high]]
    return rows
