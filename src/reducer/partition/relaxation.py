"""The LP relaxation, in which fractions of groups are allowed, and branch and bound on it.

HiGHS works in floating point, and only makes suggestions here. A branch is closed when integer arithmetic confirms it.
"""

import itertools
import math
from collections import Counter
from collections.abc import Sequence

from reducer.partition.instance import Prepared
from reducer.partition.patterns import Pattern, Patterns, to_groups
from reducer.partition.solution import Solution
from reducer.system.budget import Budget

_LARGEST_WEIGHT = 2**50
_ITERATIONS = 500

Ranges = dict[int, tuple[int, int]]
"""For some patterns, by their place in the list, the least and the most groups that a branch allows."""


def outweighed(counts: Counter[int], weights: dict[int, int], allowed: Sequence[tuple[Pattern, int, int]]) -> bool:
    """Whether the `weights` of the values prove that no allowed choice of groups uses up the numbers (Farkas).

    Groups that use up the numbers weigh what the numbers do. `allowed` has each pattern with its least and most groups.
    """
    lightest = heaviest = 0
    for pattern, least, most in allowed:
        weight = sum(weights[value] for value in pattern)
        lightest += min(weight * least, weight * most)
        heaviest += max(weight * least, weight * most)
    return not lightest <= sum(weights[value] * count for value, count in counts.items()) <= heaviest


class Relaxation:
    """It goes to HiGHS directly: through PuLP it would cost more than the SAT run that it may spare.

    It is `stuck` once HiGHS fails on a branch, or says of it what cannot be confirmed. It can then never end in a no.
    """

    def __init__(self, prepared: Prepared, patterns: Patterns, budget: Budget) -> None:
        import highspy

        self._numbers, self._counts, self._budget = prepared.numbers, Counter(prepared.numbers), budget
        self._whole = [(pattern, 0, most) for pattern, most in patterns.items()]
        self._open: list[Ranges] = [{}]
        self.stuck, self._nodes = False, 0
        rows, copies = {value: row for row, value in enumerate(self._counts)}, list(self._counts.values())
        self._highs = highs = highspy.Highs()
        highs.silent()
        highs.setOptionValue("presolve", "off")
        highs.addRows(len(rows), copies, copies, 0, [], [], [])
        columns = [Counter(pattern) for pattern in patterns]
        starts = list(itertools.accumulate(map(len, columns), initial=0))
        indices = [rows[value] for column in columns for value in column]
        times = [count for column in columns for count in column.values()]
        zeros = [0] * len(columns)
        highs.addCols(len(columns), zeros, zeros, list(patterns.values()), len(indices), starts[:-1], indices, times)

    def search(self, nodes: int) -> Solution:
        """Go on for at most `nodes` more branches. The first is the relaxation itself. Raises OutOfBudget."""
        for _ in range(nodes):
            if self.stuck or not self._open:
                break
            if chosen := self._visit(self._open.pop()):
                return Solution("yes", "lp", to_groups(self._numbers, chosen), effort=self._nodes)
        if self.stuck or self._open:
            return Solution("unknown", "lp", effort=self._nodes)
        reason = "the LP relaxation is infeasible" + f" in all of {self._nodes // 2 + 1:,} branches" * (self._nodes > 1)
        return Solution("no", "lp", reason=reason, effort=self._nodes)

    def _visit(self, ranges: Ranges) -> list[Pattern] | None:
        """Close a branch, split it in two, or find its groups."""
        allowed = list(self._whole)
        for index, (least, most) in ranges.items():
            allowed[index] = allowed[index][0], least, most
        if self._run(allowed) != "kOptimal":
            self.stuck = not outweighed(self._counts, self._weights(), allowed)
            return None
        amounts = self._highs.getSolution().col_value
        index = max(range(len(amounts)), key=lambda index: abs(amounts[index] - round(amounts[index])))
        if abs(amounts[index] - round(amounts[index])) < 1e-6:
            return [each[0] for each, amount in zip(allowed, amounts, strict=True) for _ in range(round(amount))]
        (_, least, most), cut = allowed[index], math.floor(amounts[index])
        self._open += ranges | {index: (least, cut)}, ranges | {index: (cut + 1, most)}
        return None

    def _run(self, allowed: list[tuple[Pattern, int, int]]) -> str:
        highs, count = self._highs, len(allowed)
        self._nodes += 1
        highs.changeColsBounds(count, range(count), [each[1] for each in allowed], [each[2] for each in allowed])
        for slices in itertools.count(1):  # counted in work, since what HiGHS's own time limit spans is changing
            highs.setOptionValue("simplex_iteration_limit", slices * _ITERATIONS)
            highs.run()
            self._budget.check()
            if (status := str(highs.getModelStatus().name)) != "kIterationLimit":
                break
        return status

    def _weights(self) -> dict[int, int]:
        """HiGHS's reason for calling the branch infeasible, as whole numbers. Any weights may be tried."""
        _, found, ray = self._highs.getDualRay()
        largest = max(map(abs, ray), default=0.0)
        if not (found and largest and all(map(math.isfinite, ray))):
            return dict.fromkeys(self._counts, 0)
        return {value: round(y / largest * _LARGEST_WEIGHT) for value, y in zip(self._counts, ray, strict=True)}
