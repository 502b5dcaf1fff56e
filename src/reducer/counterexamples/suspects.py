"""The instances that any reduction is tried on, and the order in which one is smaller than another.

With `distinct`, no number of an instance occurs twice.
"""

import heapq
import itertools
import math
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reducer.compare.result import Result
from reducer.partition import Instance, all_instances, planted, solve, uniform
from reducer.partition.generators import bounds, has_instances
from reducer.system.budget import Answer

MOST_GROUPS = 4

_MOST_RANDOM_GROUPS = 5
_LARGEST_RANDOM_TARGET = 64
_ROOM_FOR_DISTINCT = 24
_NUDGES = 20


class Rank(NamedTuple):
    """Smaller instances have a smaller `total` s x T, then fewer groups, then smaller numbers first."""

    total: int
    s: int
    numbers: tuple[int, ...]


def rank(instance: Instance) -> Rank:
    numbers = tuple(map(int, instance.numbers))
    return Rank(sum(numbers), instance.s, numbers)


def instance_of(result: Result) -> Instance:
    expected = None if result.expected == "unknown" else result.expected
    return Instance(result.numbers, result.target, result.name, expected, origin=result.origin)


def named(numbers: Sequence[int]) -> Instance:
    """An instance whose name is its own line in a text file."""
    return Instance(tuple(numbers), name=f"{3 * sum(numbers) // len(numbers)}: {' '.join(map(str, numbers))}")


class Census:
    """Every instance of up to MOST_GROUPS groups with its numbers ascending, smallest first, solved when needed."""

    def __init__(self, distinct: bool = False) -> None:
        self._unseen = heapq.merge(*(_ascending(s, distinct) for s in range(1, MOST_GROUPS + 1)), key=rank)
        self.seen: list[tuple[Instance, Answer]] = []

    def __iter__(self) -> Iterator[tuple[Instance, Answer]]:
        for index in itertools.count():
            if index == len(self.seen):
                instance = next(self._unseen)
                self.seen.append((instance, solve(instance).answer))
            yield self.seen[index]

    def having(self, answer: Answer, below: Rank | None = None) -> Iterator[Instance]:
        smaller = itertools.takewhile(lambda entry: below is None or rank(entry[0]) < below, self)
        return (instance for instance, its in smaller if its == answer)


def _ascending(s: int, distinct: bool) -> Iterator[Instance]:
    targets = (target for target in itertools.count() if has_instances(target, s, distinct=distinct))
    return (
        named(rank(instance).numbers) for target in targets for instance in all_instances(s, target, distinct=distinct)
    )


def _sizes(rng: random.Random, distinct: bool) -> Iterator[tuple[int, int, int]]:
    """s, T and a seed. The sizes grow slowly, so that the cheap ones come first."""
    for step in itertools.count():
        s = rng.randint(2, min(_MOST_RANDOM_GROUPS, 3 + step // 20))
        room = _ROOM_FOR_DISTINCT * s * distinct
        yield s, room + rng.randint(13, min(_LARGEST_RANDOM_TARGET, 20 + step // 2)), rng.getrandbits(32)


def at_random(seed: int, distinct: bool = False) -> Iterator[Instance]:
    """Planted and uniform instances by turns, with their numbers shuffled."""
    for draw, (s, target, its_seed) in zip(itertools.cycle((planted, uniform)), _sizes(random.Random(seed), distinct)):
        yield named(rank(next(draw(s, target, seed=its_seed, distinct=distinct))).numbers)


def nearly_yes(seed: int, distinct: bool = False) -> Iterator[Instance]:
    """NO instances made from a planted YES by moving 1 from one number to another."""
    rng = random.Random(f"nearly {seed}")
    for s, target, its_seed in _sizes(rng, distinct):
        yes = rank(next(planted(s, target, seed=its_seed, distinct=distinct))).numbers
        for _ in range(_NUDGES):
            numbers = list(yes)
            giver, taker = rng.sample(range(3 * s), 2)
            numbers[giver] -= 1
            numbers[taker] += 1
            if _is_valid(numbers, distinct) and solve(instance := named(numbers)).answer == "no":
                yield instance
                break


def simpler(instance: Instance, distinct: bool = False) -> list[Instance]:
    """Smaller instances that keep something of this one, smallest first.

    They drop a group, divide or lower all the numbers, take 1 from s of them, or sort.
    """
    numbers, s, target = list(rank(instance).numbers), instance.s, int(instance.target)
    triples = (
        triple for triple in itertools.combinations(range(3 * s), 3) if sum(numbers[i] for i in triple) == target
    )
    candidates = [[number for i, number in enumerate(numbers) if i not in triple] for triple in triples]
    candidates.append([number // math.gcd(*numbers) for number in numbers])
    candidates += [[number - less for number in numbers] for less in range(1, min(numbers))]
    by_size = sorted(range(3 * s), key=numbers.__getitem__)
    for start in range(2 * s + 1):
        candidates.append([number - (i in by_size[start : start + s]) for i, number in enumerate(numbers)])
    candidates.append(sorted(numbers))
    valid = {named(candidate) for candidate in candidates if candidate and _is_valid(candidate, distinct)}
    return sorted((smaller for smaller in valid if rank(smaller) < rank(instance)), key=rank)


def _is_valid(numbers: list[int], distinct: bool) -> bool:
    if distinct and len(set(numbers)) < len(numbers):
        return False
    target, rest = divmod(sum(numbers), len(numbers) // 3)
    low, high = bounds(target)
    return rest == 0 and low <= min(numbers) and max(numbers) <= high
