"""What can be said of any game without deciding it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from reducer.board.counts import rows_needed, spare_cells
from reducer.diagnosis.facts import Fact
from reducer.diagnosis.labels import end_of_blocks, labelled, name_piece
from reducer.diagnosis.layout import lay_out
from reducer.diagnosis.locks import FirstClear, Leak, find_leaks, first_clear
from reducer.diagnosis.obstacle import faulty_counts
from reducer.diagnosis.plays import Openings
from reducer.diagnosis.regions import Layout
from reducer.system.budget import Budget
from reducer.tetris import Game, play_to_dict


@dataclass(frozen=True)
class Explanation:
    """`game` has a label on every piece. `miscounts` are the counts that keep it from being won."""

    game: Game
    layout: Layout
    spare_cells: int | None
    miscounts: tuple[Fact, ...]
    first_clear: FirstClear
    leaks: tuple[Leak, ...]

    @property
    def paved(self) -> bool:
        """Whether the game is won by clearing rows that the starting board does not have, or may be."""
        rows = rows_needed(self.game)
        beyond = self.first_clear.piece is not None if rows is None else rows > len(self.game.board)
        return beyond and any(share.parts for share in self.layout.shares)

    @property
    def clearing(self) -> str:
        """The first clear in words, and whether a lock holds the rows until the blocks are placed."""
        game, least, play = self.game, self.first_clear.piece, self.first_clear.play
        if least is None:
            return "No row can clear in a play that can still win."
        end = end_of_blocks(game)
        if play is not None and len(play) == least:
            text = f"A row can first clear at {name_piece(game, least - 1)}."
        else:
            text = f"In a play that can still win, no row can clear before {name_piece(game, least - 1)}."
            text += "" if play is None else f" One does at piece {len(play)}."
        if least > end or not end:
            return text + " So the rows hold until the blocks are all placed." * bool(end)
        if play is not None and self.first_clear.row >= len(game.board):
            return f"{text} That row lies above the stack, and is made of pieces alone."
        if play is not None and len(play) <= end:
            return f"{text} So rows can clear early, while the blocks are being placed."
        return f"{text} Nothing was found that holds the rows until the blocks end, at piece {end:,}."


def examine(game: Game, numbers: Sequence[int] = (), budget: Budget | None = None) -> Explanation:
    """The scaled `numbers` of the game's instance serve if it has no labels. Raises OutOfBudget."""
    game, budget = labelled(game, numbers), budget or Budget()
    layout, openings = lay_out(game, budget), Openings(game, budget)
    clear = first_clear(openings)
    spare = spare_cells(game) if game.objective != "pieces" or clear.piece else openings.spare_room()
    miscounts, leaks = tuple(faulty_counts(openings, layout)), tuple(find_leaks(openings, layout))
    return Explanation(game, layout, spare, miscounts, clear, leaks)


def explanation_to_dict(found: Explanation) -> dict[str, Any]:
    game, clear = found.game, found.first_clear
    regions = [
        {"name": region.name, "bucket": region.bucket, "sealed": region.sealed, "cells": region.cells}
        | {"x": [region.bounds.left, region.bounds.right - 1], "y": [region.bounds.low, region.bounds.high - 1]}
        for region in found.layout.regions
    ]
    counts = [
        {"regions": [region.name for region in share.regions], "cells": share.cells}
        | {"meant_for": share.names, "pieces": share.pieces, "excess": share.excess if share.parts else None}
        for share in found.layout.shares
    ]
    leaks = [
        {"piece": leak.index + 1, "letter": game.pieces[leak.index], "cells": leak.cells, "region": leak.region.name}
        for leak in found.leaks
    ]
    return {
        "spare_cells": found.spare_cells,
        "regions": regions,
        "counts": counts,
        "miscounts": [fact.text for fact in found.miscounts],
        "first_clear": clear.piece,
        "first_clear_play": None if clear.play is None else play_to_dict(clear.play)["play"],
        "leaks": leaks,
    }
