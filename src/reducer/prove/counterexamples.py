"""Instances on which a scheme may be wrong, and their confirmation by the blind search."""

import contextlib
import heapq
import itertools
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from reducer.errors import TooLarge
from reducer.partition import Instance, solve
from reducer.prove.sound import PossibleLoads
from reducer.reductions import MalformedGame
from reducer.reductions.scheme import game
from reducer.schemes import Affine, Scheme
from reducer.schemes.sizes import numbers_for, targets
from reducer.search import Cache, search
from reducer.system.budget import Budget, OutOfBudget

_GROUPS, _LARGEST = range(2, 7), 20_000
"""How far the loads are followed, in s and in T."""

BRIEFLY = 40.0
"""The seconds spent on instances that nothing points to. `hunt` can look for longer."""

_LONGEST = 300.0
"""The seconds for the one instance that the loads point to."""

_DRAWS = 40

_Drawn = tuple[list[int], int]
"""The numbers of an instance, and its target."""


@dataclass(frozen=True)
class Counterexample:
    """`kind` is "no-became-yes", "yes-became-no" or "malformed-game", and `reason` says it in words."""

    numbers: tuple[int, ...]
    target: int
    kind: str
    reason: str


def find_counterexample(
    scheme: Scheme, possible: PossibleLoads | None, answers: set[str], budget: Budget
) -> Counterexample | None:
    """Try the instance that the loads point to, and then a spread of those with these `answers`."""
    rng = random.Random(0)

    def briefly() -> Budget:
        return Budget(BRIEFLY if budget.remaining is None else min(BRIEFLY, budget.remaining), budget.memory)

    with contextlib.suppress(OutOfBudget):
        packed = next(_packed(scheme, possible, rng, briefly()), None) if possible else None
        seconds = _LONGEST if budget.remaining is None else min(_LONGEST, 0.9 * budget.remaining)
        if packed and (found := _confirm(scheme, [(packed, "no")], seconds, Budget(seconds, budget.memory))):
            return found
    with contextlib.suppress(OutOfBudget):
        return _confirm(scheme, _spread(scheme, answers, rng, limit := briefly()), 1.5, limit)
    return None


def _confirm(
    scheme: Scheme, instances: Iterable[tuple[_Drawn, str]], first: float, budget: Budget
) -> Counterexample | None:
    """Give each game to the blind search for `first` seconds, and for longer once a few are undecided."""
    suspects = ((each, answer, first) for each, answer in instances)
    cache, again = Cache(), list[tuple[_Drawn, str, float]]()
    while True:
        undecided = []
        for (numbers, target), answer, seconds in itertools.chain(again, suspects):
            budget.check()
            try:
                built = game(scheme, numbers, target).blind()
            except TooLarge:
                continue
            except MalformedGame as fault:
                return Counterexample(tuple(numbers), target, "malformed-game", f"the game is not legal: {fault}")
            found = search(built, timeout=min(seconds, budget.remaining or 0.01), memory=budget.memory, cache=cache)
            if found.answer == "unknown":
                undecided += [((numbers, target), answer, 3 * seconds)] * (found.limit == "time")
                if len(undecided) > len(again) + 2:
                    break
            elif found.answer != answer:
                words = f"the instance is a {answer.upper()}, but its game can{'not' * (answer == 'yes')} be won"
                return Counterexample(tuple(numbers), target, f"{answer}-became-{found.answer}", words)
        if not undecided:
            return None
        again = undecided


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


def _spread(scheme: Scheme, answers: set[str], rng: random.Random, budget: Budget) -> Iterator[tuple[_Drawn, str]]:
    """An instance with each answer at the first sizes, where a goal or a limit crosses the board, and beyond."""
    multiple = scheme.target_multiple
    first = list(itertools.islice(targets(multiple), 14))
    roomy = [multiple * -(-target // multiple) for target in (40, 72, 160, 400, 1000)]
    sizes = [(1, first[0]), *((2, target) for target in first), (1, first[-1]), (3, first[-1]), *_crossings(scheme)]
    sizes += [(s, target) for target in roomy[:2] for s in (1, 2, 3, 4, 5)] + [(2, target) for target in roomy[2:]]
    small = [(s, target) for target in first[5:] for s in (2, 3, 4)]
    for s, target in [*dict.fromkeys(sizes), *small, *small]:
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


def _packed(scheme: Scheme, possible: PossibleLoads, rng: random.Random, budget: Budget) -> Iterator[_Drawn]:
    """NO instances, small ones first, whose stretches fill the wells exactly by the possible loads."""
    block = [lot.numbered for lot in possible.lots].index(True)
    slope, multiple = int(possible.lots[block].cells.a), scheme.target_multiple
    rooms = [(load, int(load.room.one), int(load.room.s), int(load.room.T * multiple)) for load in possible.loads]
    if not slope or all(load.counts[block] == 0 or _is_group(load.room, load.counts[block]) for load in possible.loads):
        return
    sizes = [[(target * s**3, s, target) for target in range(multiple, _LARGEST, multiple)] for s in _GROUPS]
    for _, s, target in heapq.merge(*sizes):
        budget.check()
        fitting = []
        low, high = target // 4 + 1, (target - 1) // 2
        for load, one, per_s, per_target in rooms:
            total, odd = divmod(one + per_s * s + per_target * (target // multiple), slope)
            if not odd and load.counts[block] * low <= total <= load.counts[block] * high:
                fitting.append((load.gadget, load.counts, total))
        if all(counts[block] == 0 or (counts[block], total) == (3, target) for _, counts, total in fitting):
            continue
        packings = _packings(scheme, possible, fitting, s, target)
        for packing in itertools.islice(packings, _DRAWS):
            if any(counts[block] not in (0, 3) or total not in (0, target) for counts, total in packing):
                draws = ([a for n, t in packing for a in _shared(rng, t, n[block], target)] for _ in range(4))
                if numbers := next((each for each in draws if _answer(scheme, each, target, budget) == "no"), None):
                    yield sorted(numbers), target
                    break


def _is_group(room: Affine, blocks: int) -> bool:
    return blocks == 3 and (room.one, room.s, 3 * room.T + room.a) == (0, 0, 0)


def _packings(
    scheme: Scheme, possible: PossibleLoads, fitting: list[tuple[int, tuple[int, ...], int]], s: int, target: int
) -> Iterator[list[tuple[tuple[int, ...], int]]]:
    """A load for each well, with the sum of its numbers, such that the whole queue is used."""
    seats = [well for well in possible.wells for _ in range(min(int(scheme.gadgets[well].copies(s, target)), 50))]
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

    return fill(0, 0, tuple(int(lot.times(s, target)) for lot in possible.lots), s * target)
