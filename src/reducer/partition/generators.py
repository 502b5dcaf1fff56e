"""Random and exhaustive instances within the bounds. The same arguments always give the same instances."""

import random
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass

from reducer.errors import InputError
from reducer.partition.instance import MAX_GROUPS, Expected, Instance
from reducer.partition.numbers import exact


def bounds(target: int) -> tuple[int, int]:
    """The least and greatest whole number strictly between T/4 and T/2."""
    return target // 4 + 1, (target - 1) // 2


def has_instances(target: int) -> bool:
    low, high = bounds(target)
    return target > 0 and 3 * low <= target <= 3 * high


def check_size(s: int, target: int) -> None:
    if not 1 <= s <= MAX_GROUPS:
        raise InputError(f"the number of groups must be from 1 to {MAX_GROUPS:,}, not {s}")
    exact(target)
    if not has_instances(target):
        raise InputError(f"no three whole numbers between T/4 and T/2 sum to T = {target}; use 3, 6, 7, or 9 and up")


def default_target(s: int) -> int:
    """Small enough for the Tetris search, and roomy enough for both answers."""
    return max(40, 5 * s)


@dataclass(frozen=True)
class Ticket:
    """All that one generated instance depends on. It has its own random stream, so a larger count only appends."""

    kind: str
    groups: int
    target: int
    seed: int
    index: int

    def stream(self) -> random.Random:
        return random.Random(f"{self.kind} {self.groups} {self.target} {self.seed} {self.index}")

    def instance(self, numbers: list[int], expected: Expected | None, suffix: str = "") -> Instance:
        name = f"{self.kind}-s{self.groups}-T{self.target}-seed{self.seed}-{self.index}{suffix}"
        return Instance(numbers, self.target, name, expected, origin=asdict(self))


def seeded(
    kind: str,
    s: int,
    target: int,
    count: int,
    seed: int,
    expected: Expected | None,
    draw: Callable[[random.Random], list[int]],
) -> Iterator[Instance]:
    """`count` shuffled draws."""
    check_size(s, target)

    def instance(ticket: Ticket) -> Instance:
        rng = ticket.stream()
        numbers = draw(rng)
        rng.shuffle(numbers)
        return ticket.instance(numbers, expected)

    return (instance(Ticket(kind, s, target, seed, index)) for index in range(1, count + 1))


def draw_planted(rng: random.Random, s: int, target: int) -> list[int]:
    """s triples in a row, each uniform among the ordered triples that sum to the target."""
    low, high = bounds(target)
    numbers: list[int] = []
    while len(numbers) < 3 * s:
        a, b = rng.randint(low, high), rng.randint(low, high)
        if low <= target - a - b <= high:
            numbers += a, b, target - a - b
    return numbers


def redraw_two(rng: random.Random, numbers: list[int], target: int) -> None:
    """Share the sum of two random numbers between them anew, within the bounds."""
    low, high = bounds(target)
    i, j = rng.sample(range(len(numbers)), 2)
    both = numbers[i] + numbers[j]
    numbers[i] = rng.randint(max(low, both - high), min(high, both - low))
    numbers[j] = both - numbers[i]


def draw_uniform(rng: random.Random, s: int, target: int) -> list[int]:
    """Gibbs sampling: redrawing pairs keeps the uniform law on valid lists, and forgets its start in O(n log n)."""
    numbers = draw_planted(rng, s, target)
    for _ in range(len(numbers) * (4 + len(numbers).bit_length())):
        redraw_two(rng, numbers, target)
    return numbers


def planted(s: int, target: int | None = None, *, count: int = 1, seed: int = 0) -> Iterator[Instance]:
    """YES instances: s random triples, shuffled."""
    total = default_target(s) if target is None else target
    return seeded("planted", s, total, count, seed, "yes", lambda rng: draw_planted(rng, s, total))


def uniform(s: int, target: int | None = None, *, count: int = 1, seed: int = 0) -> Iterator[Instance]:
    """Random numbers within the bounds that have the right sum. The answer is not known."""
    total = default_target(s) if target is None else target
    return seeded("uniform", s, total, count, seed, None, lambda rng: draw_uniform(rng, s, total))


def all_instances(s: int, target: int | None = None, *, up_to: int = 40) -> Iterator[Instance]:
    """Every multiset within the bounds for this target, or else for each target up to `up_to`, smallest first."""
    check_size(s, 3 if target is None else target)
    targets = filter(has_instances, range(up_to + 1)) if target is None else [target]
    return (
        Instance(numbers, t, f"all-s{s}-T{t}-{i}", origin={"kind": "all", "groups": s, "target": t, "index": i})
        for t in targets
        for i, numbers in enumerate(_multisets(3 * s, s * t, *bounds(t)), 1)
    )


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
