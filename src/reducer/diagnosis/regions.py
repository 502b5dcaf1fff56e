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
from functools import cached_property

from reducer.budget import Budget
from reducer.diagnosis.basins import Basin, Box, find_basins
from reducer.diagnosis.facts import listed
from reducer.diagnosis.labels import blocks, is_named, tidy_labels
from reducer.tetris import Game, Label

_MOST_GUESSES = 6
"""Hollows that are tried as the bucket when s is 1."""

_MOST_SHARES = 8
_MOST_PARTS = 32
_KEPT = 50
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
        return f"regions {listed(region.name for region in self.regions)}"

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(part.text if part.number is None else "blocks" for part in self.parts))

    @property
    def meant(self) -> str:
        """The parts in words; empty if there are none."""
        return listed(dict.fromkeys(f"'{part.text}'" if part.number is None else "the blocks" for part in self.parts))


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
    return Layout(min(guesses, key=lambda shares: (_misfit([share.excess for share in shares])[0], -len(shares))))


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


def _share_out(game: Game, regions: list[Region]) -> tuple[Share, ...]:
    """The blocks are meant for the buckets. The other parts are dealt out, the longest first, to leave least over."""
    alike = defaultdict(list)
    for region in regions:
        left, right, low, high = region.bounds
        alike[region.bucket or (region.cells, right - left, high - low, region.sealed)].append(region)
    shares = sorted(
        (Share(tuple(group)) for group in alike.values()), key=lambda s: (not s.regions[0].bucket, -s.cells)
    )
    if not shares or not (shares[0].regions[0].bucket or any(map(is_named, game.labels))):
        return tuple(shares)
    parts = defaultdict(list)
    for label in tidy_labels(game):
        parts[label.text if label.number is None else None].append(label)
    own = parts.pop(None, [])
    longest = sorted(parts.values(), key=lambda labels: -Share((), tuple(labels)).pieces)[:_MOST_PARTS]
    shares[0] = replace(shares[0], parts=tuple(own))
    ways = [([share.excess for share in shares[:_MOST_SHARES]], list[int]())]
    for labels in longest:
        cells = Share((), tuple(labels)).excess
        following = (
            ([*excess[:i], excess[i] + cells, *excess[i + 1 :]], [*dealt, i])
            for excess, dealt in ways
            for i in range(len(excess))
        )
        ways = heapq.nsmallest(_KEPT, following, key=lambda way: _misfit(way[0]))
    for labels, i in zip(longest, ways[0][1], strict=True):
        shares[i] = replace(shares[i], parts=tuple(sorted([*shares[i].parts, *labels], key=lambda part: part.start)))
    return tuple(shares)


def _misfit(excess: Sequence[int]) -> tuple[int, int, int]:
    """The cells left over or lacking; then the fewer shares that have any, and the more evenly, the better."""
    return sum(map(abs, excess)), sum(map(bool, excess)), sum(cells * cells for cells in excess)
