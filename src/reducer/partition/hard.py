"""Instances that test something: hard for the solvers, or a YES and a NO that are nearly the same."""

import functools
import itertools
import random
from collections import Counter
from collections.abc import Iterator

from reducer.errors import InputError
from reducer.partition import sat
from reducer.partition.generators import Origin, bounds, default_target, draw_planted, origins
from reducer.partition.instance import Instance, Prepared
from reducer.partition.patterns import MAX_DISTINCT, find_patterns
from reducer.partition.relaxation import Relaxation
from reducer.partition.solver import SPARSE, solve
from reducer.system.budget import Budget

HARD_NO_TRIES = 300
PAIR_TRIES = 300

_CONFIRM_SLICES = 50
_LEAST_HARD_NO = 7
"""No smaller cubic graph has been seen to give a NO."""


def peak_target(s: int) -> int:
    """Where planted instances are hardest: with more triples solutions abound, and with fewer they are forced."""
    return max(2 * s * s, 20)


def hard_yes(
    s: int, target: int | None = None, *, count: int = 1, seed: int = 0, distinct: bool = False
) -> Iterator[Instance]:
    """Planted instances, shuffled, by default at the peak of hardness."""
    total = hard_yes_target(s, distinct) if target is None else target
    return (each.shuffled(draw_planted, "yes") for each in origins("hard-yes", s, total, count, seed, distinct))


def hard_no(
    s: int,
    target: int | None = None,
    *,
    count: int = 1,
    seed: int = 0,
    timeout: float | None = None,
    distinct: bool = False,
) -> Iterator[Instance]:
    """NO instances that no cheap proof refutes: every number lies in a triple, and the LP relaxation is feasible.

    SAT has confirmed each. Raises InputError if the tries run out, and OutOfBudget if one takes over `timeout`.
    """
    total = hard_no_target(s) if target is None else target
    each, draw = origins("hard-no", s, total, count, seed, distinct), functools.partial(_draw_hard_no, timeout=timeout)
    _check_solvable(s)
    return (origin.shuffled(draw, "no") for origin in each)


def _draw_hard_no(rng: random.Random, s: int, target: int, distinct: bool, timeout: float | None) -> list[int]:
    budget = Budget(timeout)
    for _ in range(HARD_NO_TRIES if s > 1 else 0):
        numbers = _draw_cubic(rng, s, target, distinct)
        repeats = distinct and len(set(numbers)) < 3 * s
        if not repeats and _is_hard_no(Prepared(tuple(numbers), target, (), True), budget):
            return numbers
    raise InputError(f"found no hard NO with s = {s}, T = {target} in {HARD_NO_TRIES} tries: {_advice(s, target)}")


def hard_yes_target(s: int, distinct: bool = False) -> int:
    return max(peak_target(s), default_target(s, distinct) * distinct)


def pairs_target(s: int, distinct: bool = False) -> int:
    return max(30 * s + 10, 5 * s * s) if distinct else max(26, 4 * s + 10)


def hard_no_target(s: int, distinct: bool = False) -> int:
    return 5 * s * s if s >= 10 else 500


def _check_solvable(s: int) -> None:
    if 3 * s > MAX_DISTINCT:
        raise InputError(f"a solver must confirm each NO, so the number of groups is at most {MAX_DISTINCT // 3:,}")


def _advice(s: int, target: int) -> str:
    if s < _LEAST_HARD_NO:
        return f"so few groups leave a solution; use --groups {_LEAST_HARD_NO + 1} or more, or `pairs` for a small NO"
    if target < hard_no_target(s):
        return f"a small T lets chance triples make a solution; use --target {hard_no_target(s)} or more"
    return f"try --target {2 * target}, or another seed"


