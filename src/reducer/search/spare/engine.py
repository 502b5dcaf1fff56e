"""The engine: look for a win in ever wider beams, and between them try to cover every play."""

import math

from reducer.board.counts import rows_needed, spare_cells
from reducer.search.outcome import Outcome, Unsuited
from reducer.search.spare.exhaust import Exhaustion
from reducer.search.spare.finder import Finder
from reducer.search.spare.lanes import cut
from reducer.search.task import Task
from reducer.system.text import counted
from reducer.tetris import Game

STEPS = ("lanes", "stranded")

MAX_CELLS, MAX_GIVEN_UP, MIN_ROWS = 100_000, 4, 8

_FIRST_WIDTH, _GROWTH = 16, 3

_MOST_OWED = 4
"""If more cells may be stranded, the boards are too many to cover."""


def search_spare(task: Task) -> Outcome:
    """Raises Unsuited and OutOfBudget."""
    game, width, obstacles = task.game, _FIRST_WIDTH, []
    given_up, spare = _slack(game)
    task.effort.obstacle = counted(spare, "spare cell")
    can_cheat = spare > 0 or game.hold
    finder = Finder(game, given_up, task.effort) if can_cheat and "lanes" not in task.without else None
    try:
        exhaustion = None if "stranded" in task.without else _exhaustion(task)
    except Unsuited as fault:
        exhaustion, obstacles = None, [str(fault)]
    while finder:
        if (play := finder.find(width)) is not None:
            return Outcome("yes", "spare", play)
        if not finder.crowded:
            obstacles.insert(0, "no win by giving up rows, dumping pieces or leaving one over")
            break
        if exhaustion and (outcome := exhaustion.run(width)):
            return outcome
        width *= _GROWTH
    if exhaustion and (outcome := exhaustion.run(math.inf)):
        return outcome
    raise Unsuited(", but ".join(obstacles) or "no step applies")


def _exhaustion(task: Task) -> Exhaustion:
    exhaustion = Exhaustion(task.game, task.effort)
    if (allowed := exhaustion.allowance) and (not allowed.due or allowed.cells > _MOST_OWED):
        raise Unsuited("too many holes may stay or be filled late to cover every play")
    return exhaustion


def _slack(game: Game) -> tuple[int, int]:
    """How many rows of the stack may stay unfilled, and how many cells the queue has beyond the cheapest to clear."""
    if game.objective not in ("rows", "tetrises"):
        raise Unsuited(f"the objective is {game.objective}")
    if game.width * game.height > MAX_CELLS:
        raise Unsuited(f"the board has over {MAX_CELLS:,} cells")
    stack, rows, spare = len(game.board), rows_needed(game) or 0, spare_cells(game) or 0
    if stack < MIN_ROWS or not 0 < rows <= stack <= rows + MAX_GIVEN_UP:
        raise Unsuited("the goal is not to clear nearly all of a tall stack")
    if spare < 0:
        raise Unsuited("the queue has too few cells")
    if len(cut(game.rows[-stack:])) < 2:
        raise Unsuited("no full column parts the board")
    return stack - rows, spare
