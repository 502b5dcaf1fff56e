"""Follow a DRAT proof from its first step. Each step keeps a satisfiable formula satisfiable, so a conflict refutes it.

A clause may be added if it is
- RUP: with all its literals false, unit propagation meets a conflict. The formula then implies it.
- RAT on its first literal p: joined with the rest of any clause that holds -p, it is RUP. A model that misses the new
  clause then becomes a model of everything when p is made true.

Any clause may be deleted. The format is that of Wetzler, Heule and Hunt's drat-trim.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

from reducer.check.ruling import Ruling
from reducer.check.sat.propagation import Clause, Propagator
from reducer.formats.drat import DratStep, read_steps
from reducer.system.budget import Budget


def check_unsat(
    clauses: Iterable[Iterable[int]],
    proof: bytes | Iterable[DratStep],
    budget: Budget | None = None,
    *,
    name: str = "the proof",
) -> Ruling:
    """Whether `proof` shows that `clauses`, in DIMACS literals, cannot be satisfied.

    Raises OutOfBudget, and InputError, with `name` as its place, for a proof that cannot be read.
    """
    budget = budget or Budget()
    formula = _Formula(budget)
    for clause in clauses:
        budget.check()
        formula.add(tuple(sorted(set(clause))))
    fault = None
    for count, (deleted, literals) in enumerate(read_steps(proof, name) if isinstance(proof, bytes) else proof, 1):
        budget.check()
        if fault or formula.units.refuted:
            continue  # read on, so that a damaged file is always called one
        clause = tuple(sorted(set(literals)))
        if deleted:
            formula.delete(clause)
        elif formula.units.implies(clause) or (literals and formula.allows(clause, literals[0])):
            formula.add(clause)
        else:
            fault = f"step {count} of the proof does not follow"
    return Ruling(fault or (None if formula.units.refuted else "the proof never derives the empty clause"))


class _Formula:
    """The clauses that stand, and a unit clause for each literal that propagation has fixed.

    Those units were implied when they were found. They outlast the deletion of their reasons, as solvers expect.
    """

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.copies = Counter[Clause]()
        self.holding = defaultdict[int, list[Clause]](list)
        self.units = Propagator()

    def add(self, clause: Clause) -> None:
        self.copies[clause] += 1
        if self.copies[clause] == 1:
            self.units.add(clause)
            for literal in clause:
                self.holding[literal].append(clause)

    def delete(self, clause: Clause) -> None:
        if self.copies[clause] == 1:
            self.units.remove(clause)
            del self.copies[clause]
        elif clause in self.copies:
            self.copies[clause] -= 1

    def allows(self, clause: Clause, pivot: int) -> bool:
        """Whether `clause` is RAT on `pivot`."""
        if self.units.is_fixed(-pivot):
            # A unit -p may have outlasted its reason. Keep only the units that the standing clauses give.
            self.units = Propagator()
            for standing in self.copies:
                self.budget.check()
                self.units.add(standing)
        for other in self.holding[-pivot]:
            self.budget.check()
            if other in self.copies and not self.units.implies((*clause, *(x for x in other if x != -pivot))):
                return False
        return True
