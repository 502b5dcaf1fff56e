"""Deciding a game's formula with a SAT solver."""

from typing import Any

from reducer.interrupts import interruptible
from reducer.search.effort import Effort
from reducer.search.outcome import Outcome
from reducer.search.sat.encoding import encode_game
from reducer.tetris import Game, Placement

_SLICE_PROPAGATIONS = 1_000_000


def search_sat(game: Game, effort: Effort) -> Outcome:
    """Decide `game`, counting conflicts as its effort. Raises InputError past the size limit, and OutOfBudget."""
    from pysat.solvers import Glucose4

    formula = encode_game(game, effort.budget)
    with Glucose4() as solver:
        for clause in formula.clauses:
            effort.budget.check()
            solver.add_clause(clause)
        if not _solve(solver, effort):
            return Outcome("no", "sat")
        true = set(solver.get_model())
    play = (Placement(cells) for fixed in formula.fixed for cells, variable in fixed.items() if variable in true)
    return Outcome("yes", "sat", tuple(play))


def _solve(solver: Any, effort: Effort) -> bool:
    """The solver runs in slices, so that the budget can stop it and runs repeat exactly."""
    satisfiable = None
    while satisfiable is None:
        effort.budget.check()
        solver.prop_budget(_SLICE_PROPAGATIONS)
        with interruptible():
            satisfiable = solver.solve_limited()
        effort.states = solver.accum_stats()["conflicts"]
    return bool(satisfiable)
