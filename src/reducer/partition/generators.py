"""Random and exhaustive instances within the bounds. The same arguments always give the same instances.

With `distinct`, no number of an instance occurs twice.
"""

import random
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass

from reducer.errors import InputError
from reducer.partition.instance import MAX_GROUPS, Expected, Instance
from reducer.partition.numbers import exact

_TRIPLE_TRIES = 300
_DISTINCT_TRIES = 100_000
"""The triples that may be drawn in vain, beyond ten for each group."""

_Draw = Callable[[random.Random, int, int, bool], list[int]]
"""The numbers for a count of groups and a target, distinct or not."""


def bounds(target: int) -> tuple[int, int]:
    """The least and greatest whole number strictly between T/4 and T/2."""
    return target // 4 + 1, (target - 1) // 2


def has_instances(target: int, s: int = 1, *, distinct: bool = False) -> bool:
    low, high = bounds(target)
    spread = 3 * s * (3 * s - 1) // 2 * distinct  # 0 + 1 + 2 + ..., by which different numbers keep off a bound
    return target > 0 and 3 * s * low + spread <= s * target <= 3 * s * high - spread


def check_size(s: int, target: int, distinct: bool = False) -> None:
    if not 1 <= s <= MAX_GROUPS:
        raise InputError(f"the number of groups must be from 1 to {MAX_GROUPS:,}, not {s}")
    exact(target)
    if not has_instances(target):
        raise InputError(f"no three whole numbers between T/4 and T/2 sum to T = {target}; use 3, 6, 7, or 9 and up")
    if not has_instances(target, s, distinct=distinct):
        raise InputError(f"no {3 * s:,} different numbers within the bounds suit T = {target}; {_more_room(s, target)}")


def _more_room(s: int, target: int) -> str:
    return f"use --target {max(default_target(s, distinct=True), target + s)} or more"


def default_target(s: int, distinct: bool = False) -> int:
    """Small enough for the Tetris search, and roomy enough for both answers."""
    return max(40, 30 * s if distinct else 5 * s)


@dataclass(frozen=True)
class Origin:
    """All that one generated instance depends on. It has its own random stream, so a larger count only appends."""

    kind: str
    groups: int
    target: int
    seed: int
    index: int
    distinct: bool = False

    def stream(self) -> random.Random:
        return random.Random(f"{self.kind} {self.groups} {self.target} {self.seed} {self.index}")

    def instance(self, numbers: list[int], expected: Expected | None, suffix: str = "") -> Instance:
        name = f"{self.kind}{'-distinct' * self.distinct}-s{self.groups}-T{self.target}-seed{self.seed}-{self.index}"
        record = {key: value for key, value in asdict(self).items() if value is not False}
        return Instance(numbers, self.target, name + suffix, expected, origin=record)

    def shuffled(self, draw: _Draw, expected: Expected | None) -> Instance:
        rng = self.stream()
        numbers = draw(rng, self.groups, self.target, self.distinct)
        rng.shuffle(numbers)
        return self.instance(numbers, expected)


def origins(kind: str, s: int, target: int, count: int, seed: int, distinct: bool) -> Iterator[Origin]:
    """Raises InputError at once if there are no such instances."""
    check_size(s, target, distinct)
    return (Origin(kind, s, target, seed, index, distinct) for index in range(1, count + 1))


def draw_planted(rng: random.Random, s: int, target: int, distinct: bool = False) -> list[int]:
    """s triples in a row, each uniform among the ordered triples that sum to the target and may still be drawn."""
    if not distinct:
        return [number for _ in range(s) for number in _draw_triple(rng, target)]
    used: dict[int, None] = {}  # a set that keeps its order
    misses = 0
    for _ in range(_DISTINCT_TRIES + 10 * s):
        triple = dict.fromkeys(_draw_triple(rng, target))
        if len(triple) == 3 and used.keys().isdisjoint(triple):
            used |= triple
            misses = 0
            if len(used) == 3 * s:
                return list(used)
        elif (misses := misses + 1) == _TRIPLE_TRIES:
            used, misses = {}, 0
    raise InputError(f"found no {s:,} triples of different numbers with T = {target}; {_more_room(s, target)}")


