"""Deciding a game's formula with a SAT solver."""

from reducer.board.hold import with_holds
from reducer.search.outcome import Outcome
from reducer.search.sat.encoding import encode_game
from reducer.search.task import Task
from reducer.system.satsolver import solve_cnf
from reducer.tetris import Placement


def search_sat(task: Task) -> Outcome:
    """Its states are the solver's conflicts. Raises InputError past the size limit, and OutOfBudget."""
    game, effort = task.game, task.effort

    def note(conflicts: int, _: int) -> None:
        effort.states = conflicts

    formula = encode_game(game, effort.budget)
    true = solve_cnf(formula.clauses, effort.budget, solver="glucose4", progress=note).model
    if true is None:
        return Outcome("no", "sat")
    play = (Placement(cells) for fixed in formula.fixed for cells, variable in fixed.items() if variable in true)
    return Outcome("yes", "sat", with_holds(game, tuple(play)))
