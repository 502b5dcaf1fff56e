"""The engine: look for a win in ever wider beams."""

from reducer.search.outcome import Outcome, Unsuited
from reducer.search.spare.finder import Finder
from reducer.search.task import Task
from reducer.tetris import Game
from reducer.text import counted

STEPS = ("lanes",)

MAX_CELLS, MAX_GIVEN_UP, MIN_ROWS = 100_000, 4, 8
_FIRST_WIDTH, _GROWTH = 16, 3


def search_spare(task: Task) -> Outcome:
    """Raises Unsuited and OutOfBudget."""
    game = task.game
    given_up, spare = _slack(game)
    task.effort.obstacle = counted(spare, "spare cell") + " and a hold" * game.hold
    if "lanes" not in task.without:
        finder, width = Finder(game, given_up, task.effort), _FIRST_WIDTH
        while (play := finder.find(width)) is None and finder.crowded:
            width *= _GROWTH
        if play is not None:
            return Outcome("yes", "spare", play)
    raise Unsuited("no play wins by small cheats")


def _slack(game: Game) -> tuple[int, int]:
    """How many rows of the stack may stay unfilled, and how many cells the queue has beyond the cheapest to clear."""
    lacks = sorted(game.width - row.bit_count() for row in game.board)
    if game.objective not in ("rows", "tetrises"):
        raise Unsuited(f"the objective is {game.objective}")
    if game.width * game.height > MAX_CELLS:
        raise Unsuited(f"the board has over {MAX_CELLS:,} cells")
    rows = game.k * (4 if game.objective == "tetrises" else 1)
    if len(lacks) < MIN_ROWS or not 0 < rows <= len(lacks) <= rows + MAX_GIVEN_UP:
        raise Unsuited("the goal is not to clear nearly all of a tall stack")
    if (spare := 4 * len(game.pieces) - sum(lacks[:rows])) < 0:
        raise Unsuited("the queue has too few cells")
    return len(lacks) - rows, spare
