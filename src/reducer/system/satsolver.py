"""Run a SAT solver from PySAT under a budget. It is not trusted: `check/sat/` judges its proofs."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from reducer.system.budget import Budget, OutOfBudget
from reducer.system.interrupts import interruptible

SLICE_CONFLICTS = 2_000
"""Of CaDiCaL."""

SLICE_PROPAGATIONS = 1_000_000
"""Of Glucose."""


@dataclass(frozen=True)
class Decided:
    """`model` holds the true variables, or is None if there is none. Then `proof` is DRAT text, if asked for."""

    model: frozenset[int] | None
    proof: bytes | None = None


def solve_cnf(
    clauses: Iterable[Sequence[int]],
    budget: Budget,
    *,
    proof: bool = False,
    slices: int | None = None,
    solver: Literal["cadical195", "glucose4"] = "cadical195",
    progress: Callable[[int, int], object] | None = None,
) -> Decided:
    """Decide clauses of DIMACS literals. Raises OutOfBudget, also after `slices`, and KeyboardInterrupt.

    A solver cannot be stopped, so it runs in slices. They are counted in work and not in time, so that runs repeat
    exactly. After each one, `progress` is given the conflicts and the decisions so far.
    """
    from pysat.solvers import Solver

    with Solver(name=solver, with_proof=proof) as running, interruptible():
        for clause in clauses:
            budget.check()
            running.add_clause(clause)
        for _ in itertools.islice(itertools.count(), slices):
            budget.check()
            if solver == "glucose4":
                running.prop_budget(SLICE_PROPAGATIONS)
            else:
                running.conf_budget(SLICE_CONFLICTS)
            satisfiable = running.solve_limited()
            if progress:
                counts = running.accum_stats()
                progress(counts["conflicts"], counts["decisions"])
            if satisfiable:
                return Decided(frozenset(literal for literal in running.get_model() if literal > 0))
            if satisfiable is not None:
                return Decided(None, "\n".join([*running.get_proof(), "0\n"]).encode() if proof else None)
    raise OutOfBudget("the limit on conflicts was reached")
