"""The cells that a game's objective needs, against those that its queue brings."""

from collections import Counter

from reducer.tetris import Game


def rows_needed(game: Game) -> int | None:
    """How many rows every win clears; None if the objective is to survive."""
    if game.objective == "empty":
        return max(len(game.board), 1) + game.k - 1 if game.k else 0
    return {"rows": game.k, "tetrises": 4 * game.k}.get(game.objective)


def cells_needed(game: Game, rows: int) -> int:
    """The empty cells of the `rows` fullest rows. No play clears so many rows with fewer."""
    cells = 0
    for filled, times in sorted(Counter(map(int.bit_count, game.board)).items(), reverse=True):
        cells += min(times, rows) * (game.width - filled)
        rows -= min(times, rows)
    return cells + rows * game.width


def spare_cells(game: Game) -> int | None:
    """The cells that the queue brings beyond those needed; negative if it brings too few, and None for survival."""
    rows = rows_needed(game)
    return None if rows is None else 4 * len(game.pieces) - cells_needed(game, rows)


def counted_top(game: Game) -> int:
    """The top of the stack; or, if no cell is to spare, of the rows that every win clears."""
    rows, gaps = rows_needed(game), [game.width - row.bit_count() for row in game.board]
    if not rows or rows >= len(gaps) or 4 * len(game.pieces) > cells_needed(game, rows):
        return len(gaps)
    most = sorted(gaps)[rows - 1]
    return 1 + max(y for y, gap in enumerate(gaps) if gap <= most)
