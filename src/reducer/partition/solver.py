"""Decide an instance by a chosen method, or choose one."""

import contextlib
import importlib
from dataclasses import replace

from reducer.budget import Budget, OutOfBudget
from reducer.errors import InputError
from reducer.partition import ilp, sat
from reducer.partition.instance import Instance, Prepared, check_groups, prepare
from reducer.partition.numbers import shown
from reducer.partition.patterns import find_patterns, stranded
from reducer.partition.solution import Solution

METHODS = ("auto", "ilp", "sat", "assignment")

SPARSE = 16
"""Up to this many triples for each number to lie in, SAT tends to beat the ILP."""

_REPEATS = 1.5
"""With more numbers than this for each value, the ILP's arithmetic beats the CNF's counters."""

_FEW = 150
"""With at most this many triples in all, SAT has usually answered before PuLP could be imported."""

_LIBRARIES = {"ilp": "pulp", "assignment": "pulp", "sat": "pysat.solvers", "auto": "pysat.solvers"}


def check_method(method: str) -> None:
    if method not in METHODS:
        raise InputError(f"unknown method {method!r}; choose from {', '.join(METHODS)}")


def solve(
    instance: Instance, *, method: str = "auto", timeout: float | None = None, allow_out_of_bounds: bool = False
) -> Solution:
    """Decide the instance. Raises InputError, with its place, if it breaks the bounds or a size limit.

    "ilp" is the triple ILP within the bounds, and the assignment ILP outside them.
    """
    check_method(method)
    importlib.import_module(_LIBRARIES[method])  # before the clock starts, so that methods can be compared
    budget = Budget(timeout)
    prepared = prepare(instance, allow_out_of_bounds=allow_out_of_bounds)
    try:
        solution = _auto(instance, prepared, budget) if method == "auto" else _by(method, prepared, budget)
    except OutOfBudget as stop:
        solution = Solution("unknown", method, reason=str(stop))
    except InputError as error:
        raise instance.fault(error) from None
    if solution.groups is not None and (fault := check_groups(instance.numbers, instance.target, solution.groups)):
        solution = replace(solution, answer="unknown", groups=None, reason=f"the solver's witness is wrong: {fault}")
    return replace(solution, seconds=budget.elapsed)


def _by(method: str, prepared: Prepared, budget: Budget) -> Solution:
    if method == "sat":
        return sat.solve_formula(prepared, sat.encode(prepared, find_patterns(prepared, budget), budget), budget)
    return ilp.solve_program(ilp.build_program(method, prepared, budget), budget)


def _auto(instance: Instance, prepared: Prepared, budget: Budget) -> Solution:
    """Cheap proofs of NO, then SAT where triples are scarce, and the ILP where they abound or numbers repeat."""
    if not prepared.bounded:
        return _by("assignment", prepared, budget)
    patterns = find_patterns(prepared, budget)
    if (position := stranded(prepared.numbers, patterns)) is not None:
        reason = f"{shown(instance.numbers[position])} lies in no triple that sums to {shown(instance.target)}"
        return Solution("no", "no-group", reason=reason)
    possible, repeats = sum(patterns.values()), len(prepared.numbers) / len(set(prepared.numbers))
    if possible <= _FEW:
        quick = sat.solve_formula(prepared, sat.encode(prepared, patterns, budget), budget, slices=1)
        if quick.answer != "unknown":
            return quick
    if possible <= SPARSE * instance.s and repeats <= _REPEATS:
        if ilp.relaxation_infeasible(prepared, patterns, budget):
            return Solution("no", "lp", reason="the LP relaxation is infeasible")
        with contextlib.suppress(InputError):  # a few values may still repeat too often for the CNF
            return sat.solve_formula(prepared, sat.encode(prepared, patterns, budget), budget)
    return ilp.solve_program(ilp.triple_program(prepared, patterns, budget), budget)