def _draw_triple(rng: random.Random, target: int) -> tuple[int, int, int]:
    low, high = bounds(target)
    while True:
        a, b = rng.randint(low, high), rng.randint(low, high)
        if low <= target - a - b <= high:
            return a, b, target - a - b


def redraw_two(rng: random.Random, numbers: list[int], target: int, used: set[int] | None = None) -> None:
    """Share the sum of two random numbers between them anew, within the bounds.

    `used` is the set of the numbers, if they must stay distinct. A draw that would repeat one then changes nothing.
    """
    low, high = bounds(target)
    i, j = rng.sample(range(len(numbers)), 2)
    both = numbers[i] + numbers[j]
    first = rng.randint(max(low, both - high), min(high, both - low))
    if used is not None:
        if len({first, both - first} - used) < 2:
            return
        used ^= {numbers[i], numbers[j], first, both - first}
    numbers[i], numbers[j] = first, both - first


def draw_uniform(rng: random.Random, s: int, target: int, distinct: bool = False) -> list[int]:
    """Gibbs sampling: redrawing pairs keeps the uniform law on valid lists, and forgets its start in O(n log n)."""
    numbers = draw_planted(rng, s, target, distinct)
    used = set(numbers) if distinct else None
    for _ in range(len(numbers) * (4 + len(numbers).bit_length())):
        redraw_two(rng, numbers, target, used)
    return numbers


def planted(
    s: int, target: int | None = None, *, count: int = 1, seed: int = 0, distinct: bool = False
) -> Iterator[Instance]:
    """YES instances: s random triples, shuffled."""
    total = default_target(s, distinct) if target is None else target
    return (each.shuffled(draw_planted, "yes") for each in origins("planted", s, total, count, seed, distinct))


def uniform(
    s: int, target: int | None = None, *, count: int = 1, seed: int = 0, distinct: bool = False
) -> Iterator[Instance]:
    """Random numbers within the bounds that have the right sum. The answer is not known."""
    total = default_target(s, distinct) if target is None else target
    return (each.shuffled(draw_uniform, None) for each in origins("uniform", s, total, count, seed, distinct))


def all_instances(s: int, target: int | None = None, *, up_to: int = 40, distinct: bool = False) -> Iterator[Instance]:
    """Every multiset within the bounds for this target, or else for each target up to `up_to`, smallest first."""
    check_size(s, 3 if target is None else target, distinct and target is not None)
    kind, flag = ("all-distinct", {"distinct": True}) if distinct else ("all", {})
    origin = {"kind": "all", "groups": s}
    return (
        Instance(numbers, t, f"{kind}-s{s}-T{t}-{i}", origin={**origin, "target": t, "index": i, **flag})
        for t in (range(up_to + 1) if target is None else [target])
        if has_instances(t, s, distinct=distinct)
        for i, numbers in enumerate((_sets if distinct else _multisets)(3 * s, s * t, *bounds(t)), 1)
    )


def _sets(count: int, total: int, low: int, high: int) -> Iterator[list[int]]:
    """Strictly ascending lists: ascending ones with 0, 1, 2, ... added."""
    for numbers in _multisets(count, total - sum(range(count)), low, high - count + 1):
        yield [number + index for index, number in enumerate(numbers)]


def _multisets(count: int, total: int, low: int, high: int) -> Iterator[list[int]]:
    """Ascending lists with this count and total, in lexicographic order."""
    numbers: list[int] = []
    while True:
        while len(numbers) < count:  # the least completion
            numbers.append(max(low, total - high * (count - len(numbers) - 1)))
            total -= numbers[-1]
        yield list(numbers)
        while True:  # back to the last number that can grow by 1 and leave as much for each later one
            if not numbers:
                return
            total += numbers[-1]
            low = numbers.pop() + 1
            if low * (count - len(numbers)) <= total:
                break
