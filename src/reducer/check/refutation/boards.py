"""The argument "boards": try every placement, with the exact moves, on every board that the count leaves alive.

Its one line says how many states the search visited after each piece. The boards themselves would add nothing,
since the checker must make each one anyway. The numbers bound its work, and a search that lost a state is found out.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec import Struct

from reducer.check.moves import Board, Mover
from reducer.check.refutation.counting import deficits, too_few
from reducer.check.refutation.lines import Count, Lines, Rejected
from reducer.system.budget import Budget
from reducer.tetris import Game


class _Visited(Struct):
    alive: list[Count]


class _State(NamedTuple):
    """Once n pieces are fixed, just one of the first n + 1 is unplayed, in the hold or not. That is the `spare`."""

    board: Board
    score: int
    spare: str


def follow_boards(
    game: Game, lines: Lines, budget: Budget, lost: Callable[[Board, str, int], bool] | None = None
) -> None:
    """Raises Rejected if a play wins, or if more states are alive than the line says.

    Another rule may add that a board is `lost`, given the unplayed pieces and the points that are still needed.
    """
    visited = iter(lines.take(_Visited).alive)
    start = _State(Board.of(game), 0, game.pieces[:1])
    states = set() if _hopeless(game, 0, start, deficits(start.board)) else {start}
    for played in range(len(game.pieces)):
        if lost is not None:
            states = {s for s in states if not lost(s.board, s.spare + game.pieces[played + 1 :], game.k - s.score)}
        if not states:
            return
        if len(states) > (stated := next(visited, 0)):
            raise Rejected(f"boards: {len(states)} states are alive before piece {played + 1}, not {stated}")
        lines.alive.append(len(states))
        states = {after for state in states for after in _successors(game, played, state, budget)}


def _successors(game: Game, played: int, state: _State, budget: Budget) -> Iterator[_State]:
    """The live states that one more piece leads to. With a hold, that is the spare piece or the one after it."""
    following, before = game.pieces[played + 1 : played + 2], deficits(state.board)
    choices = [(state.spare, following), *([(following, state.spare)] if game.hold and following else [])]
    for letter, spare in choices:
        for cells in sorted(Mover(state.board, game.rule_set, letter).placements()):
            budget.check()
            if (turn := state.board.after(game, cells)) is None:
                continue
            after = _State(turn[0], state.score + turn[1], spare)
            if after.score >= game.k:
                raise Rejected(f"boards: piece {played + 1}, fixed at {list(cells)}, wins the game")
            lacks = before + [game.width] * (max(y for _, y in cells) + 1 - len(before))
            for _, y in cells:
                lacks[y] -= 1
            if not _hopeless(game, played + 1, after, list(filter(None, lacks))):
                yield after


def _hopeless(game: Game, played: int, state: _State, lacks: list[int]) -> bool:
    unplayed = state.spare + game.pieces[played + 1 :]
    if game.objective == "tetrises" and not game.hold:  # the last point is scored by an I
        unplayed = unplayed[: unplayed.rfind("I") + 1]
    return too_few(game, unplayed, lacks, game.k - state.score)
