"""Decide an instance by a chosen method, or choose one."""

import contextlib
from dataclasses import replace

from reducer.errors import InputError
from reducer.partition import ilp, sat
from reducer.partition.exact import cheap_no, decide_exactly
from reducer.partition.instance import Groups, Instance, Prepared, check_groups, prepare
from reducer.partition.patterns import Patterns, find_patterns
from reducer.partition.relaxation import Relaxation
from reducer.partition.solution import Solution
from reducer.system.budget import Budget, OutOfBudget
from reducer.system.text import chosen

METHODS = ("auto", "ilp", "sat", "assignment")

SPARSE = 16
"""Up to this many triples for each number to lie in, SAT tends to beat the ILP."""

_REPEATS = 1.5
"""With more numbers than this for each value, the ILP's arithmetic beats the CNF's counters."""

_FEW = 150
"""With at most this many triples in all, SAT has usually answered before PuLP could be imported."""

_LIBRARIES = {"ilp": "pulp", "assignment": "pulp", "sat": "pysat.solvers", "auto": "pysat.solvers"}


def solve(
    instance: Instance, *, method: str = "auto", timeout: float | None = None, allow_out_of_bounds: bool = False
) -> Solution:
    """Decide the instance. Raises InputError, with its place, if it breaks the bounds or a size limit.

    "ilp" is the triple ILP within the bounds, and the assignment ILP outside them. A no is always exact.
    """
    method = chosen("method", method, METHODS)
    __import__(_LIBRARIES[method])  # before the clock starts, so that methods can be compared
    budget = Budget(timeout)
    prepared = prepare(instance, allow_out_of_bounds=allow_out_of_bounds)
    try:
        solution = _auto(instance, prepared, budget) if method == "auto" else _by(method, instance, prepared, budget)
    except OutOfBudget as stop:
        solution = Solution("unknown", method, reason=str(stop))
    except InputError as error:
        raise instance.fault(error) from None
    if solution.groups is not None and (fault := _fault(instance, prepared, solution.groups)):
        solution = replace(solution, answer="unknown", groups=None, reason=f"the solver's witness is wrong: {fault}")
    return replace(solution, seconds=budget.elapsed)


def _fault(instance: Instance, prepared: Prepared, groups: Groups) -> str | None:
    return check_groups(instance.numbers, instance.target, groups, triples=prepared.bounded)


def _by(method: str, instance: Instance, prepared: Prepared, budget: Budget) -> Solution:
    if method == "sat":
        return sat.solve_formula(prepared, sat.encode(prepared, find_patterns(prepared, budget), budget), budget)
    return _by_program(ilp.build_program(method, prepared, budget), instance, prepared, budget)


def _auto(instance: Instance, prepared: Prepared, budget: Budget) -> Solution:
    """Cheap proofs of NO, then SAT where groups are scarce, and the ILP where they abound or numbers repeat."""
    patterns = _listed(prepared, budget)
    if cheap := cheap_no(instance, prepared, patterns):
        return cheap
    if patterns is None:
        return _by("assignment", instance, prepared, budget)
    possible, repeats = sum(patterns.values()), len(prepared.numbers) / len(set(prepared.numbers))
    with contextlib.suppress(InputError):  # a few values may repeat too often for the CNF
        if possible <= _FEW:
            quick = sat.solve_formula(prepared, sat.encode(prepared, patterns, budget), budget, slices=1)
            if quick.answer != "unknown":
                return quick
        if possible <= SPARSE * instance.s and repeats <= _REPEATS:
            if (relaxed := Relaxation(prepared, patterns, budget).search(1)).answer == "no":
                return relaxed
            return sat.solve_formula(prepared, sat.encode(prepared, patterns, budget), budget)
    return _by_program(ilp.triple_program(prepared, patterns, budget), instance, prepared, budget)


def _listed(prepared: Prepared, budget: Budget) -> Patterns | None:
    """None if there are too many, and the assignment ILP must do without them."""
    try:
        return find_patterns(prepared, budget)
    except InputError:
        if prepared.bounded:
            raise
        return None


def _by_program(program: ilp.Program, instance: Instance, prepared: Prepared, budget: Budget) -> Solution:
    """HiGHS is believed only when its groups add up. If it says no, errs or fails, exact arithmetic decides."""
    said = ilp.solve_program(program, budget)
    if said.groups is not None and not _fault(instance, prepared, said.groups):
        return said
    try:
        budget.check()
        patterns = _listed(prepared, budget)
        exact = cheap_no(instance, prepared, patterns)
        if exact is None and patterns is None:
            raise InputError("there are too many possible groups to list")
        exact = exact or decide_exactly(prepared, patterns or {}, budget)
    except (OutOfBudget, InputError) as stop:
        exact = Solution("unknown", said.method, reason=str(stop))
    if exact.answer == "unknown":
        doubt = "HiGHS says no, in floating point, and that is unconfirmed: " * (said.answer == "no")
        return replace(said, answer="unknown", groups=None, reason=f"{doubt}{exact.reason}")
    if exact.answer == said.answer == "no":
        return replace(said, reason=f"confirmed exactly: {exact.reason or 'SAT finds no groups'}")
    return replace(exact, reason=f"HiGHS gave no sound answer to the {said.method} model, so {exact.method} decided")
