"""Exact cover with repeats: choose patterns so that each kind is used as often as wanted.

This is where a reduced game is as hard as its instance, so it is left to a SAT solver. Two others take turns with
it. The ILP is quicker to find a cover where there are many, but works in floating point, so it may not say that there
is none. And SAT is poor at counting, so where there are few kinds it is quicker to go through their counts.
"""

import itertools
from collections import Counter
from collections.abc import Mapping, Sequence

from reducer.search.effort import Effort
from reducer.system.budget import OutOfBudget
from reducer.system.interrupts import interruptible
from reducer.system.satsolver import solve_cnf

Pattern = tuple[int, ...]
"""Kinds, with repeats, in rising order."""

_FIRST_SLICES, _GROWTH = 5, 4

_FEW_COUNTS = 10_000
"""Work allowed for going through the counts, in patterns tried, for each slice that SAT gets."""


def find_cover(
    wanted: Counter[int], patterns: Sequence[Pattern], effort: Effort
) -> tuple[list[Pattern] | None, list[int]]:
    """A cover or None, and the kinds that were counted to find that out.

    A kind that is in every pattern mostly comes out right by itself, and costs a wide constraint. So it is counted
    only if it comes out wrong.
    """
    everywhere = set(wanted).intersection(*patterns) if patterns else set()
    for counted in (sorted(set(wanted) - everywhere), sorted(wanted)):
        chosen, counted = _solve(wanted, counted, patterns, effort)
        if chosen is None or _uses(chosen) == wanted:
            break
    return chosen, counted


def _uses(chosen: Sequence[Pattern]) -> Counter[int]:
    return Counter(itertools.chain.from_iterable(chosen))


def _solve(
    wanted: Counter[int], counted: list[int], patterns: Sequence[Pattern], effort: Effort
) -> tuple[list[Pattern] | None, list[int]]:
    most = {pattern: min(wanted[kind] // pattern.count(kind) for kind in pattern) for pattern in patterns}
    copies = [pattern for pattern in patterns for _ in range(most[pattern])]
    counts, clauses, slices = _Counts(wanted, patterns), None, _FIRST_SLICES
    while not counts.go_on(slices * _FEW_COUNTS, effort):
        start = effort.budget.elapsed
        if (clauses := clauses or _formula(copies, {kind: wanted[kind] for kind in counted})) is None:
            return None, counted
        try:
            model = solve_cnf(clauses, effort.budget, slices=slices).model
        except OutOfBudget as stop:
            if stop.limit != "size":
                raise
        else:
            return None if model is None else [one for n, one in enumerate(copies, 1) if n in model], counted
        seconds = max(effort.budget.elapsed - start, 1.0) / 2
        chosen = _by_ilp(wanted, most, min(seconds, effort.budget.remaining or seconds))
        if _uses(chosen) == wanted:
            return chosen, counted
        slices *= _GROWTH
    return counts.cover, sorted(wanted)


class _Counts:
    """Depth first over how many of each kind are left, from the kind that the fewest patterns can still use."""

    def __init__(self, wanted: Counter[int], patterns: Sequence[Pattern]) -> None:
        self.cover: list[Pattern] | None = None
        self._uses = {pattern: Counter(pattern) for pattern in patterns}
        self._todo = [(wanted, list(patterns), list[Pattern]())]
        self._seen: set[tuple[int, ...]] = set()

    def go_on(self, work: int, effort: Effort) -> bool:
        """Whether it has come to an end. `cover` is then the answer."""
        while self._todo and work > 0:
            effort.budget.check()
            left, usable, chosen = self._todo.pop()
            if not left.total():
                self.cover = chosen
                return True
            if (key := tuple(left.values())) in self._seen:
                continue
            self._seen.add(key)
            work -= len(usable) + len(left)
            usable = [one for one in usable if all(left[kind] >= n for kind, n in self._uses[one].items())]
            users = Counter(kind for pattern in usable for kind in self._uses[pattern])
            scarcest = min((kind for kind in left if left[kind]), key=users.__getitem__)
            for pattern in (pattern for pattern in usable if scarcest in pattern):
                (rest := left.copy()).subtract(pattern)
                self._todo.append((rest, usable, [*chosen, pattern]))
        return not self._todo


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
        with interruptible():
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
    times = {pattern: model.addIntegral(lb=0, ub=count) for pattern, count in most.items()}
    for kind, count in wanted.items():
        if terms := [pattern.count(kind) * variable for pattern, variable in times.items() if kind in pattern]:
            model.addConstr(model.qsum(terms) == count)
    if model.run() == highspy.HighsStatus.kError:
        raise RuntimeError(f"HiGHS could not run: {model.getModelStatus().name}")
    values = model.getSolution().col_value
    return [
        pattern for pattern, value in zip(most, values, strict=False) for _ in range(min(round(value), most[pattern]))
    ]
