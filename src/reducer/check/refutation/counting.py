"""Counting cells. A row keeps its cells as it moves down, so it clears only once its deficit has been filled."""

from reducer.check.moves import Board
from reducer.check.refutation.lines import Rejected
from reducer.tetris import Game


def deficits(board: Board) -> list[int]:
    """The number of empty cells in each row, from the floor to the top of the stack."""
    stack = max(board.columns).bit_length()
    columns = [f"{column:b}"[::-1].ljust(stack, "0") for column in board.columns]
    return [row.count("0") for row in zip(*columns, strict=True)] if stack else []


def hopeless(game: Game, played: int, board: Board, score: int) -> bool:
    """Whether the pieces after the first `played` are too few to bring `score` up to k."""
    return too_few(game, game.pieces[played:], deficits(board), game.k - score)


def too_few(game: Game, unplayed: str, lacks: list[int], need: int) -> bool:
    """Whether the `unplayed` pieces, in any order, cannot score `need` > 0 points on rows with the deficits `lacks`."""
    cells = 4 * len(unplayed)
    if game.objective == "pieces":
        return len(unplayed) < need
    if game.objective == "empty":  # whole pieces must fill all these rows and any number of fresh ones
        costs = [sum(lacks) + fresh * game.width for fresh in range(5)]  # four more rows change nothing modulo 4
        return not any(0 < cost <= cells and cost % 4 == 0 for cost in costs)
    if game.objective == "tetrises":
        if unplayed.count("I") < need:  # no other piece spans four rows
            return True
        need *= 4
    cheapest = sorted(lacks)[:need]
    return sum(cheapest) + (need - len(cheapest)) * game.width > cells


def check_rows(game: Game, rows: set[int]) -> None:
    """Check that a winning play clears just `rows`, and that every cell of the whole queue lands in them."""
    lacks = dict(enumerate(deficits(Board.of(game))))
    if game.objective != "rows" or len(rows) != game.k or not rows or not rows <= lacks.keys():
        raise Rejected(f"the count: the objective, {game.k} {game.objective}, is not to clear the {len(rows)} counted")
    counted = [lacks.pop(y) for y in rows]
    if sum(counted) != 4 * len(game.pieces):
        raise Rejected(f"the count: the rows lack {sum(counted)} cells, but the queue has {4 * len(game.pieces)}")
    if max(counted) >= min(lacks.values(), default=game.width):
        raise Rejected("the count: a row that is not counted is as cheap to fill as one that is")
