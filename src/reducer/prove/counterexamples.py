"""Instances on which a scheme may be wrong, and their confirmation by the blind search."""

import heapq
import itertools
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from reducer.budget import Budget
from reducer.errors import TooLarge
from reducer.partition import Instance, solve
from reducer.prove.sound import Model
from reducer.reductions import MalformedGame
from reducer.reductions.scheme import game
from reducer.schemes import Affine, Scheme
from reducer.schemes.scheme import length
from reducer.schemes.sizes import numbers_for, targets
from reducer.search import Cache, search

_MOST_GROUPS, _LARGEST = 6, 200_000
"""How far the loads are followed: in s, and in s times T."""

_DRAWS = 40

Numbers = tuple[list[int], int]


@dataclass(frozen=True)
class Counterexample:
    """`kind` is "no-became-yes", "yes-became-no" or "malformed-game", and `reason` says it in words."""

    numbers: tuple[int, ...]
    target: int
    kind: str
    reason: str


def find_counterexample(
    scheme: Scheme, models: Sequence[Model], answers: set[str], budget: Budget
) -> Counterexample | None:
    """Try instances with the given `answers`, briefly at first and then for longer. Raises OutOfBudget."""
    rng, cache = random.Random(0), Cache()
    suspects: Iterable[tuple[Numbers, str, float]] = itertools.chain(
        ((each, "no", 20.0) for model in models[-1:] for each in _packed(scheme, model, rng, budget)),
        ((each, answer, 1.5) for each, answer in _spread(scheme, answers, rng, budget)),
    )
    while True:
        undecided = []
        for (numbers, target), answer, seconds in suspects:
            budget.check()
            try:
                built = game(scheme, numbers, target).blind()
            except TooLarge:
                continue
            except MalformedGame as fault:
                return Counterexample(tuple(numbers), target, "malformed-game", f"the game is not legal: {fault}")
            found = search(built, timeout=min(seconds, budget.remaining or seconds), memory=budget.memory, cache=cache)
            if found.answer == "unknown":
                undecided.append(((numbers, target), answer, 4 * seconds))
                if len(undecided) == 4:
                    break
            elif found.answer != answer:
                words = f"the instance is a {answer.upper()}, but its game can{'not' * (answer == 'yes')} be won"
                return Counterexample(tuple(numbers), target, f"{answer}-became-{found.answer}", words)
        if not undecided:
            return None
        suspects = itertools.chain(undecided, suspects)


def _shared(rng: random.Random, total: int, count: int, target: int) -> list[int]:
    """So many numbers within the bounds that add up to `total`."""
    low, high, numbers = numbers_for(target)[0], numbers_for(target)[-1], []
    for later in reversed(range(count)):
        numbers.append(rng.randint(max(low, total - later * high), min(high, total - later * low)))
        total -= numbers[-1]
    return numbers


def _answer(scheme: Scheme, numbers: list[int], target: int, budget: Budget) -> str | None:
    budget.check()
    return None if scheme.unmet(numbers) else solve(Instance(numbers, target), timeout=budget.remaining).answer


