"""What a count of cells says about a game.

A row's **deficit** is the number of its empty cells. Rows keep their identity as they shift and a cell never leaves its
row, so no play clears n rows with fewer cells than the n smallest deficits add up to. Those are the **cheapest** rows.
"""

import bisect
import itertools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from reducer.tetris import Game


class Cheapest(NamedTuple):
    """The cheapest rows lack so many `cells`, and at most `dearest` each. No other row lacks fewer than `runner_up`."""

    cells: int
    dearest: int
    runner_up: int


def deficits(rows: Sequence[int], width: int) -> list[int]:
    """Of rows that have bit x set where column x is filled."""
    deficit = {row: width - row.bit_count() for row in set(rows)}
    return list(map(deficit.__getitem__, rows))


def cheapest(deficits: Iterable[int], rows: int, width: int) -> Cheapest:
    """The cheapest so many `rows`, among those with the `deficits` and any number of empty ones."""
    ordered = sorted(deficits)
    if (fresh := rows - len(ordered)) > 0:
        return Cheapest(sum(ordered) + fresh * width, width, width)
    return Cheapest(sum(ordered[:rows]), ordered[rows - 1] if rows else 0, ordered[rows] if fresh else width)


def rows_needed(game: Game) -> int | None:
    """How many rows every win clears, at the least. None if the objective is to survive."""
    if game.objective == "empty":
        return max(len(game.board), 1) + game.k - 1 if game.k else 0
    return {"rows": game.k, "tetrises": 4 * game.k}.get(game.objective)


def cheapest_rows(game: Game, rows: int) -> Cheapest:
    """On the starting board."""
    return cheapest(deficits(game.board, game.width), rows, game.width)


def spare_cells(game: Game) -> int | None:
    """The cells that the queue brings beyond those needed. Negative if it brings too few, and None for survival."""
    rows = rows_needed(game)
    return None if rows is None else 4 * len(game.pieces) - cheapest_rows(game, rows).cells


def useful_queue(game: Game) -> str:
    """The queue, up to the last piece that can decide the game. With a hold, one more piece is in view."""
    if game.objective == "pieces":
        return game.pieces[: game.k + game.hold]
    if game.objective == "tetrises" and not game.hold:  # only an I spans four rows
        return game.pieces[: game.pieces.rfind("I") + 1]
    return game.pieces


def most_points(game: Game) -> int:
    """A score that no play can pass, as the queue has too few cells for more."""
    if game.objective == "pieces":
        return len(game.pieces)
    cells = 4 * len(useful_queue(game))
    costs = [0, *itertools.accumulate(sorted(deficits(game.board, game.width)))]
    rows = bisect.bisect_right(costs, cells) - 1
    rows += (cells - costs[rows]) // game.width
    return min(rows // 4, game.pieces.count("I")) if game.objective == "tetrises" else rows
