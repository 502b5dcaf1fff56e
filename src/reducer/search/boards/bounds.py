"""What a count of cells says about a whole game."""

import bisect
import itertools

from reducer.tetris import Game


def useful_queue(game: Game) -> str:
    """The queue, up to the last piece that can decide the game. With a hold, one more piece is in view."""
    if game.objective == "pieces":
        return game.pieces[: game.k + game.hold]
    if game.objective == "tetrises" and not game.hold:
        return game.pieces[: game.pieces.rfind("I") + 1]
    return game.pieces


def spare_cells(game: Game) -> int:
    """The queue's cells, less those that the k cheapest rows lack."""
    cheapest = _deficits(game)[: game.k]
    return 4 * len(game.pieces) - sum(cheapest) - (game.k - len(cheapest)) * game.width


def most_points(game: Game) -> int:
    """A score that no play can pass, as the queue has too few cells for more."""
    if game.objective == "pieces":
        return len(game.pieces)
    cells = 4 * len(useful_queue(game))
    costs = [0, *itertools.accumulate(_deficits(game))]
    rows = bisect.bisect_right(costs, cells) - 1
    rows += (cells - costs[rows]) // game.width
    return min(rows // 4, game.pieces.count("I")) if game.objective == "tetrises" else rows


def _deficits(game: Game) -> list[int]:
    return sorted(game.width - row.bit_count() for row in game.board)
