"""Looking for the smallest instance on which a reduction is wrong."""

import functools
import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from reducer.budget import Answer, Budget
from reducer.errors import InputError
from reducer.experiments.diagnosis import Diagnosis, diagnose
from reducer.experiments.suspects import Census, Rank, at_random, nearly_yes, rank, simpler
from reducer.partition import Instance
from reducer.runs.batch import compare_in
from reducer.runs.provenance import describe
from reducer.runs.workers import Failure, Job, Pool
from reducer.verify.comparison import blank_result
from reducer.verify.options import Options
from reducer.verify.result import Result, Verdict

ENGINES = ("auto", "beam")
"""Where the exhaustive search gives up, the beam may still find a win. It goes first while it keeps winning."""

FIRST_TRY_SECONDS = 3.0
"""What an instance gets at first from each engine. Each retry gets four times as much as the try before."""

_LEAST_SECONDS = 0.01
_HEAD_START_SECONDS = 5.0
_PATIENCE_SECONDS = 10.0
_SHRINK_SECONDS = 15.0
_LOAD_SECONDS = 60.0
_DIAGNOSE_SECONDS = 5.0
_TRIES_WITHOUT_A_GAME = 300
_MAP_KINDS = ("bad-forward-map", "bad-backward-map")

Lane = Iterator[tuple[Instance, float]]
"""Instances of one kind, each with the seconds that it is given."""


@dataclass(frozen=True)
class Coverage:
    """How many instances of `s` groups with this `answer` agreed.

    They include every one whose numbers ascend and whose target is at most `up_to`; None if the first is missing.
    """

    s: int
    answer: Answer
    agreed: int
    up_to: int | None
    largest_target: int


@dataclass(frozen=True)
class Hunt:
    """The smallest `mismatch` found, if any, and what was covered.

    A wrong answer is preferred to a failed certificate map, which is then kept as `map_fault`. `smallest` says that
    every smaller instance of the census was decided without such a mismatch. The `undecided` have no witnesses.
    """

    reduction: str
    reconstruction: bool
    rules: str | None
    mismatch: Result | None
    map_fault: Result | None
    smallest: bool
    diagnosis: Diagnosis | None
    covered: tuple[Coverage, ...]
    undecided: tuple[Result, ...]
    seconds: float

    @property
    def verdict(self) -> Verdict:
        return "mismatch" if self.mismatch else "agree" if self.covered and not self.undecided else "undecided"


def hunt(
    options: Options | None = None,
    *,
    count: int | None = None,
    seed: int = 0,
    progress: Callable[[Result], None] = lambda result: None,
) -> Hunt:
    """Try instances until one mismatches, then shrink it. `options.timeout` is for the whole hunt.

    With a `count` it tries a repeatable series of that many at most. `progress` is given each result.
    Raises InputError if the reduction cannot be loaded.
    """
    options = options or Options()
    reduction = options.find_reduction()
    budget = Budget(options.timeout)
    with Pool() as pool:
        seconds = min(max(options.timeout or math.inf, FIRST_TRY_SECONDS), _LOAD_SECONDS)
        about = pool.run(Job(functools.partial(describe, reduction), seconds))
        if isinstance(about, Failure):
            raise InputError(f"{reduction.name}: the reduction could not be loaded: {about.reason}")
        hunter = _Hunter(pool, replace(options, reduction=reduction), budget, progress)
        hunter.find(count, seed)
        hunter.shrink()
        mismatch, diagnosis = hunter.mismatch, None
        if mismatch is not None:  # in a worker too, since it runs a plug-in's maps
            found = pool.run(Job(functools.partial(diagnose, mismatch, reduction), _DIAGNOSE_SECONDS))
            diagnosis = diagnose(mismatch, None) if isinstance(found, Failure) else found
    return Hunt(
        reduction=reduction.name,
        reconstruction=about.reconstruction,
        rules=hunter.rules,
        mismatch=mismatch,
        map_fault=None if hunter.map_fault is mismatch else hunter.map_fault,
        smallest=hunter.is_smallest(),
        diagnosis=diagnosis,
        covered=tuple(hunter.coverage()),
        undecided=tuple(hunter.undecided[key] for key in sorted(hunter.undecided)),
        seconds=round(budget.elapsed, 3),
    )


def compare_by_turns(pool: Pool, instance: Instance, tries: Iterable[Options]) -> Result:
    """Compare with each of the options in turn until the game is decided. If it never is, the first result stands."""
    results = []
    for options in tries:
        results.append(result := compare_in(pool, instance, options))
        if result.tetris.answer != "unknown" or result.tetris.pieces is None:
            return result
    return results[0]


def _instance(result: Result) -> Instance:
    return Instance(result.numbers, result.target, result.name)


