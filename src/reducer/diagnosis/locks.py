"""What keeps the rows from clearing, and the blocks in their buckets: when a row can first clear, and what leaks."""

from collections.abc import Iterator
from dataclasses import dataclass

from reducer.board.moves import bits
from reducer.check.trajectory import spell_cells
from reducer.diagnosis.facts import Fact
from reducer.diagnosis.labels import blocks, name_piece
from reducer.diagnosis.plays import Opening, Openings
from reducer.diagnosis.regions import Layout, Region, Share, leak_words
from reducer.tetris import Cell, Game, Play

_WIDTHS = (4, 60)
_WORK = 6_000
_MOST_SHARES = 16
_DENT_ROWS = 4


@dataclass(frozen=True)
class FirstClear:
    """In a play that can still win, no row clears before `piece`, from 1; None if none can before the queue ends.

    `play` is the shortest opening found that does clear a `row`. If it has as many pieces, `piece` is exact.
    """

    piece: int | None
    play: Play | None = None
    row: int = 0


@dataclass(frozen=True)
class Leak:
    """The piece at `index` of the queue, though it belongs to a block, can come to rest on `cells` of `region`."""

    index: int
    cells: tuple[Cell, ...]
    region: Region
    share: Share

    def fact(self, game: Game) -> Fact:
        what, how = leak_words(game, self.share)
        text = f"{what}: {name_piece(game, self.index)} can lie at {spell_cells(self.cells)},"
        text += f" in {self.region.title}, which is no bucket. {how}"
        return Fact(
            "leak", text, None, {"region": self.region.name, "cells": self.cells, "meant_for": self.share.names}
        )


def first_clear(openings: Openings) -> FirstClear:
    """`openings.earliest_clear`, sharpened by trying openings for a little while."""
    least, shortest = openings.earliest_clear, None
    if least is None:
        return FirstClear(None)
    enough = openings.work + _WORK

    def alive(at: Opening) -> bool:
        return not openings.over_limit(at) and openings.can_pay(at)

    for width in _WIDTHS if least * openings.game.width < _WORK // 8 else ():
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
    return FirstClear(least, openings.play(shortest), min(shortest.cleared)) if shortest else FirstClear(least)


def find_leaks(openings: Openings, layout: Layout) -> Iterator[Leak]:
    """For each kind of region that is no bucket, the first piece of a block that rests in it on the starting board."""
    game, board = openings.game, openings.frame
    firsts: dict[str, int] = {}
    for block in blocks(game):
        pieces = game.pieces[block.start : block.end]
        firsts = {letter: block.start + pieces.index(letter) for letter in set(pieces)} | firsts
    others = [share for share in layout.shares[:_MOST_SHARES] if _is_off_limits(game, share)]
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


def _is_off_limits(game: Game, share: Share) -> bool:
    """Open regions other than buckets; but not shallow dents that no other pieces fill, which the blocks may pave."""
    region = share.regions[0]
    dent = not share.parts and region.bounds.low >= len(game.board) - _DENT_ROWS
    return not (region.bucket or region.sealed or dent)
