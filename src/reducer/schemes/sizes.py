"""The allowed sizes, and what an affine count can be at them.

A size is (s, T, a): any s from 1, a multiple T of the scheme's `target_multiple` that some instance has, and a number
with T/4 < a < T/2.
"""

import itertools
import math
from collections.abc import Iterator
from functools import cache

from reducer.schemes.affine import Affine, Rational

InstanceSize = tuple[int, int, int]


def numbers_for(target: int) -> range:
    return range(target // 4 + 1, (target + 1) // 2)


def targets(multiple: int) -> Iterator[int]:
    """Every multiple to which three numbers within the bounds can sum, in order. All from 9 up are among them."""
    for target in itertools.count(multiple, multiple):
        if (numbers := numbers_for(target)) and 3 * numbers[0] <= target <= 3 * numbers[-1]:
            yield target


@cache
def _first(multiple: int) -> list[InstanceSize]:
    """The first targets, each with its two least numbers and its greatest."""
    first = itertools.islice(targets(multiple), 12)
    return [(1, target, a) for target in first for a in (*numbers_for(target)[:2], numbers_for(target)[-1])]


def least(count: Affine, multiple: int) -> Rational | float:
    """The least value at any allowed size, which is minus infinity if the count falls for ever.

    For one T it lies at the least or the greatest number. Four targets further on those have grown by a quarter and
    by half as much as T. So unless the count falls along s or along one of those edges, it lies among the first sizes.
    """
    if count.s < 0 or 4 * count.T + count.a < 0 or 2 * count.T + count.a < 0:
        return -math.inf
    return min(count(*size) for size in _first(multiple))


def is_natural(count: Affine, multiple: int) -> bool:
    """Whether the count is a whole number, from 0 up, at every allowed size."""
    steps = count.one, count.s, count.T * multiple, count.a
    return all(step.denominator == 1 for step in steps) and least(count, multiple) >= 0


def ever_larger(multiple: int) -> Iterator[InstanceSize]:
    """The first sizes, and then without end some that are far out along s and along both edges."""
    first = _first(multiple)
    yield from [*first, *((2, target, a) for _, target, a in first)]
    for power in itertools.count(1):
        target = multiple * 10 ** (power + 1)
        yield from [(10**power, *first[0][1:]), (1, target, numbers_for(target)[0]), (1, target, (target - 1) // 2)]


def unnatural_at(count: Affine, multiple: int) -> InstanceSize | None:
    """A size at which the count is negative or fractional."""
    if is_natural(count, multiple):
        return None
    return next(size for size in ever_larger(multiple) if count(*size) < 0 or count(*size).denominator != 1)
