"""3-Partition as an integer program, built with PuLP (3 or 4) and solved by HiGHS."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from reducer.errors import InputError
from reducer.partition.instance import Groups, Prepared
from reducer.partition.patterns import Patterns, find_patterns, to_groups
from reducer.partition.solution import Solution
from reducer.system.budget import Budget

MAX_ASSIGNMENT_TERMS = 500_000

_BASE = 10_000
"""Coefficients stay below this, so that HiGHS's tolerance of 1e-6 cannot hide a difference of 1."""


@dataclass(frozen=True)
class Program:
    """A PuLP problem, what its variables mean, and how to read groups from their values."""

    method: str
    problem: Any
    legend: list[str]
    decode: Callable[[Callable[[Any], int]], Groups]
    presolve: bool = True


def _problem() -> tuple[Any, Any]:
    """A feasibility problem, and a variable fixed at 0: the file formats allow no empty objective or row."""
    import pulp

    problem = pulp.LpProblem("partition")
    zero = problem.add_variable("zero", 0, 0)
    problem += pulp.lpSum([zero]), "nothing"
    return problem, zero


def triple_program(prepared: Prepared, patterns: Patterns, budget: Budget) -> Program:
    """x[t] counts the groups with pattern t, and each value is used as often as it occurs.

    The values name the rows and never enter the matrix, so their size costs no precision.
    """
    import pulp

    problem, zero = _problem()
    counts = Counter(prepared.numbers)
    uses: dict[int, list[tuple[Any, int]]] = {value: [] for value in sorted(counts)}
    variables = []
    for index, (pattern, most) in enumerate(patterns.items(), 1):
        budget.check()
        variables.append(problem.add_variable(f"x{index}", 0, most, pulp.LpInteger))
        for value in set(pattern):
            uses[value].append((variables[-1], pattern.count(value)))
    for row, (value, terms) in enumerate(uses.items(), 1):
        budget.check()
        problem += pulp.lpSum(times * x for x, times in terms or [(zero, 1)]) == counts[value], f"v{row}"

    def decode(value_of: Callable[[Any], int]) -> Groups:
        chosen = (pattern for pattern, x in zip(patterns, variables, strict=True) for _ in range(value_of(x)))
        return to_groups(prepared.numbers, chosen)

    legend = [f"x{index} counts the groups {' '.join(map(str, pattern))}" for index, pattern in enumerate(patterns, 1)]
    return Program("ilp", problem, legend, decode)


def assignment_program(prepared: Prepared, budget: Budget) -> Program:
    """The textbook model, for groups of any size: x[i][g] puts number i in group g, and each group sums to T.

    A sum is written digit by digit in base 10,000 with integer carries, so the model is exact for numbers of any size.
    """
    import pulp

    numbers, s = prepared.numbers, len(prepared.numbers) // 3
    powers = [1]
    while powers[-1] * _BASE <= max(prepared.target, *numbers):
        powers.append(powers[-1] * _BASE)
    if len(numbers) * s * len(powers) > MAX_ASSIGNMENT_TERMS:
        raise InputError(f"the assignment ILP would pass its limit of {MAX_ASSIGNMENT_TERMS:,} terms")
    problem, zero = _problem()
    x = []
    for i in range(len(numbers)):
        budget.check()
        x.append([problem.add_variable(f"x{i + 1}_{g + 1}", 0, 1, pulp.LpInteger) for g in range(s)])
        problem += pulp.lpSum(x[i]) == 1, f"n{i + 1}"
    for g in range(s):
        inner = (problem.add_variable(f"c{g + 1}_{d}", 0, len(numbers), pulp.LpInteger) for d in range(1, len(powers)))
        carries = [zero, *inner, zero]
        for d, power in enumerate(powers):
            budget.check()
            digits = pulp.lpSum(number // power % _BASE * x[i][g] for i, number in enumerate(numbers))
            problem += digits + carries[d] - _BASE * carries[d + 1] == prepared.target // power % _BASE, f"g{g + 1}_{d}"

    def decode(value_of: Callable[[Any], int]) -> Groups:
        return tuple(sorted(tuple(i for i, row in enumerate(x) if value_of(row[g])) for g in range(s)))

    legend = ["xI_G puts number I in group G; cG_D is the carry into digit D (base 10000) of the sum of group G"]
    # With carries, the presolve of HiGHS 1.16 calls a quarter of feasible models infeasible, and crashes on some.
    return Program("assignment", problem, legend, decode, presolve=len(powers) == 1)


def build_program(method: str, prepared: Prepared, budget: Budget) -> Program:
    """The triple program for "ilp" within the bounds; otherwise the assignment program."""
    if method == "ilp" and prepared.bounded:
        return triple_program(prepared, find_patterns(prepared, budget), budget)
    return assignment_program(prepared, budget)


def solve_program(program: Program, budget: Budget) -> Solution:
    """What HiGHS says, in floating point. Neither answer may be believed until it is confirmed.

    HiGHS's own status is read, as PuLP 3 and 4 report theirs differently.
    """
    import pulp

    budget.check()
    # In parallel, the count of nodes would depend on the machine.
    options = {"parallel": "off", "presolve": "choose" if program.presolve else "off"}
    program.problem.solve(pulp.HiGHS(msg=False, timeLimit=budget.remaining, **options))
    highs = program.problem.solverModel
    status, info = highs.getModelStatus().name, highs.getInfo()
    nodes, iterations = max(0, info.mip_node_count), max(0, info.simplex_iteration_count)
    spent = Solution("unknown", program.method, effort=nodes, minor_effort=iterations)
    if status == "kOptimal":
        return replace(spent, answer="yes", groups=program.decode(lambda x: round(x.varValue)))
    if status == "kInfeasible":
        return replace(spent, answer="no")
    if status == "kTimeLimit":
        return replace(spent, reason=f"timeout after {budget.whole:g} s")
    return replace(spent, reason=f"HiGHS stopped: {status}")
