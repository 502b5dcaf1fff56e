"""Answers that rest on no floating point: every no comes from here or from SAT."""

import contextlib
import itertools
import math

from reducer.errors import InputError
from reducer.partition import sat
from reducer.partition.instance import Instance, Prepared
from reducer.partition.numbers import shown
from reducer.partition.patterns import Patterns, stranded
from reducer.partition.relaxation import Relaxation
from reducer.partition.solution import Solution
from reducer.system.budget import Budget

_FIRST_NODES = 50


def cheap_no(instance: Instance, prepared: Prepared, patterns: Patterns | None) -> Solution | None:
    """A no that one line explains. Without `patterns`, as when there are too many to list, it sees fewer."""
    numbers, target, total = prepared.numbers, prepared.target, shown(instance.target)
    if patterns is not None:
        if (position := stranded(numbers, patterns)) is None:
            return None
        group = "triple" if prepared.bounded else "group"
        reason = f"{shown(instance.numbers[position])} lies in no {group} that sums to {total}"
    elif max(numbers) > target:
        reason = f"{shown(max(instance.numbers))} is more than {total}"
    elif target % math.gcd(*numbers):
        reason = f"the numbers have a common divisor that {total} lacks"
    elif sum(2 * number > target for number in numbers) > instance.s:
        reason = f"more than {instance.s:,} numbers are over half of {total}, and no two of them share a group"
    else:
        return None
    return Solution("no", "no-group", reason=reason)


def decide_exactly(prepared: Prepared, patterns: Patterns, budget: Budget) -> Solution:
    """Branch and bound, which can count, and SAT, which can learn, take ever longer turns. Raises OutOfBudget."""
    relaxation, formula = Relaxation(prepared, patterns, budget), None
    for turn in itertools.count():
        solution = relaxation.search(_FIRST_NODES * 4**turn)
        if solution.answer == "unknown" and turn == 0:
            with contextlib.suppress(InputError):  # the values may repeat too often for the CNF
                formula = sat.encode(prepared, patterns, budget)
        if solution.answer == "unknown" and formula:
            solution = sat.solve_formula(prepared, formula, budget, slices=4**turn)
        if solution.answer != "unknown":
            return solution
        budget.check()
        if relaxation.stuck and not formula:
            break
    return Solution("unknown", "lp", reason="the CNF is too large, and a branch of the LP could not be closed exactly")
