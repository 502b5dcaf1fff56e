"""Why the game of a YES instance cannot be won: a count that does not add up, or else where the best play sticks."""

from collections.abc import Iterator

from reducer.board.counts import cheapest_rows, rows_needed, spare_cells
from reducer.diagnosis.basins import counted_top
from reducer.diagnosis.facts import Diagnosis, Fact
from reducer.diagnosis.furthest import find_furthest, is_locked
from reducer.diagnosis.labels import labelled, name_piece
from reducer.diagnosis.layout import lay_out
from reducer.diagnosis.plays import Openings
from reducer.diagnosis.regions import Layout, Share
from reducer.system.budget import Budget
from reducer.system.text import counted
from reducer.tetris import Game

_TRIED = {
    "all": "No play gets past {}. ",
    "tidy": "No play that builds up from the floor gets past {}. ",
    "some": "The furthest play found sticks at {}. ",
}
_ENDS = {
    "hole": "At best it leaves the cell {cell}{where}, which no piece can fill.",
    "unreachable": "Under {game.rules_in_words}, no piece can reach the cell {cell}{where}, even at the start.",
    "sticks-out": "It has no place within the rows to clear; at best it wastes the cell {cell}, and none is to spare.",
    "limit": "It has no place below the limit of {game.limit}; at best it fills the cell {cell}.",
    "no-room": "It has no room to enter.",
    "queue-ends": "The queue ends there, short of {game.k} {game.counts}.",
}


def find_obstacle(game: Game, *, timeout: float | None = None) -> Diagnosis:
    """What stands in the way in a game that is known to be lost.

    After `timeout` seconds, the furthest play found so far stands.
    """
    game = labelled(game)
    layout, openings = lay_out(game), Openings(game, Budget())
    if facts := tuple(faulty_counts(openings, layout)):
        return Diagnosis(facts)
    if (furthest := find_furthest(openings, layout, Budget(timeout))) is None:
        return Diagnosis((), "Every count adds up, and no play was followed to its end in the time allowed.")
    cell = furthest.cell
    region = layout.at(*cell) if cell and (openings.earliest_clear or len(game.pieces)) >= furthest.piece else None
    piece = name_piece(game, furthest.index, furthest.piece) if furthest.piece else "the start"
    text = "" if furthest.end == "unreachable" else _TRIED[furthest.tried].format(piece)
    text += _ENDS[furthest.end].format(cell=cell, game=game, where=f" of {region.title}" if region else "")
    if furthest.end in ("hole", "unreachable") and not is_locked(openings):
        text += " Plays that open such a cell again, by clearing the rows above it, were left aside."
    stuck = Fact("stuck", text, furthest.piece or None, {"end": furthest.end, "cell": cell})
    return Diagnosis((stuck, *uneven_counts(game, layout)), furthest=furthest)


def uneven_counts(game: Game, layout: Layout, but_for: int = 0) -> list[Fact]:
    """The regions whose cells are not those of their pieces, if all must be filled; `but_for` a small surplus."""
    if not layout.buckets or rows_needed(game) != counted_top(game):
        return []
    return [_miscount(share) for share in layout.shares if not 0 <= share.excess <= but_for]


def faulty_counts(openings: Openings, layout: Layout) -> Iterator[Fact]:
    """The regions whose cells are not those of their pieces, by more than is to spare; then the game's own total."""
    game, rows = openings.game, rows_needed(openings.game)
    supplied = 4 * len(game.pieces)
    yield from uneven_counts(game, layout, but_for=max(0, spare_cells(game) or 0))
    if rows is not None and (needed := cheapest_rows(game, rows).cells) > supplied:
        text = f"The queue is short: {counted(rows, 'row')} need {needed:,} cells, and it brings {supplied:,}."
        yield Fact("shortage", text, None, {"needed": needed, "supplied": supplied})
    elif rows is None and game.k > len(game.pieces):
        text = f"The queue is short: it has {counted(len(game.pieces), 'piece')}, and k is {game.k:,}."
        yield Fact("shortage", text, None, {"needed": 4 * game.k, "supplied": supplied})
    elif rows is None and not openings.earliest_clear and (lacking := -(openings.spare_room() or 0)) > 0:
        yield from (_miscount(share) for share in layout.shares[:1] if layout.buckets and share.excess > 0)
        text = f"The board is too small: no row can clear, {counted(game.k, 'piece')} bring {4 * game.k:,} cells,"
        text += f" and only {4 * game.k - lacking:,} are within reach below the limit."
        yield Fact("shortage", text, None, {"needed": 4 * game.k, "supplied": 4 * game.k - lacking})


def _miscount(share: Share) -> Fact:
    first, count = share.regions[0], len(share.regions)
    _, _, low, high = first.bounds
    size = f"{counted(first.cells, 'cell')} in {counted(high - low, 'row')}"
    alike = all(region.cells == first.cells for region in share.regions)
    text = f"{share.title[0].upper()}{share.title[1:]} "
    text += f"has {size}" if count == 1 else f"have {share.cells:,} cells" + f" ({size} each)" * alike
    pronoun = "it" if count == 1 else "them"
    if not share.parts:
        text += f", but no piece is meant for {pronoun}."
    else:
        text += f", but the {counted(share.pieces, 'piece')} meant for {pronoun} ({share.meant})"
        text += f" bring {4 * share.pieces:,}: {counted(abs(share.excess), 'cell')}"
        text += " too many." if share.excess > 0 else " too few."
        rows, rest = divmod(abs(share.excess), count * _usual_width(share))
        if not rest:
            text += f" So {'it is' if count == 1 else 'each is'} {counted(rows, 'row')} too"
            text += f" {'short' if share.excess > 0 else 'tall'} for its pieces."
    names = [region.name for region in share.regions]
    figures = {"regions": names, "buckets": first.bucket, "cells": share.cells, "pieces": share.pieces}
    return Fact("region-count", text, None, figures)


def _usual_width(share: Share) -> int:
    """The width of a region whose walls are straight for most of its height; else more than any excess."""
    region = share.regions[0]
    left, right, low, high = max(region.boxes, key=lambda box: box.high - box.low)
    return right - left if 2 * (high - low) > region.bounds.high - region.bounds.low else abs(share.excess) + 1