def _spread(scheme: Scheme, answers: set[str], rng: random.Random, budget: Budget) -> Iterator[tuple[Numbers, str]]:
    """An instance with each answer at the first sizes, where a goal or a limit crosses the board, and beyond."""
    multiple = scheme.target_multiple
    first = list(itertools.islice(targets(multiple), 14))
    roomy = [multiple * -(-target // multiple) for target in (40, 72, 160, 400, 1000)]
    sizes = [(1, first[0]), *((2, target) for target in first), (1, first[-1]), (3, first[-1]), *_crossings(scheme)]
    sizes += [(s, target) for target in roomy[:2] for s in (1, 2, 3, 4, 5)] + [(2, target) for target in roomy[2:]]
    for s, target in dict.fromkeys(sizes):
        wanted = set(answers) - ({"no"} if s == 1 else set())
        for _ in range(_DRAWS):
            if not wanted:
                break
            count = 3 if "yes" in wanted else 3 * s
            numbers = [a for _ in range(3 * s // count) for a in _shared(rng, count // 3 * target, count, target)]
            rng.shuffle(numbers)
            if (answer := _answer(scheme, numbers, target, budget)) in wanted:
                wanted.remove(answer)
                yield (numbers, target), answer


def _crossings(scheme: Scheme) -> Iterator[tuple[int, int]]:
    """Sizes just past those at which k or the limit meets what the board has."""
    multiple, height = scheme.target_multiple, scheme.height
    differences = [count - height for count in (scheme.limit,) if count is not None]
    if scheme.k is not None and scheme.objective in ("rows", "tetrises"):
        differences.append(scheme.k * (4 if scheme.objective == "tetrises" else 1) - height)
    for gap in differences:
        target = multiple * -(-16 // multiple)
        for beyond in (1, 8):
            if gap.T and (root := -gap(2) / gap.T) > 9:
                yield 2, multiple * (int(root // multiple) + beyond)
            if gap.s and 0 < (root := -gap(0, target) / gap.s) < 1000:
                yield int(root) + beyond, target


def _packed(scheme: Scheme, model: Model, rng: random.Random, budget: Budget) -> Iterator[Numbers]:
    """A few NO instances, smallest first, whose stretches fill the wells exactly by the model's loads."""
    block = [lot.numbered for lot in model.lots].index(True)
    slope, multiple = int(4 * length(model.lots[block].parts).a), scheme.target_multiple
    rooms = [(load, int(load.room.one), int(load.room.s), int(load.room.T * multiple)) for load in model.loads]
    if not slope or all(load.counts[block] == 0 or _is_group(load.room, load.counts[block]) for load in model.loads):
        return
    by_size = [
        zip(itertools.count(s * multiple, s * multiple), itertools.repeat(s)) for s in range(2, _MOST_GROUPS + 1)
    ]
    found = 0
    for size, s in heapq.merge(*by_size):
        budget.check()
        if size > _LARGEST or found == 3:
            return
        target, fitting = size // s, []
        low, high = target // 4 + 1, (target - 1) // 2
        for load, one, per_s, per_target in rooms:
            total, odd = divmod(one + per_s * s + per_target * (target // multiple), slope)
            if not odd and load.counts[block] * low <= total <= load.counts[block] * high:
                fitting.append((load.gadget, load.counts, total))
        if all(counts[block] == 0 or (counts[block], total) == (3, target) for _, counts, total in fitting):
            continue
        packings = _packings(scheme, model, fitting, s, target)
        for packing in itertools.islice(packings, _DRAWS):
            if any(counts[block] not in (0, 3) or total not in (0, target) for counts, total in packing):
                draws = ([a for n, t in packing for a in _shared(rng, t, n[block], target)] for _ in range(4))
                if numbers := next((each for each in draws if _answer(scheme, each, target, budget) == "no"), None):
                    found += 1
                    yield sorted(numbers), target
                    break


def _is_group(room: Affine, blocks: int) -> bool:
    return blocks == 3 and (room.one, room.s, 3 * room.T + room.a) == (0, 0, 0)


def _packings(
    scheme: Scheme, model: Model, fitting: list[tuple[int, tuple[int, ...], int]], s: int, target: int
) -> Iterator[list[tuple[tuple[int, ...], int]]]:
    """A load for each well, with the sum of its numbers, such that the whole queue is used."""
    seats = [well for well in model.wells for _ in range(min(int(scheme.gadgets[well].copies(s, target)), 50))]
    hopeless: set[tuple[int, int, tuple[int, ...], int]] = set()

    def fill(seat: int, first: int, left: tuple[int, ...], total: int) -> Iterator[list[tuple[tuple[int, ...], int]]]:
        if seat == len(seats):
            yield from [[]] * (not any(left) and not total)
            return
        if min(left) < 0 or (key := (seat, first, left, total)) in hopeless:
            return
        hopeless.add(key)
        for index, (gadget, counts, own) in enumerate(fitting[first:], first):
            if gadget == seats[seat]:
                for rest in fill(seat + 1, index, tuple(map(int.__sub__, left, counts)), total - own):
                    hopeless.discard(key)
                    yield [(counts, own), *rest]

    return fill(0, 0, tuple(int(lot.times(s, target)) for lot in model.lots), s * target)