def _draw_cubic(rng: random.Random, s: int, target: int, distinct: bool) -> list[int]:
    """Numbers on the edges of a random cubic graph with 2s vertices, such that every vertex sums to the target.

    Half of every vertex then solves the LP relaxation, but whole vertices cover each edge once only in a bipartite
    graph. The graph is a ring with random chords. Adding and subtracting in turn along a closed walk of even
    length changes no vertex's sum, and is repeated until the even start is forgotten. For `distinct`, a step
    that would make more repeats is not taken.
    """
    ends = rng.sample(range(2 * s), 2 * s)
    edges = [(v, (v + 1) % (2 * s)) for v in range(2 * s)] + list(zip(ends[::2], ends[1::2], strict=True))
    around: list[list[tuple[int, int]]] = [[] for _ in ends]
    for edge, (u, v) in enumerate(edges):
        around[u].append((edge, v))
        around[v].append((edge, u))
    third = (target + 1) // 3
    numbers = [third] * (2 * s) + [target - 2 * third] * s
    low, high = bounds(target)
    for _ in range(20 * s):
        signs = _even_walk(rng, around)
        rooms = [(high - numbers[e], numbers[e] - low)[sign < 0] // abs(sign) for e, sign in signs.items() if sign]
        amount = rng.randint(0, min(rooms, default=0))
        before = list(numbers) if distinct else None
        for edge, sign in signs.items():
            numbers[edge] += sign * amount
        if before and len(set(numbers)) < len(set(before)):
            numbers = before
    return numbers


def _even_walk(rng: random.Random, around: list[list[tuple[int, int]]]) -> Counter[int]:
    """For each edge of a random closed walk of even length, the sum of the alternating signs that fall on it."""
    vertex = rng.randrange(len(around))
    walk: list[int] = []
    seen: dict[tuple[int, int], int] = {}
    while (vertex, len(walk) % 2) not in seen:
        seen[vertex, len(walk) % 2] = len(walk)
        edge, vertex = rng.choice([step for step in around[vertex] if [step[0]] != walk[-1:]])
        walk.append(edge)
    signs: Counter[int] = Counter()
    for edge, sign in zip(walk[seen[vertex, len(walk) % 2] :], itertools.cycle((1, -1))):
        signs[edge] += sign
    return signs


def _is_hard_no(prepared: Prepared, budget: Budget) -> bool:
    """A draw that is rich in triples, or that SAT cannot settle within a count of conflicts, is passed over."""
    patterns = find_patterns(prepared, budget)
    if 3 * sum(patterns.values()) > SPARSE * len(prepared.numbers):
        return False
    solution = sat.solve_formula(prepared, sat.encode(prepared, patterns, budget), budget, slices=_CONFIRM_SLICES)
    budget.check()
    if solution.answer != "no":
        return False
    return Relaxation(prepared, patterns, budget).search(1).answer != "no"


def pairs(
    s: int,
    target: int | None = None,
    *,
    count: int = 1,
    seed: int = 0,
    timeout: float | None = None,
    distinct: bool = False,
) -> Iterator[tuple[Instance, Instance]]:
    """A YES, and a NO made from it by moving 1 from one number to another. The sum allows no smaller change.

    Where one can be found, every number of the NO still lies in a triple. Raises as `hard_no` does.
    """
    total = pairs_target(s, distinct) if target is None else target
    each = origins("pair", s, total, count, seed, distinct)
    _check_solvable(s)
    if s == 1:
        raise InputError("with one group every instance is a YES; use --groups 2 or more")
    return (_pair(origin, Budget(timeout)) for origin in each)


def _pair(origin: Origin, budget: Budget) -> tuple[Instance, Instance]:
    rng, s, target = origin.stream(), origin.groups, origin.target
    low, high = bounds(target)
    best = None
    for _ in range(PAIR_TRIES):
        yes = _draw_fragile(rng, s, target, origin.distinct)
        no, (i, j) = list(yes), rng.sample(range(3 * s), 2)
        no[i], no[j] = no[i] + 1, no[j] - 1
        if no[i] > high or no[j] < low or (origin.distinct and len(set(no)) < 3 * s):
            continue
        solution = solve(Instance(no, target), timeout=budget.remaining)
        budget.check()
        if solution.answer == "no":
            best = yes, no
            if solution.method != "no-group" or s == 2:  # of six numbers, one triple makes the other
                break
    if best is None:
        raise InputError(
            f"found no NO next to a YES with s = {s}, T = {target} in {PAIR_TRIES} tries: "
            f"a small T leaves too few values; use --target {max(26, 2 * target)} or more"
        )
    return origin.instance(best[0], "yes", "-yes"), origin.instance(best[1], "no", "-no")


def _draw_fragile(rng: random.Random, s: int, target: int, distinct: bool) -> list[int]:
    """A planted instance from a random count of kinds of triple. With fewer kinds, a small change more often tells."""
    if distinct:
        return rng.sample(draw_planted(rng, s, target, distinct), 3 * s)
    kinds = rng.randint(1, s)
    numbers = draw_planted(rng, kinds, target)
    for kind in rng.choices(range(kinds), k=s - kinds):
        numbers += numbers[3 * kind : 3 * kind + 3]
    rng.shuffle(numbers)
    return numbers
