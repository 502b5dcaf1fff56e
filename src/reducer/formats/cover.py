"""The formula that asks for some patterns, with repeats, that use each counted kind as often as it is wanted."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count, pairwise

from reducer.system.budget import Budget


def cover_formula(
    wanted: Counter[int], patterns: Sequence[tuple[int, ...]], counted: Iterable[int], budget: Budget
) -> list[list[int]]:
    """It is satisfiable if some choice uses every kind as often as wanted. Counting fewer kinds only asks for less.

    A pattern has a variable for each time that it could be chosen, and those that hold come first.
    """
    fresh, clauses, uses = count(2), [[1]], dict[int, list[int]]()
    for pattern in patterns:
        budget.check()
        times = [next(fresh) for _ in range(min(wanted[kind] // n for kind, n in Counter(pattern).items()))]
        clauses += [[earlier, -later] for earlier, later in pairwise(times)]
        for kind in pattern:
            uses.setdefault(kind, []).extend(times)
    for kind in counted:
        # least[j] holds exactly when at least j of the uses so far are chosen. Variable 1 is true.
        least = [1] + [-1] * (wanted[kind] + 1)
        for use in uses.get(kind, ()):
            budget.check()
            before, least = least, [1, *(next(fresh) for _ in least[1:])]
            for (fewer, same), now in zip(pairwise(before), least[1:], strict=True):
                clauses += [[-same, now], [-fewer, -use, now], [-now, same, use], [-now, same, fewer]]
        clauses += [[least[-2]], [-least[-1]]]
    return clauses
