"""The plain search: every reachable board, piece by piece, with no pruning. It is the reference for all others."""

from reducer.board.hold import choices
from reducer.board.turns import Trail, Turns
from reducer.search.outcome import Outcome
from reducer.search.task import Task


def search_plain(task: Task) -> Outcome:
    """A state is a board, its score and the letter that waits. Raises OutOfBudget."""
    game, effort = task.game, task.effort
    if game.k == 0:
        return Outcome("yes", "plain", ())
    turns = Turns(game)
    states: dict[tuple[int, int, str], Trail] = {(turns.start, 0, game.pieces[:1]): None}
    alive = []
    for index in range(len(game.pieces)):
        alive.append(len(states))
        before, states = states, {}
        for (board, score, waiting), trail in before.items():
            effort.visit(index, len(before))
            for letter, left in choices(game, index, waiting):
                for shape, position, after, points in turns.successors(board, letter, effort.budget.check):
                    effort.budget.check()
                    if score + points >= game.k:
                        return Outcome("yes", "plain", turns.play((trail, shape, position)))
                    states.setdefault((after, score + points, left), (trail, shape, position))
        if not states:
            break
    return Outcome("no", "plain", alive=tuple(alive))
