"""The counted rows of a game: until a row clears, every piece of a winning play lies wholly in them."""

from dataclasses import dataclass
from typing import Literal

from reducer.board.counts import cheapest, deficits, rows_needed
from reducer.search.outcome import Unsuited
from reducer.tetris import Game


class NoWells(Unsuited):
    """The game does not have wells. The message names the condition that fails."""


@dataclass(frozen=True)
class Counted:
    """`rows[y]` says whether row y of the stack is counted. They are forced `by` the count of cells, or by the limit.

    Under the limit there is one exception: a piece may stick out of them if it clears a row itself.
    """

    by: Literal["count", "limit"]
    rows: list[bool]


def counted_rows(game: Game) -> Counted:
    """Raises NoWells."""
    try:
        counted = Counted("count", _cheapest(game))
    except NoWells:
        # On a wider board, no one piece can fill a row above the limit.
        if game.limit is None or game.limit != len(game.board) or game.width <= 4 or not game.k:
            raise
        counted = Counted("limit", [True] * game.limit)
    if counted.rows[game.height - 1 :] == [True]:  # otherwise every piece enters with a cell outside the wells
        raise NoWells("the top row is one of the k rows" if counted.by == "count" else "the limit is the top row")
    return counted


def _cheapest(game: Game) -> list[bool]:
    """Clearing n rows fills at least the n smallest deficits. If those take all the queue's cells, and every other
    row has a greater deficit, no other choice of rows can be paid for."""
    if game.objective == "pieces":
        raise NoWells("the objective is pieces, and no limit lies on top of the stack")
    if not 0 < (needed := rows_needed(game) or 0) <= len(game.board):
        raise NoWells(f"k is {game.k}, and {len(game.board)} rows hold a filled cell")
    lacks = deficits(game.board, game.width)
    rows = cheapest(lacks, needed, game.width)
    if spare := 4 * len(game.pieces) - rows.cells:
        raise NoWells(f"{spare:,} spare cells" if spare > 0 else f"{-spare:,} cells too few")
    if rows.runner_up == rows.dearest:
        raise NoWells("there is a tie for the last of the k rows")
    return [lack <= rows.dearest for lack in lacks]
