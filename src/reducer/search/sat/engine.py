"""Deciding a game's formula with a SAT solver."""

from reducer.board.hold import with_holds
from reducer.search.effort import Effort
from reducer.search.outcome import Outcome
from reducer.search.sat.encoding import encode_game
from reducer.system.satsolver import solve_cnf
from reducer.tetris import Game, Placement


def search_sat(game: Game, effort: Effort) -> Outcome:
    """Decide `game`, counting conflicts as its effort. Raises InputError past the size limit, and OutOfBudget."""

    def note(conflicts: int, _: int) -> None:
        effort.states = conflicts

    formula = encode_game(game, effort.budget)
    true = solve_cnf(formula.clauses, effort.budget, solver="glucose4", progress=note).model
    if true is None:
        return Outcome("no", "sat")
    play = (Placement(cells) for fixed in formula.fixed for cells, variable in fixed.items() if variable in true)
    return Outcome("yes", "sat", with_holds(game, tuple(play)))
