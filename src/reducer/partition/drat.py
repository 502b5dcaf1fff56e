"""A certified NO: the instance's CNF with a DRAT proof, written by CaDiCaL and checked by `check/sat/`."""

import gzip
import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from reducer.check.sat import check_unsat
from reducer.errors import InputError
from reducer.partition import sat
from reducer.partition.export import dimacs_text, recorded_instance
from reducer.partition.instance import Instance, prepare
from reducer.partition.patterns import find_patterns
from reducer.system.budget import Budget, OutOfBudget
from reducer.system.outputs import write_bytes, write_text
from reducer.system.records import read_bytes, read_lines
from reducer.system.satsolver import solve_cnf

_LARGE = 2**20
"""Bytes of a proof that is stored packed among a run's witnesses."""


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
        refutation = solve_cnf(formula.clauses, budget, proof=True).proof
    except (OutOfBudget, InputError) as stop:
        return Certificate(False, str(stop))
    if refutation is None:
        return Certificate(False, "the answer is yes", refuted=True)
    cnf, proof = Path(f"{stem}.cnf"), Path(f"{stem}.drat")
    write_text(cnf, [dimacs_text(instance, prepared, formula)])
    write_bytes(proof, refutation)
    try:
        return _check(formula, cnf, proof, budget)
    except InputError as error:
        return Certificate(False, str(error), cnf, proof)


def pack_if_large(proof: Path) -> None:
    """Replace a large NAME.drat by NAME.drat.gz, which is a quarter of the size and which `check_no` reads too."""
    if proof.stat().st_size > _LARGE:
        write_bytes(f"{proof}.gz", gzip.compress(proof.read_bytes(), compresslevel=6, mtime=0))
        proof.unlink()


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
        fault = (
            _formula_fault(formula, cnf)
            or check_unsat(formula.clauses, read_bytes(proof), budget, name=str(proof)).fault
        )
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


def claimed_instance(instances: Iterable[Instance], cnf: str | Path) -> Instance | None:
    """The instance that the CNF's comments record, or else the first. This only chooses what to check."""
    claim = recorded_instance(cnf)
    first = None
    for instance in instances:
        if claim and (instance.target, sorted(instance.numbers)) == (claim.target, sorted(claim.numbers)):
            return instance
        first = first or instance
    return first
