"""What keeps the rows from clearing, and the blocks in their buckets: when a row can first clear, and what leaks."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from reducer.check.trajectory import spell_cells
from reducer.diagnosis.facts import Fact
from reducer.diagnosis.labels import blocks, name_piece
from reducer.diagnosis.plays import Opening, Openings
from reducer.diagnosis.regions import Layout, Region, Share, why_open
from reducer.search.moves import bits
from reducer.tetris import Cell, Game, Play
from reducer.tetris.rules import PIECES

_WIDTHS = (6, 300)
_WORK = 20_000
_MOST_SHARES = 16


@dataclass(frozen=True)
class FirstClear:
    """In a play that can still win, no row clears before `piece`, from 1; None if none can before the queue ends.

    `play` is the shortest opening found that does clear a row. If it has as many pieces, `piece` is exact.
    """

    piece: int | None
    play: Play | None = None


@dataclass(frozen=True)
class Leak:
    """The piece at `index` of the queue, though it belongs to a block, can come to rest on `cells` of `region`."""

    index: int
    cells: tuple[Cell, ...]
    region: Region
    share: Share

    def fact(self, game: Game) -> Fact:
        text = f"The lock leaks: {name_piece(game, self.index)} can lie at {spell_cells(self.cells)},"
        text += f" in {self.region.title}, which is no bucket. {why_open(self.share)}"
        return Fact(
            "leak", text, None, {"region": self.region.name, "cells": self.cells, "meant_for": self.share.names}
        )


def earliest_clear(openings: Openings) -> int | None:
    """The first piece by which each gap of some row is within reach of a piece so far, and enough pieces have come."""
    game, board, start = openings.game, openings.frame, openings.start
    room, covered, best = openings.room(), 0, None
    allowed = room & board.rows(0, game.height if game.limit is None else game.limit)
    last = 0  # the piece that clears the row may pass the limit, or leave the rows that it clears with
    for index in sorted(map(game.pieces.index, set(game.pieces))):
        covered |= openings.cover(game.pieces[index], start.filled, allowed)
        last |= openings.cover(game.pieces[index], start.filled, room) if allowed != room else 0
        free, lacking, beyond = (
            board.unpack(board.everything & ~(start.filled | cells)) for cells in (0, covered, covered | last)
        )
        for gaps, open_, unreached in set(zip(free, lacking, beyond, strict=True)):
            if not unreached and open_ < (open_ & -open_ or 1) << 4:
                piece = max(index + 1 - game.hold, _pieces_for(game, gaps))
                best = piece if best is None else min(best, piece)
    return best if best is not None and best <= len(game.pieces) else None


def _pieces_for(game: Game, gaps: int) -> int:
    """The fewest pieces that can fill these cells of one row. A piece's cells in a row lie side by side."""
    runs = [len(run) for run in f"{gaps:b}".split("0") if run]
    widest = {letter: 4 if letter == "I" else 2 if letter == "O" else 3 for letter in PIECES}
    brought = itertools.accumulate(map(widest.__getitem__, game.pieces))
    by_cells = next((count for count, cells in enumerate(brought, 1) if cells >= sum(runs)), len(game.pieces) + 1)
    return max(by_cells - game.hold, sum(-(-run // 4) for run in runs))


def first_clear(openings: Openings) -> FirstClear:
    """`earliest_clear`, sharpened by trying openings for a little while."""
    least, shortest = earliest_clear(openings), None
    if least is None:
        return FirstClear(None)
    enough = openings.work + _WORK

    def alive(at: Opening) -> bool:
        return not openings.over_limit(at) and openings.can_pay(at)

    for width in _WIDTHS if least * openings.game.width < _WORK // 20 else ():
        for level, whole in openings.beam(width, alive, lambda at: 0 if at.cleared else min(at.gaps)):
            if not level:
                if whole:
                    return FirstClear(None)
            elif level[0].cleared:
                shortest = level[0] if shortest is None or level[0].length < shortest.length else shortest
                break
            elif whole:
                least = max(least, level[0].length + 1)
            if openings.work > enough:
                break
        if openings.work > enough or (shortest and shortest.length == least):
            break
    return FirstClear(least, shortest and openings.play(shortest))


def find_leaks(openings: Openings, layout: Layout) -> Iterator[Leak]:
    """For each kind of region that is no bucket, the first piece of a block that rests in it on the starting board."""
    game, board = openings.game, openings.frame
    firsts: dict[str, int] = {}
    for block in blocks(game):
        pieces = game.pieces[block.start : block.end]
        firsts = {letter: block.start + pieces.index(letter) for letter in set(pieces)} | firsts
    others = [
        share for share in layout.shares[:_MOST_SHARES] if not (share.regions[0].bucket or share.regions[0].sealed)
    ]
    if not others or not layout.buckets:
        return
    resting = {letter: board.resting(letter, openings.start.filled, openings.budget.check) for letter in firsts}
    for share in others:
        inside = openings.cells_of(share.regions)
        for letter in sorted(firsts, key=firsts.__getitem__):
            fits = {form.mask: fit for form, fit in zip(board.forms[letter], board.fits(letter, inside), strict=True)}
            found = [mask << next(bits(at & fits[mask])) for mask, at in resting[letter].items() if at & fits[mask]]
            if found:
                cells = min(map(board.cells, found), key=lambda cells: sum(y for _, y in cells))
                region = layout.at(*cells[0])
                assert region is not None, "the piece lies inside the share"
                yield Leak(firsts[letter], cells, region, share)
                break
