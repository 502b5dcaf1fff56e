"""A certified NO: the instance's CNF with a DRAT proof, written by CaDiCaL and checked by dratify."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reducer.budget import Budget, OutOfBudget
from reducer.errors import InputError
from reducer.partition import sat
from reducer.partition.export import dimacs_text, recorded_instance
from reducer.partition.instance import Instance, prepare
from reducer.partition.patterns import find_patterns
from reducer.records import read_lines

MAX_NEW_VARIABLES = 1_000_000


@dataclass(frozen=True)
class Certificate:
    """`certified` only if the stored files were read back and checked. Otherwise `reason` says why not.

    `refuted` tells files that prove nothing from a check that ran out of time or room.
    """

    certified: bool
    reason: str | None = None
    cnf: Path | None = None
    proof: Path | None = None
    refuted: bool = False


def certify_no(
    instance: Instance, stem: str | Path, *, timeout: float | None = None, allow_out_of_bounds: bool = False
) -> Certificate:
    """Refute the instance with SAT, write STEM.cnf and STEM.drat, and check them. A YES writes nothing."""
    budget = Budget(timeout)
    prepared = prepare(instance, allow_out_of_bounds=allow_out_of_bounds)
    try:
        formula = sat.encode(prepared, find_patterns(prepared, budget), budget)
    except (OutOfBudget, InputError) as stop:
        return Certificate(False, str(stop))
    lines: list[str] = []
    solution = sat.solve_formula(prepared, formula, budget, proof=lines)
    if solution.answer != "no":
        return Certificate(False, solution.reason or "the answer is yes", refuted=solution.answer == "yes")
    cnf, proof = Path(f"{stem}.cnf"), Path(f"{stem}.drat")
    cnf.parent.mkdir(parents=True, exist_ok=True)
    cnf.write_text(dimacs_text(instance, prepared, formula), encoding="utf-8")
    proof.write_text("".join(f"{line}\n" for line in [*lines, "0"]), encoding="utf-8")
    try:
        return _check(formula, cnf, proof, budget)
    except InputError as error:
        return Certificate(False, str(error), cnf, proof)


def check_no(
    instance: Instance,
    cnf: str | Path,
    proof: str | Path,
    *,
    timeout: float | None = None,
    allow_out_of_bounds: bool = False,
) -> Certificate:
    """Whether `cnf` is this instance's formula, encoded afresh, and `proof` refutes it. Comments count for nothing.

    Raises InputError for a file that cannot be read.
    """
    budget = Budget(timeout)
    prepared = prepare(instance, allow_out_of_bounds=allow_out_of_bounds)
    try:
        formula = sat.encode(prepared, find_patterns(prepared, budget), budget)
    except OutOfBudget as stop:
        return Certificate(False, str(stop), Path(cnf), Path(proof))
    except InputError as error:
        raise instance.fault(error) from None
    return _check(formula, Path(cnf), Path(proof), budget)


def _check(formula: sat.Formula, cnf: Path, proof: Path, budget: Budget) -> Certificate:
    try:
        fault = _formula_fault(formula, cnf) or _proof_fault(formula, proof, budget)
    except OutOfBudget as stop:
        return Certificate(False, f"{stop} while checking the proof", cnf, proof)
    return Certificate(fault is None, fault, cnf, proof, refuted=fault is not None)


def _formula_fault(formula: sat.Formula, cnf: Path) -> str | None:
    stored = ((number, line.split()) for number, line in enumerate(read_lines(cnf), 1) if line.strip()[:1] not in "c")
    for found, line in itertools.zip_longest(stored, sat.dimacs_lines(formula.variables, formula.clauses)):
        if found is None:
            return "the CNF is not this instance's: it ends early"
        if line is None or found[1] != line.split():
            return f"the CNF is not this instance's: line {found[0]} differs"
    return None


def _proof_fault(formula: sat.Formula, proof: Path, budget: Budget) -> str | None:
    import dratify

    clauses = dratify.CNF(formula.variables)
    for clause in formula.clauses:
        budget.check()
        clauses.add_dimacs(clause)
    # Only steps that follow by unit propagation, which is all that CaDiCaL writes here. dratify 0.1.10 keeps a literal
    # whose reason was deleted, and then takes its negation for a RAT step, so with RAT it "refutes" any formula.
    result = dratify.DRATChecker(clauses, check_rat=False).check(_steps(proof, formula.variables, budget))
    if result.ok:
        return None
    if result.failed_step > 0:
        return f"step {result.failed_step} of the proof does not follow by unit propagation"
    return str(result.reason)


def _steps(proof: Path, variables: int, budget: Budget) -> Iterator[Any]:
    """The steps of a text proof, one to a line, streamed so that the deadline holds and memory stays flat."""
    import dratify

    for number, line in enumerate(read_lines(proof), 1):
        budget.check()
        try:
            steps = dratify.parse_proof(line)
        except ValueError as error:
            raise InputError(f"{proof}, line {number}: not a DRAT step: {str(error).partition(': ')[2][:80]}") from None
        if any(
            abs(dratify.to_dimacs(literal)) > variables + MAX_NEW_VARIABLES for _, step in steps for literal in step
        ):
            raise InputError(f"{proof}, line {number}: past the limit of {MAX_NEW_VARIABLES:,} new variables")
        yield from steps


def claimed_instance(instances: Iterable[Instance], cnf: str | Path) -> Instance | None:
    """The instance that the CNF's comments record, or else the first. This only chooses what to check."""
    claim = recorded_instance(cnf)
    first = None
    for instance in instances:
        if claim and (instance.target, sorted(instance.numbers)) == (claim.target, sorted(claim.numbers)):
            return instance
        first = first or instance
    return first
