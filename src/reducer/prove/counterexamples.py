"""The instances on which a scheme whose proof failed is likeliest to be wrong, for the finder to compare."""

import contextlib
import heapq
import itertools
import math
import random
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from reducer.compare.options import Options
from reducer.compare.verification import compare
from reducer.counterexamples.finder import CounterexampleFinder
from reducer.counterexamples.suspects import named
from reducer.partition import Instance, solve
from reducer.partition.generators import bounds
from reducer.prove.sound import PossibleLoads
from reducer.reductions import Reduction
from reducer.schemes import Affine, Scheme
from reducer.schemes.sizes import targets
from reducer.search import Cache
from reducer.system.budget import Answer, Budget, OutOfBudget

_GROUPS, _LARGEST = range(2, 7), 20_000
"""How far the loads are followed, in s and in T."""

_BRIEFLY, _FIRST_TRY_SECONDS = 40.0, 1.5
"""The seconds for all the instances that nothing points to, and at first for each. `hunt` can look for longer."""

_LONGEST = 300.0
"""The seconds for the one instance that the loads point to."""

_DRAWS = 40


@dataclass(frozen=True)
class Counterexample:
    """`kind` is "no-became-yes", "yes-became-no" or "malformed-game", and `reason` says it in words."""

    numbers: tuple[int, ...]
    target: int
    kind: str
    reason: str


def find_counterexample(
    scheme: Scheme, possible: PossibleLoads | None, answers: Collection[Answer], budget: Budget
) -> Counterexample | None:
    """Try the instance that the loads point to, and then a spread of those with these `answers`."""
    options = Options(reduction=Reduction(scheme.name, parsed=scheme), memory=budget.memory)
    finder = CounterexampleFinder(partial(compare, cache=Cache()), options, budget, _FIRST_TRY_SECONDS)
    with contextlib.suppress(OutOfBudget):
        if possible and (packed := _Draws(scheme, Budget(finder.at_most(_BRIEFLY), budget.memory)).packed(possible)):
            finder.attempt(packed, min(_LONGEST, 0.9 * finder.at_most(math.inf)))
    finder.deadline = min(finder.deadline, budget.elapsed + _BRIEFLY)
    spread = _Draws(scheme, Budget(finder.at_most(_BRIEFLY), budget.memory)).spread(answers)
    turns = finder.turns({finder.fresh(spread): 0.0, finder.retries(answers, spread): 0.0})
    with contextlib.suppress(OutOfBudget, StopIteration):
        while finder.wrong is None:
            next(turns)
    if (found := finder.wrong) is None:
        return None
    reason = f"the game is not legal: {found.reason}" if found.kind == "malformed-game" else str(found.reason)
    return Counterexample(tuple(map(int, found.numbers)), int(found.target), str(found.kind), reason)


class _Draws:
    """Draws instances that meet the scheme's preconditions, the same ones every time. Raises OutOfBudget."""

    def __init__(self, scheme: Scheme, budget: Budget) -> None:
        self._scheme, self._budget, self._rng = scheme, budget, random.Random(0)

    def packed(self, possible: PossibleLoads) -> Instance | None:
        """A small NO instance whose stretches fill the wells exactly by the possible loads."""
        block = [lot.numbered for lot in possible.lots].index(True)
        slope, multiple = int(possible.lots[block].cells.a), self._scheme.target_multiple
        rooms = [(load, int(load.room.one), int(load.room.s), int(load.room.T * multiple)) for load in possible.loads]
        if not slope or all(_is_group(load.room, load.counts[block]) for load in possible.loads if load.counts[block]):
            return None
        sizes = [[(target * s**3, s, target) for target in range(multiple, _LARGEST, multiple)] for s in _GROUPS]
        for _, s, target in heapq.merge(*sizes):
            self._budget.check()
            fitting, (low, high) = [], bounds(target)
            for load, one, per_s, per_target in rooms:
                total, odd = divmod(one + per_s * s + per_target * (target // multiple), slope)
                if not odd and load.counts[block] * low <= total <= load.counts[block] * high:
                    fitting.append((load.gadget, load.counts, total))
            groups = {(0, 0), (3, target)}
            if all((counts[block], total) in groups for _, counts, total in fitting):
                continue
            for packing in itertools.islice(_packings(self._scheme, possible, fitting, s, target), _DRAWS):
                shares = [(counts[block], total) for counts, total in packing]
                if not groups.issuperset(shares) and (numbers := self._drawn("no", target, shares, 4)):
                    return named(sorted(numbers))
        return None

    def spread(self, answers: Collection[Answer]) -> Iterator[Instance]:
        """An instance with each answer at the first sizes, where a goal or a limit crosses the board, and beyond."""
        multiple = self._scheme.target_multiple
        first = list(itertools.islice(targets(multiple), 14))
        roomy = [multiple * -(-target // multiple) for target in (40, 72, 160, 400, 1000)]
        sizes = [(1, first[0]), *((2, target) for target in first), (1, first[-1]), (3, first[-1])]
        sizes += _crossings(self._scheme)
        sizes += [(s, target) for target in roomy[:2] for s in range(1, 6)] + [(2, target) for target in roomy[2:]]
        small = [(s, target) for target in first[5:] for s in (2, 3, 4)]
        for (s, target), answer in itertools.product([*dict.fromkeys(sizes), *small, *small], answers):
            shares = [(3, target)] * s if answer == "yes" else [(3 * s, s * target)]
            if (s > 1 or answer == "yes") and (numbers := self._drawn(answer, target, shares, _DRAWS)):
                yield named(self._rng.sample(numbers, len(numbers)))

    def _drawn(self, answer: Answer, target: int, shares: Sequence[tuple[int, int]], tries: int) -> list[int] | None:
        """Numbers within the bounds that have this answer: for each share, so many of them with such a sum."""
        low, high = bounds(target)
        for _ in range(tries):
            self._budget.check()
            numbers = []
            for count, total in shares:
                for later in reversed(range(count)):
                    numbers.append(self._rng.randint(max(low, total - later * high), min(high, total - later * low)))
                    total -= numbers[-1]
            admitted = not self._scheme.distinct or len(set(numbers)) == len(numbers)
            if admitted and solve(Instance(numbers, target), timeout=self._budget.remaining).answer == answer:
                return numbers
        return None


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
