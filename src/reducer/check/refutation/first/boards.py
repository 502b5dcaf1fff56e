"""Whole boards, with the exact moves: what one piece can make of them."""

from collections.abc import Iterable

from reducer.check.moves import Board, Mover
from reducer.check.refutation.counting import hopeless
from reducer.check.refutation.first.format import Boards
from reducer.check.refutation.first.wells import Choices
from reducer.check.refutation.lines import Rejected
from reducer.system.budget import Budget
from reducer.tetris import Game

State = tuple[Board, int]
"""A board and its score."""


def spell(board: Board) -> str:
    return " ".join(f"{column:x}" for column in board.columns)


def next_boards(
    game: Game, played: int, states: Iterable[State], line: Boards, wells: Choices | None, budget: Budget
) -> set[State]:
    """The states that a winning play can be in after the next piece. Raises Rejected if `line` leaves one out."""
    alive = set()
    for board, score in states:
        budget.check()
        placements = Mover(board, game.rule_set, game.pieces[played]).placements()
        if wells is not None and played < len(wells.prefix):
            placements &= wells.choices_on(played, board)
        for cells in sorted(placements):
            if (result := board.after(game, cells)) is None:
                continue
            after, total = result[0], score + result[1]
            if (after, total) in alive:
                continue
            if total >= game.k:
                raise Rejected(f"fixed at {list(cells)}, it wins the game")
            if not hopeless(game, played + 1, after, total):
                if (total, spell(after)) not in line.alive:
                    raise Rejected(f"fixed at {list(cells)}, it leads to a live board that is not listed")
                alive.add((after, total))
    return alive
