"""Where a play put the pieces of each block, and what became of the rows."""

import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from reducer.check import Replay
from reducer.diagnosis.labels import blocks
from reducer.diagnosis.layout import lay_out
from reducer.diagnosis.regions import Layout, Region
from reducer.tetris import Game, Label


@dataclass(frozen=True)
class BlockPiece:
    """A piece of a block: its number in the play from 1, its index in the queue, and its region, if it is in one."""

    piece: int
    index: int
    region: Region | None


@dataclass(frozen=True)
class Ledger:
    """The `entries` of each of the `blocks`. A piece counts for the region that holds most of its cells.

    `cleared` gives the piece that cleared each row of the starting board, by the row's first y, and `given_up` the
    rows that were never cleared.
    """

    layout: Layout
    blocks: tuple[Label, ...]
    entries: tuple[tuple[BlockPiece, ...], ...]
    cleared: dict[int, int]
    given_up: tuple[int, ...]

    @cached_property
    def rows(self) -> tuple[tuple[int, ...], ...]:
        """A row for each block, in queue order: its pieces in each bucket, and then all its others."""
        rows, buckets = [], self.layout.buckets
        for block, entries in zip(self.blocks, self.entries, strict=True):
            counts = Counter(entry.region.name for entry in entries if entry.region)
            inside = [counts[bucket.name] for bucket in buckets]
            rows.append((*inside, block.end - block.start - sum(inside)))
        return tuple(rows)

    @property
    def numbers(self) -> list[int]:
        return [block.number or 0 for block in self.blocks]

    @property
    def target(self) -> Fraction:
        """T, as the game has it: the instance's, scaled."""
        return Fraction(sum(self.numbers), max(1, len(self.blocks) // 3))

    @cached_property
    def totals(self) -> tuple[Fraction, ...]:
        """The sum of the numbers in each bucket. A block that was split is shared out as its pieces were."""
        parts = [
            (Fraction(number, sum(row[:-1]) or 1), row) for number, row in zip(self.numbers, self.rows, strict=True)
        ]
        return tuple(sum((each * row[i] for each, row in parts), Fraction()) for i in range(len(self.layout.buckets)))

    @property
    def early(self) -> dict[int, int]:
        """Those of `cleared` that went before the blocks were all placed, but for a piece that waits in a hold."""
        last = max((entry.piece for entries in self.entries for entry in entries), default=0)
        return {y: piece for y, piece in self.cleared.items() if piece < min(last, self.blocks[-1].end)} if last else {}


def keep_ledger(game: Game, replay: Replay) -> Ledger:
    """The ledger of a replay. The game has a label on every piece."""
    layout, found = lay_out(game), blocks(game)
    standing = list(range(len(game.board)))  # the first y of each starting row that is left; new rows lie above them
    entries, cleared = dict[int, BlockPiece](), dict[int, int]()
    for piece, (index, cells, gone) in enumerate(zip(replay.pieces, replay.cells, replay.cleared, strict=True), 1):
        regions = [region for x, y in cells if y < len(standing) and (region := layout.at(x, standing[y]))]
        names = [region.name for region in regions]
        entries[index] = BlockPiece(piece, index, max(regions, key=lambda one: names.count(one.name), default=None))
        cleared |= {standing.pop(y): piece for y in reversed(gone) if y < len(standing)}
    by_block = (tuple(entries[i] for i in range(block.start, block.end) if i in entries) for block in found)
    return Ledger(layout, tuple(found), tuple(by_block), cleared, tuple(standing))


def amount(value: Fraction) -> str:
    return f"{float(value):.2f}" if value.denominator > 1 else str(value)


def table(ledger: Ledger) -> Iterator[list[str]]:
    """The ledger as cells of text: a heading, the rows, and each bucket's total against T."""
    yield ["block", "number", *(bucket.title for bucket in ledger.layout.buckets), "elsewhere"]
    for place, number, row in zip(itertools.count(1), ledger.numbers, ledger.rows):
        yield [str(place), str(number), *map(str, row)]
    signs = ("=><"[(total > ledger.target) - (total < ledger.target)] for total in ledger.totals)
    yield ["total", f"T = {amount(ledger.target)}", *map("{} {} T".format, map(amount, ledger.totals), signs), ""]
