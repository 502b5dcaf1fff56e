"""The argument "boards": try every placement, with the exact moves, on every board that the count leaves alive.

Its one line says how many states the search visited after each piece. The boards themselves would add nothing,
since the checker must make each one anyway. The numbers bound its work, and a search that lost a state is found out.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from reducer.check.board import Board
from reducer.check.moves import Mover, next_pieces, outcome
from reducer.check.refutation.counting import deficits, too_few
from reducer.check.refutation.lines import Lines
from reducer.check.ruling import Rejected
from reducer.formats.refutation import Count
from reducer.system.budget import Budget
from reducer.tetris import Game


class _BoardState(NamedTuple):
    """`spare` is as for `next_pieces`."""

    board: Board
    score: int
    spare: str


def follow_boards(
    game: Game, lines: Lines, budget: Budget, lost: Callable[[Board, str, int], bool] | None = None
) -> None:
    """Raises Rejected if a play wins, or if more states are alive than the line says.

    Another rule may add that a board is `lost`, given the unplayed pieces and the points that are still needed.
    """
    visited, start = lines.field("alive", list[Count]), _BoardState(Board.of(game), 0, game.pieces[:1])
    states = set() if _hopeless(game, game.pieces, deficits(game.rows), 0) else {start}
    for played in range(len(game.pieces)):
        if lost is not None:
            states = {s for s in states if not lost(s.board, s.spare + game.pieces[played + 1 :], game.k - s.score)}
        if not states:
            return
        lines.tally("boards", played, len(states), visited)
        states = {after for state in states for after in _successors(game, played, state, budget)}


def _successors(game: Game, played: int, state: _BoardState, budget: Budget) -> Iterator[_BoardState]:
    """The live states that one more piece leads to."""
    before = deficits(state.board.rows())
    for letter, spare in next_pieces(state.spare, game.pieces[played + 1 : played + 2] or None, game.hold):
        unplayed = (spare or "") + game.pieces[played + 2 :]
        for cells in sorted(Mover(state.board, game.rule_set, letter).placements()):
            budget.check()
            if (turn := outcome(game, state.board, cells)) is None:
                continue
            after = _BoardState(turn[0], state.score + turn[1], unplayed[:1])
            if after.score >= game.k:
                raise Rejected(f"boards: piece {played + 1}, fixed at {list(cells)}, wins the game")
            lacks = before + [game.width] * (max(y for _, y in cells) + 1 - len(before))
            for _, y in cells:
                lacks[y] -= 1
            if not _hopeless(game, unplayed, list(filter(None, lacks)), after.score):
                yield after


def _hopeless(game: Game, unplayed: str, lacks: list[int], score: int) -> bool:
    if game.objective == "tetrises" and not game.hold:  # the last point is scored by an I
        unplayed = unplayed[: unplayed.rfind("I") + 1]
    return too_few(game, unplayed, lacks, game.k - score)
