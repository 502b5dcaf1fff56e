"""Exact cover with repeats: choose itineraries so that each kind is used as often as wanted.

This is where a reduced game is as hard as its instance, so it is left to a SAT solver. Two others take turns with
it. The ILP is quicker to find a cover where there are many, but works in floating point, so it may not say that there
is none. And SAT is poor at counting, so where there are few kinds it is quicker to go through their counts.
Turns are measured in work and not in time, so that a search repeats exactly.
"""

import itertools
import math
from collections import Counter
from collections.abc import Mapping, Sequence

from reducer.search.effort import Effort
from reducer.system.budget import Budget, OutOfBudget
from reducer.system.interrupts import interruptible
from reducer.system.satsolver import solve_cnf

Itinerary = tuple[int, ...]
"""Kinds, with repeats, in rising order."""

_FIRST_SLICES, _GROWTH = 5, 8

_FEW_COUNTS = 10_000
"""Work allowed for going through the counts, in itineraries tried, for each slice that SAT gets."""


def find_cover(
    wanted: Counter[int], itineraries: Sequence[Itinerary], effort: Effort
) -> tuple[list[Itinerary] | None, list[int]]:
    """A cover or None, and the kinds that were counted to find that out.

    A kind that is in every itinerary mostly comes out right by itself, and costs a wide constraint. So it is counted
    only if it comes out wrong.
    """
    everywhere = set(wanted).intersection(*itineraries) if itineraries else set()
    for counted in (sorted(set(wanted) - everywhere), sorted(wanted)):
        chosen, counted = _solve(wanted, counted, itineraries, effort)
        if chosen is None or _uses(chosen) == wanted:
            break
    return chosen, counted


def _uses(chosen: Sequence[Itinerary]) -> Counter[int]:
    return Counter(itertools.chain.from_iterable(chosen))


def _solve(
    wanted: Counter[int], counted: list[int], itineraries: Sequence[Itinerary], effort: Effort
) -> tuple[list[Itinerary] | None, list[int]]:
    most = {one: min(wanted[kind] // one.count(kind) for kind in one) for one in itineraries}
    copies = [one for one in itineraries for _ in range(most[one])]
    counts, clauses, slices = _CountSearch(wanted, itineraries), None, _FIRST_SLICES
    while not counts.go_on(slices * _FEW_COUNTS, effort):
        if (clauses := clauses or _formula(copies, {kind: wanted[kind] for kind in counted})) is None:
            return None, counted
        try:
            model = solve_cnf(clauses, effort.budget, slices=slices).model
        except OutOfBudget as stop:
            if stop.limit != "size":
                raise
        else:
            return None if model is None else [one for n, one in enumerate(copies, 1) if n in model], counted
        chosen = _by_ilp(wanted, most, slices, effort.budget)
        if _uses(chosen) == wanted:
            return chosen, counted
        slices *= _GROWTH
    return counts.cover, sorted(wanted)


class _CountSearch:
    """Depth first over how many of each kind are left, from the kind that the fewest itineraries can still use."""

    def __init__(self, wanted: Counter[int], itineraries: Sequence[Itinerary]) -> None:
        self.cover: list[Itinerary] | None = None
        self._uses = {one: Counter(one) for one in itineraries}
        self._todo = [(wanted, list(itineraries), list[Itinerary]())]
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
            users = Counter(kind for one in usable for kind in self._uses[one])
            scarcest = min((kind for kind in left if left[kind]), key=users.__getitem__)
            for one in (one for one in usable if scarcest in one):
                (rest := left.copy()).subtract(one)
                self._todo.append((rest, usable, [*chosen, one]))
        return not self._todo


def _formula(copies: Sequence[Itinerary], wanted: Mapping[int, int]) -> list[list[int]] | None:
    """Variable n says that copies[n - 1] is chosen. None if all of them are too few."""
    users: dict[int, list[int]] = {kind: [] for kind in wanted}
    for number, one in enumerate(copies, 1):
        for kind in filter(users.__contains__, one):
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


def _by_ilp(wanted: Counter[int], most: Mapping[Itinerary, int], nodes: int, budget: Budget) -> list[Itinerary]:
    """What the solver has after so many `nodes`, which need not be a cover."""
    import highspy

    model = highspy.Highs()
    model.silent()
    model.setOptionValue("mip_max_nodes", nodes)
    model.setOptionValue("time_limit", math.inf if budget.remaining is None else float(budget.remaining))
    times = {one: model.addIntegral(lb=0, ub=count) for one, count in most.items()}
    for kind, count in wanted.items():
        if terms := [one.count(kind) * variable for one, variable in times.items() if kind in one]:
            model.addConstr(model.qsum(terms) == count)
    if model.run() == highspy.HighsStatus.kError:
        raise RuntimeError(f"HiGHS could not run: {model.getModelStatus().name}")
    values = model.getSolution().col_value
    return [one for one, value in zip(most, values, strict=False) for _ in range(min(round(value), most[one]))]