class _Hunter:
    """What a hunt has learned so far."""

    def __init__(self, pool: Pool, options: Options, budget: Budget, progress: Callable[[Result], None]) -> None:
        self._pool, self._options, self._budget, self._progress = pool, options, budget, progress
        self._census = Census()
        self._deadline = options.timeout or math.inf
        self._first_try = min(FIRST_TRY_SECONDS, self._deadline / 3)
        self._decided: set[Rank] = set()
        self._agreed: dict[Rank, Answer] = {}
        self.undecided: dict[Rank, Result] = {}
        self.mismatch: Result | None = None
        self.map_fault: Result | None = None
        self.rules = options.find_reduction().rules
        self._has_a_game = False
        self._engines: tuple[str, ...] = ENGINES

    def find(self, count: int | None, seed: int) -> None:
        """The census has a head start; then random instances, nearly-YES ones and retries share the time with it."""
        late = (self._fresh(at_random(seed)), self._fresh(nearly_yes(seed)), self._retries(at_random(seed + 1)))
        lanes = dict.fromkeys(self._census_lanes(None), 0.0)
        lanes |= dict.fromkeys(late, count / 4 if count else min(_HEAD_START_SECONDS, self._deadline / 12))
        patience = math.inf
        for _ in self._share_time(lanes, by_turns=count is not None):
            if self.map_fault:  # it often comes of a worse fault, so look a little further
                patience = min(patience, self._budget.elapsed + _PATIENCE_SECONDS)
            tried = len(self._decided) + len(self.undecided)
            hopeless = tried >= _TRIES_WITHOUT_A_GAME and not self._has_a_game
            if self.mismatch or tried == count or hopeless or self._budget.elapsed > patience:
                break
        self.mismatch = self.mismatch or self.map_fault

    def shrink(self) -> None:
        """Move to a smaller mismatch while there is one: a simpler instance, or else any smaller one of the census."""
        self._deadline = min(self._deadline, self._budget.elapsed + max(_SHRINK_SECONDS, self._budget.elapsed))
        while best := self.mismatch:
            instance = _instance(best)
            lanes = [self._fresh(simpler(instance)), *self._census_lanes(rank(instance))]
            if all(self.mismatch is best for _ in self._share_time(dict.fromkeys(lanes, 0.0))):
                return

    def _share_time(self, spent: dict[Lane, float], *, by_turns: bool = False) -> Iterator[None]:
        """Try one instance at a time, from the lane that has had least time, so that no slow kind starves the rest.

        `by_turns` counts instances and not seconds, which makes a hunt repeatable.
        """
        while spent and (start := self._budget.elapsed) < self._deadline:
            lane = min(spent, key=spent.__getitem__)
            if (attempt := next(lane, None)) is None:
                del spent[lane]
                continue
            self._try(*attempt)
            spent[lane] += 1 if by_turns else self._budget.elapsed - start
            yield

    def _census_lanes(self, below: Rank | None) -> list[Lane]:
        def lane(wanted: Answer) -> Iterator[Instance]:
            smaller = itertools.takewhile(lambda entry: below is None or rank(entry[0]) < below, self._census)
            return (instance for instance, answer in smaller if answer == wanted)

        return [self._fresh(lane("yes")), self._fresh(lane("no"))]

    def _fresh(self, instances: Iterable[Instance]) -> Lane:
        for instance in instances:
            if rank(instance) not in self._decided and rank(instance) not in self.undecided:
                yield instance, self._first_try

    def _retries(self, otherwise: Iterator[Instance]) -> Lane:
        """The instances that ran out of time, with more of it; the small ones most often."""
        fresh = self._fresh(otherwise)
        while True:
            slow = [
                (result.timeout * key[0] ** 2, key, result.timeout)
                for key, result in self.undecided.items()
                if result.timeout and result.seconds > result.timeout / 2
            ]
            if slow:
                _, key, seconds = min(slow)
                yield _instance(self.undecided[key]), 4 * seconds
            else:
                yield next(fresh)

    def _try(self, instance: Instance, seconds: float) -> None:
        left = self._deadline - self._budget.elapsed
        options = replace(self._options, timeout=seconds)
        tries = (replace(options, engine=engine, timeout=self._at_most(seconds)) for engine in self._engines)
        try:
            result = compare_by_turns(self._pool, instance, tries)
        except InputError as error:  # its game is past the size limits
            result = replace(blank_result(instance, options, options.find_reduction()), reason=str(error))
        self._engines = ENGINES[::-1] if result.tetris.method == "beam" and result.tetris.play else ENGINES
        self.rules = result.rules or self.rules
        self._has_a_game |= result.tetris.pieces is not None
        if result.verdict != "undecided":
            self._record(rank(instance), result)
        elif left < len(ENGINES) * seconds and self._budget.elapsed >= self._deadline:
            return  # the end of the hunt cut it short, so it counts as not reached
        else:
            self.undecided[rank(instance)] = replace(result, tetris=replace(result.tetris, game=None, play=None))
        self._progress(result)

    def _at_most(self, seconds: float) -> float:
        return max(_LEAST_SECONDS, min(seconds, self._deadline - self._budget.elapsed))

    def _record(self, key: Rank, result: Result) -> None:
        self._decided.add(key)
        self.undecided.pop(key, None)
        if result.verdict == "agree":
            self._agreed[key] = result.partition.answer
        elif result.kind not in _MAP_KINDS:
            self.mismatch = result
        elif self.map_fault is None or key < rank(_instance(self.map_fault)):
            if self.mismatch is not None and self.mismatch is self.map_fault:
                self.mismatch = result
            self.map_fault = result

    def is_smallest(self) -> bool:
        if self.mismatch is None:
            return False
        first_open = next(key for instance, _ in self._census if (key := rank(instance)) not in self._decided)
        return first_open >= rank(_instance(self.mismatch))

    def coverage(self) -> Iterator[Coverage]:
        counts = Counter((s, answer) for (_, s, _), answer in self._agreed.items())
        for (s, answer), agreed in sorted(counts.items()):
            own = [rank(instance) for instance, its in self._census.seen if (instance.s, its) == (s, answer)]
            missing = next((key for key in own if key not in self._agreed), rank(self._census.seen[-1][0]))
            up_to = (missing[0] - 1) // s
            largest = max(total for (total, its_s, _), its in self._agreed.items() if (its_s, its) == (s, answer))
            yield Coverage(
                s, answer, agreed, min(up_to, largest // s) if own and own[0][0] <= s * up_to else None, largest // s
            )
