"""3-Partition as an exact cover in CNF, solved by CaDiCaL."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from reducer.errors import InputError
from reducer.partition.instance import Prepared
from reducer.partition.patterns import Pattern, Patterns, to_groups
from reducer.partition.solution import Solution
from reducer.system.budget import Budget, OutOfBudget
from reducer.system.interrupts import interruptible
from reducer.system.satsolver import solve_cnf

MAX_COUNTER_CELLS = 1_000_000

_PAIRWISE_UP_TO = 32


@dataclass(frozen=True)
class Formula:
    """Variable v stands for one group with the pattern `meaning[v - 1]`. Later variables belong to counters."""

    clauses: list[list[int]]
    variables: int
    meaning: list[Pattern]


def encode(prepared: Prepared, patterns: Patterns, budget: Budget) -> Formula:
    """A formula that is satisfiable exactly when the instance is a YES.

    A pattern that could be formed m times gets m variables, each implying the one before, and the true ones are
    its groups. For each value, exactly as many of its uses are true as it has copies. A value with too few uses
    gives the empty clause, which is spelled as a contradiction because some solvers cannot read it.
    """
    counts = dict(sorted(Counter(prepared.numbers).items()))
    if sum(most * counts[value] for pattern, most in patterns.items() for value in pattern) > MAX_COUNTER_CELLS:
        raise InputError(f"the CNF would pass its limit of {MAX_COUNTER_CELLS:,} counter cells; use the ILP")
    meaning = [pattern for pattern, most in patterns.items() for _ in range(most)]
    clauses = [[-v, v - 1] for v in range(2, len(meaning) + 1) if meaning[v - 1] == meaning[v - 2]]
    uses: dict[int, list[int]] = {value: [] for value in counts}
    for variable, pattern in enumerate(meaning, 1):
        for value in pattern:
            uses[value].append(variable)
    top = len(meaning)
    for value, count in counts.items():
        budget.check()
        more, top = _exactly(count, uses[value], top)
        clauses += more
    return Formula(clauses, top, meaning)


def _exactly(count: int, literals: list[int], top: int) -> tuple[list[list[int]], int]:
    """Clauses for "exactly `count` of these", a repeated literal counting each time, and the last variable used."""
    from pysat.card import CardEnc, EncType

    if len(literals) < count:
        return [[top + 1], [-top - 1]], top + 1
    encoding = EncType.pairwise if count == 1 and len(literals) <= _PAIRWISE_UP_TO else EncType.seqcounter
    with interruptible():
        counter = CardEnc.equals(literals, bound=count, top_id=top, encoding=encoding)
    clauses = [list(dict.fromkeys(clause)) for clause in counter.clauses]
    return clauses, max(top, counter.nv)


def dimacs_lines(variables: int, clauses: list[list[int]]) -> Iterator[str]:
    yield f"p cnf {variables} {len(clauses)}"
    for clause in clauses:
        yield " ".join(map(str, [*clause, 0]))


def solve_formula(prepared: Prepared, formula: Formula, budget: Budget, *, slices: int | None = None) -> Solution:
    """Decide the formula, giving up after `slices` of conflicts."""
    spent = Solution("unknown", "sat")

    def note(conflicts: int, decisions: int) -> None:
        nonlocal spent
        spent = replace(spent, effort=conflicts, minor_effort=decisions)

    try:
        model = solve_cnf(formula.clauses, budget, slices=slices, progress=note).model
    except OutOfBudget as stop:
        return replace(spent, reason=str(stop))
    if model is None:
        return replace(spent, answer="no")
    chosen = (pattern for variable, pattern in enumerate(formula.meaning, 1) if variable in model)
    return replace(spent, answer="yes", groups=to_groups(prepared.numbers, chosen))
