"""Finding the layout of a game: which of its hollows are the buckets, and which pieces are meant for each region.

A game does not say so. The buckets are taken to be the largest s hollows of one size, and each other part of the queue
to be meant for the region whose cells it makes up best.
"""

import heapq
import itertools
import string
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from operator import and_
from typing import NamedTuple

from reducer.diagnosis.basins import Basin, find_basins
from reducer.diagnosis.labels import Unnamed, blocks, letter_runs, tidy_labels
from reducer.diagnosis.regions import Layout, Region, Share, row_masks
from reducer.system.budget import Budget
from reducer.tetris import Game, Label
from reducer.tetris.rules import Shape

_Misfit = tuple[int, ...]

_MOST_GUESSES = 6
"""Hollows that are tried as the bucket when s is 1."""

_LONG_RUN = 8
_MOST_SHARES = 8
_MOST_PARTS = 32
_KEPT = 100
"""The best ways to share out the parts so far, which are the ones extended."""


def lay_out(game: Game, budget: Budget | None = None) -> Layout:
    """The layout of a game whose pieces all have labels. Without blocks it has no buckets."""
    wholes = find_basins(game, budget or Budget())
    guesses = [_share_out(game, _regions(wholes, buckets)) for buckets in _buckets(wholes, blocks(game))]
    return Layout(min(guesses, key=lambda guess: (guess[0][:3], -len(guess[1])))[1])


def _buckets(wholes: list[Basin], own: list[Label]) -> list[list[Basin]]:
    """The choices of buckets that are worth trying for these blocks. Hollows that are alike must not be mere pits."""
    s, brought = len(own) // 3, Share((), tuple(own)).excess
    wholes = sorted((whole for whole in wholes if not whole.sealed), key=lambda whole: -whole.cells)
    basins = sorted((basin for whole in wholes for basin in whole.within()), key=lambda basin: basin.size, reverse=True)
    if s <= 1:
        return [[basin] for basin in basins[: s * _MOST_GUESSES]] or [[]]
    for (cells, _), group in itertools.groupby(basins, key=lambda basin: basin.size):
        alike = list(group)
        if len(alike) >= s and 4 * s * cells >= min(brought, sum(whole.cells for whole in wholes[:s])):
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
    named = any(not isinstance(label, Unnamed) for label in game.labels)
    if not shares or not (shares[0].regions[0].bucket or named):
        return (), tuple(shares)
    parts = defaultdict(list)
    for label in tidy_labels(game):
        for run in _runs(game, label) if label.number is None else [label]:
            parts[(run.text, run.start - label.start) if label.number is None else None].append(run)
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
    for (i, _), (j, fits) in itertools.permutations(enumerate(fitting), 2):
        shares[i], shares[j] = _evened(game, shares[i], shares[j], fits)
    return ways[0].misfit(), tuple(shares)


def _evened(game: Game, giver: Share, taker: Share, fits: set[str]) -> tuple[Share, Share]:
    """A run of equal pieces may serve two kinds of region, if that makes both counts exact."""
    pieces, rest = divmod(giver.excess, 4)
    for part in giver.parts if pieces > 0 and not rest and taker.excess == -giver.excess else ():
        letters, cut = set(game.pieces[part.start : part.end]), part.end - pieces
        if part.number is None and cut > part.start and len(letters) == 1 and letters <= fits:
            kept = tuple(replace(own, end=cut) if own is part else own for own in giver.parts)
            return replace(giver, parts=kept), replace(taker, parts=(*taker.parts, replace(part, start=cut)))
    return giver, taker


def _runs(game: Game, label: Label) -> list[Label]:
    """A part that is a few runs of equal pieces, such as closers and then a shaft, may be meant for several regions."""
    runs = letter_runs(game.pieces, label.start, label.end)
    if max(end - start for start, end in runs) < _LONG_RUN:
        return [label]
    return [replace(label, start=start, end=end) for start, end in runs]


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
