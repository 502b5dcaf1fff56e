"""The engine `shafts`: win a game with a long run of equal rows and of equal pieces by winning a short one.

Pieces can rest only at the foot of a run of equal rows. If some of them clear four rows there and leave nothing else
changed, they can do so again and again. So the cost is that of writing the play down. The engine never says no.
"""

import itertools
from collections.abc import Iterable
from dataclasses import replace

from reducer.board.hold import with_holds
from reducer.check import check_play
from reducer.search.boards.engine import quick_win
from reducer.search.outcome import Outcome, Unsuited
from reducer.search.task import Task
from reducer.tetris import Game, Placement, Play

_KEPT_ROUNDS = 3
"""A **round** fills four rows of the run."""

_MOST_PIECES = 30
"""In the short game."""


def search_shafts(task: Task) -> Outcome:
    """Raises Unsuited if it finds no win."""
    if (play := _win(task, task.game)) is None:
        raise Unsuited()
    return Outcome("yes", "shafts", play)


def _win(task: Task, game: Game) -> Play | None:
    letter = game.pieces[len(game.pieces) // 2 :][:1]
    if not game.board or len(game.pieces) - game.pieces.count(letter) > _MOST_PIECES:
        return None
    foot, rows = _longest_run(game.board)
    first, pieces = _longest_run(game.pieces)
    per_round = game.width - game.board[foot].bit_count()
    points = {"rows": 4, "tetrises": 1, "pieces": per_round, "empty": 0}[game.objective]
    rounds = min(rows // 4, pieces // per_round, game.k // points if points else rows) - _KEPT_ROUNDS

    def shortened(rounds: int) -> Game:
        below = len(game.rows) - foot
        return replace(
            game,
            height=game.height - 4 * rounds,
            rows=game.rows[: below - 4 * rounds] + game.rows[below:],
            pieces=game.pieces[:first] + game.pieces[first + per_round * rounds :],
            k=game.k - points * rounds,
            limit=None if game.limit is None else game.limit - 4 * rounds,
        )

    if rounds < 2 or len(game.pieces) - per_round * rounds > _MOST_PIECES:
        return None
    if (play := quick_win(task, short := shortened(rounds))) is None:
        return None
    cleared, feet = check_play(short, play).cleared, []
    for start in range(len(cleared)):
        one_round = play[start : start + per_round]
        if sum(map(len, cleared[start : start + per_round])) == 4 and _highest(one_round) == foot + 3:
            break
        feet.append(foot)
        foot -= sum(y < foot for y in cleared[start])
    else:
        return None

    def lengthened(rounds: int) -> Play:
        raised = (_raised(each, 4 * rounds * (_highest([each]) >= y + 4)) for each, y in zip(play, feet, strict=False))
        return with_holds(game, (*raised, *one_round * rounds, *play[start:]))

    return lengthened(rounds) if check_play(shortened(rounds - 2), lengthened(2)).proves else None


def _longest_run(items: Iterable[object]) -> tuple[int, int]:
    """Where it starts, and its length."""
    best, start = (0, 0), 0
    for _, run in itertools.groupby(items):
        length = len(list(run))
        best, start = (start, length) if length > best[1] else best, start + length
    return best


def _highest(placements: Iterable[Placement]) -> int:
    return max(y for placement in placements for _, y in placement.cells or ())


def _raised(placement: Placement, rows: int) -> Placement:
    return Placement(tuple((x, y + rows) for x, y in placement.cells or ()))
