"""Exact cover with repeats: choose patterns so that each kind is used as often as wanted.

This is where a reduced game is as hard as its instance, so it is left to a SAT solver. The ILP is quicker to find a
cover where there are many, and takes turns with it. It works in floating point, so only SAT may say that there is none.
"""

import itertools
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from reducer.budget import OutOfBudget
from reducer.satsolver import solve_cnf
from reducer.search.effort import Effort

Pattern = tuple[int, ...]
"""Kinds, with repeats, in rising order."""

_FIRST_SLICES, _GROWTH = 5, 4


def find_cover(
    wanted: Counter[int], patterns: Sequence[Pattern], effort: Effort
) -> tuple[list[Pattern] | None, list[int]]:
    """A cover or None, and the kinds that were counted to find that out.

    A kind that is in every pattern mostly comes out right by itself, and costs a wide constraint. So it is counted
    only if it comes out wrong.
    """
    everywhere = set(wanted).intersection(*patterns) if patterns else set()
    counted = sorted(set(wanted) - everywhere)
    chosen = _solve(wanted, counted, patterns, effort)
    if chosen is None or _uses(chosen) == wanted:
        return chosen, counted
    return _solve(wanted, sorted(wanted), patterns, effort), sorted(wanted)


def _uses(chosen: Sequence[Pattern]) -> Counter[int]:
    return Counter(itertools.chain.from_iterable(chosen))


def _solve(
    wanted: Counter[int], counted: Collection[int], patterns: Sequence[Pattern], effort: Effort
) -> list[Pattern] | None:
    most = {pattern: min(wanted[kind] // pattern.count(kind) for kind in pattern) for pattern in patterns}
    copies = [pattern for pattern in patterns for _ in range(most[pattern])]
    clauses, slices = _formula(copies, {kind: wanted[kind] for kind in counted}), _FIRST_SLICES
    while clauses is not None:
        start = effort.budget.elapsed
        try:
            model = solve_cnf(clauses, effort.budget, slices=slices).model
        except OutOfBudget as stop:
            if stop.limit != "size":
                raise
        else:
            return None if model is None else [pattern for number, pattern in enumerate(copies, 1) if number in model]
        seconds = max(effort.budget.elapsed - start, 1.0) / 2
        chosen = _by_ilp(wanted, most, min(seconds, effort.budget.remaining or seconds))
        if _uses(chosen) == wanted:
            return chosen
        slices *= _GROWTH
    return None


def _formula(copies: Sequence[Pattern], wanted: Mapping[int, int]) -> list[list[int]] | None:
    """Variable n says that copies[n - 1] is chosen. None if all of them are too few."""
    users: dict[int, list[int]] = {kind: [] for kind in wanted}
    for number, pattern in enumerate(copies, 1):
        for kind in filter(users.__contains__, pattern):
            users[kind].append(number)
    if any(len(users[kind]) < count for kind, count in wanted.items()):
        return None
    from pysat.card import CardEnc, EncType

    clauses = [[n, -n - 1] for n, (one, other) in enumerate(itertools.pairwise(copies), 1) if one == other]
    top = len(copies)
    for kind, count in wanted.items():
        encoding = EncType.pairwise if count == 1 and len(users[kind]) <= 40 else EncType.seqcounter
        exactly = CardEnc.equals(users[kind], count, top_id=top, encoding=encoding)
        clauses += exactly.clauses
        top = max(top, exactly.nv)
    return clauses


def _by_ilp(wanted: Counter[int], most: Mapping[Pattern, int], seconds: float) -> list[Pattern]:
    """What the solver has after `seconds`, which need not be a cover."""
    import highspy

    model = highspy.Highs()
    model.silent()
    model.setOptionValue("time_limit", seconds)
    model.setOptionValue("threads", 1)
    times = {pattern: model.addIntegral(lb=0, ub=count) for pattern, count in most.items()}
    for kind, count in wanted.items():
        if terms := [pattern.count(kind) * variable for pattern, variable in times.items() if kind in pattern]:
            model.addConstr(model.qsum(terms) == count)
    model.run()
    values = model.getSolution().col_value
    return [
        pattern for pattern, value in zip(most, values, strict=False) for _ in range(min(round(value), most[pattern]))
    ]
