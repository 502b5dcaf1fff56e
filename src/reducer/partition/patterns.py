"""The groups that can be formed, by value and not by position, so that repeated numbers add no symmetry."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from reducer.errors import InputError
from reducer.partition.instance import Groups, Prepared
from reducer.partition.numbers import Number
from reducer.system.budget import Budget

MAX_DISTINCT = 6_000
MAX_PATTERNS = 250_000
MAX_PARTIAL_SUMS = 500_000

Pattern = tuple[int, ...]
"""The values of one possible group, ascending. Within the bounds it is a triple."""

Patterns = dict[Pattern, int]
"""Every pattern that the numbers can form, with how many times they could form it."""


def find_patterns(prepared: Prepared, budget: Budget) -> Patterns:
    """Raises InputError past a size limit."""
    counts = Counter(prepared.numbers)
    if len(counts) > MAX_DISTINCT:
        raise InputError(f"{len(counts):,} different numbers; the solvers' limit is {MAX_DISTINCT:,}")
    found = (_triples if prepared.bounded else _subsets)(counts, prepared.target, budget)
    most = ((pattern, min(counts[value] // pattern.count(value) for value in pattern)) for pattern in found)
    return {pattern: times for pattern, times in most if times}


def _triples(counts: Counter[int], target: int, budget: Budget) -> list[Pattern]:
    values, present = sorted(counts), set(counts)
    triples: list[Pattern] = []
    for index, a in enumerate(values):
        budget.check()
        rest = target - a
        middles = values[max(index, bisect_left(values, rest - values[-1])) : bisect_right(values, rest // 2)]
        triples += [(a, b, rest - b) for b in middles if rest - b in present]
        if len(triples) > MAX_PATTERNS:
            raise InputError(f"more triples sum to T than the solvers' limit of {MAX_PATTERNS:,}")
    return triples


def _subsets(counts: Counter[int], target: int, budget: Budget) -> Iterator[Pattern]:
    """Every way to sum to the target with any count of numbers. The largest values are chosen first."""
    values = sorted(counts, reverse=True)
    left = [0] * (len(values) + 1)
    for index in reversed(range(len(values))):
        left[index] = left[index + 1] + values[index] * counts[values[index]]
    stack: list[tuple[int, int, Pattern]] = [(0, target, ())]
    room = MAX_PARTIAL_SUMS
    while stack:
        budget.check()
        index, missing, chosen = stack.pop()
        if missing == 0:
            yield chosen
        elif missing <= left[index]:
            value = values[index]
            for times in range(min(counts[value], missing // value) + 1):
                stack.append((index + 1, missing - times * value, (value,) * times + chosen))
                room -= 1 + (len(chosen) + times) // 16  # a long pattern is charged for its memory
                if room < 0:
                    raise InputError(f"listing the groups passes the limit of {MAX_PARTIAL_SUMS:,} partial sums")


def stranded(numbers: Sequence[int], patterns: Iterable[Pattern]) -> int | None:
    """The position of a number that lies in no pattern, which proves a NO."""
    covered = {value for pattern in patterns for value in pattern}
    return next((position for position, number in enumerate(numbers) if number not in covered), None)


def to_groups(numbers: Sequence[Number], chosen: Iterable[Iterable[Number]]) -> Groups:
    """Hand out positions to the chosen patterns. A value chosen too often comes out short, and fails the check."""
    free = defaultdict(list)
    for position in reversed(range(len(numbers))):
        free[numbers[position]].append(position)
    return tuple(sorted(tuple(sorted(free[value].pop() for value in pattern if free[value])) for pattern in chosen))
