"""Looking for the smallest instance on which a reduction is wrong."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from reducer.compare.options import Options
from reducer.compare.result import Result, Verdict
from reducer.counterexamples.finder import Attempts, CounterexampleFinder
from reducer.counterexamples.suspects import Census, Rank, at_random, instance_of, named, nearly_yes, rank, simpler
from reducer.diagnosis.facts import Diagnosis
from reducer.diagnosis.mismatch import diagnose
from reducer.partition import Instance
from reducer.runs.job import compare_in
from reducer.runs.provenance import ReductionInfo, describe_in
from reducer.runs.workers import Failure, Job, Pool
from reducer.system.budget import Answer, Budget
from reducer.verify.rechecking import ask_prover, certified, left_open

FIRST_TRY_SECONDS = 3.0
"""What an instance gets at first from each of the search and the beam."""

_LOAD_SECONDS = _PROVER_SECONDS = 60.0
_BEFORE_PROVER_SECONDS, _HEAD_START_SECONDS = 1.0, 5.0
_PATIENCE_SECONDS, _SHRINK_SECONDS, _DIAGNOSE_SECONDS = 10.0, 15.0, 5.0
_LEAST_CERTIFY_SECONDS, _CERTIFY_SECONDS = 10.0, 120.0
_TRIES_WITHOUT_A_GAME, _SKIPS_WITHOUT_A_GAME = 300, 20_000


@dataclass(frozen=True)
class Coverage:
    """How many instances of `s` groups with this `answer` agreed.

    They include every one whose numbers ascend and whose target is at most `up_to`; None if the first is missing.
    Instances that break a precondition are left aside. `settled` of them were won by the forward map, and not blind.
    """

    s: int
    answer: Answer
    agreed: int
    up_to: int | None
    largest_target: int
    settled: int


@dataclass(frozen=True)
class Hunt:
    """The smallest `mismatch` found, if any, and what was covered. The `example` names the reduction and its rules.

    A wrong answer is preferred to a failed certificate map, which is then kept as `map_fault`. `smallest` says that
    every smaller instance of the census was decided without such a mismatch. The `undecided` have no witnesses.
    `skipped` instances broke a precondition of the reduction. `theorem` is what the checker accepted for every size,
    if the reduction is a scheme that was proved on the way.
    """

    example: Result
    mismatch: Result | None
    map_fault: Result | None
    smallest: bool
    diagnosis: Diagnosis | None
    covered: tuple[Coverage, ...]
    undecided: tuple[Result, ...]
    skipped: int
    theorem: str | None
    seconds: float

    @property
    def untested(self) -> tuple[str, ...]:
        """Of soundness and completeness, those for which no instance was decided: a NO, and a YES."""
        decided = {row.answer for row in self.covered} | {self.mismatch.partition.answer if self.mismatch else None}
        return tuple(what for what, answer in (("soundness", "no"), ("completeness", "yes")) if answer not in decided)

    @property
    def verdict(self) -> Verdict:
        if self.mismatch:
            return "mismatch"
        return "undecided" if self.rejected or (not self.theorem and (self.undecided or self.untested)) else "agree"

    @property
    def rejected(self) -> bool:
        """Whether the checker refused a no, which is a fault of reducer's own."""
        return any(result.rejected for result in self.undecided)


class CutShort(KeyboardInterrupt):
    """Ctrl-C ended a hunt, which had `found` this much."""

    def __init__(self, found: Hunt) -> None:
        self.found = found


def hunt(
    options: Options | None = None,
    *,
    count: int | None = None,
    seed: int = 0,
    progress: Callable[[Result], None] = lambda result: None,
) -> Hunt:
    """Try instances until one mismatches, then shrink and certify it. `options.timeout` is for the whole hunt.

    With a `count` it tries a repeatable series of that many at most. `progress` is given each result.
    Raises InputError if the reduction cannot be loaded, and CutShort after Ctrl-C.
    """
    options = options or Options()
    reduction, budget = options.find_reduction(), Budget(options.timeout)
    with Pool() as pool:
        about = describe_in(pool, reduction, min(options.timeout or math.inf, _LOAD_SECONDS), None)
        hunter = Hunter(pool, replace(options, reduction=reduction), about, budget, progress)
        try:
            hunter.find(count, seed)
            hunter.shrink()
            hunter.certify()
            return hunter.so_far(hunter.diagnose())
        except KeyboardInterrupt as cause:
            raise CutShort(hunter.so_far(None)) from cause


class Hunter:
    """The stages of a hunt, in order."""

    def __init__(
        self, pool: Pool, options: Options, about: ReductionInfo, budget: Budget, progress: Callable[[Result], None]
    ) -> None:
        self._pool, self._options, self._about, self._budget, self._progress = pool, options, about, budget, progress
        self._finder, self._census = (
            CounterexampleFinder(self._compare, options, budget, FIRST_TRY_SECONDS),
            Census(about.distinct),
        )
        self._theorem: str | None = None
        self._beam_won = False

    def find(self, count: int | None, seed: int) -> None:
        """The census has a head start, then the prover its try; then random and nearly-YES instances and retries join.

        A proof ends the hunt, once a YES and a NO have agreed too. With a `count` the prover is not asked.
        """
        finder, distinct = self._finder, self._about.distinct
        late = [finder.fresh(at_random(seed, distinct)), finder.fresh(nearly_yes(seed, distinct))]
        late.append(finder.retries(["yes"], at_random(seed + 1, distinct)))
        lanes = dict.fromkeys(self._census_lanes(), 0.0)
        if count:
            turns = finder.turns(lanes | dict.fromkeys(late, count / 4), counting=True)
        else:
            lanes |= dict.fromkeys(late, min(_HEAD_START_SECONDS, finder.deadline / 12))
            lanes[self._from_the_prover()] = min(_BEFORE_PROVER_SECONDS, finder.deadline / 12)
            turns = finder.with_focus(finder.turns(lanes))
        patience = math.inf
        for _ in turns:
            if finder.map_fault:  # it often comes of a worse fault, so look a little further
                patience = min(patience, self._budget.elapsed + _PATIENCE_SECONDS)
            long_enough = len(finder.trials) >= _TRIES_WITHOUT_A_GAME or len(finder.skipped) >= _SKIPS_WITHOUT_A_GAME
            hopeless = long_enough and finder.example.tetris.pieces is None
            proved = self._theorem and {answer for _, answer in self._agreed()} == {"yes", "no"}
            if finder.wrong or proved or hopeless or len(finder.trials) == count or self._budget.elapsed > patience:
                return

    def shrink(self) -> None:
        """Move to a smaller mismatch while there is one: a simpler instance, or else any smaller one of the census."""
        finder, elapsed = self._finder, self._budget.elapsed
        finder.deadline = min(finder.deadline, elapsed + max(_SHRINK_SECONDS, elapsed))
        while best := finder.mismatch:
            instance = instance_of(best)
            lanes = [finder.fresh(simpler(instance, self._about.distinct)), *self._census_lanes(rank(instance))]
            if all(finder.mismatch is best for _ in finder.turns(dict.fromkeys(lanes, 0.0))):
                return

    def certify(self) -> None:
        """A mismatch whose no the checker rejects is withdrawn, and counts as undecided."""
        if found := self._finder.wrong:
            left = (self._options.timeout or math.inf) - self._budget.elapsed
            seconds = max(_LEAST_CERTIFY_SECONDS, min(left, _CERTIFY_SECONDS))
            checked, self._finder.wrong = certified(self._pool, found, replace(self._options, timeout=seconds)), None
            self._finder.record(checked)

    def diagnose(self) -> Diagnosis | None:
        """In a worker too, since it runs a plug-in's maps."""
        if self._finder.wrong is None:
            return None
        explain = partial(diagnose, self._finder.wrong, timeout=_DIAGNOSE_SECONDS)
        found = self._pool.run(Job(partial(explain, self._options.find_reduction()), 2 * _DIAGNOSE_SECONDS))
        return explain(None) if isinstance(found, Failure) else found

    def so_far(self, diagnosis: Diagnosis | None) -> Hunt:
        finder = self._finder
        return Hunt(
            example=replace(finder.example, reconstruction=self._about.reconstruction),
            mismatch=finder.mismatch,
            map_fault=finder.map_fault if finder.wrong else None,
            smallest=finder.mismatch is not None and self._is_smallest(rank(instance_of(finder.mismatch))),
            diagnosis=diagnosis,
            covered=tuple(self._coverage(*size, agreed) for size, agreed in sorted(self._agreed().items())),
            undecided=tuple(finder.undecided[key] for key in sorted(finder.undecided)),
            skipped=len(finder.skipped),
            theorem=self._theorem,
            seconds=round(self._budget.elapsed, 3),
        )

    def _compare(self, instance: Instance, options: Options) -> Result:
        """A first try is too short for the search to come to its beams. They go first while they keep winning."""
        seconds, engines = options.timeout or math.inf, ["beam", "auto"] if self._beam_won else ["auto", "beam"]
        tries = (
            compare_in(self._pool, instance, replace(options, engine=engine, timeout=self._finder.at_most(seconds)))
            for engine in (engines if seconds <= FIRST_TRY_SECONDS else ["auto"])
        )
        if left_open(result := next(tries)):
            result = next((other for other in tries if not left_open(other)), result)
        self._beam_won = result.tetris.method == "beam" and bool(result.tetris.play)
        self._progress(result)
        return result

    def _census_lanes(self, below: Rank | None = None) -> list[Attempts]:
        return [self._finder.fresh(self._census.having(answer, below)) for answer in ("yes", "no")]

    def _from_the_prover(self) -> Attempts:
        """Where a scheme's proof fails may point far beyond the census. That instance is compared like any other."""
        seconds = self._finder.at_most(min(_PROVER_SECONDS, self._finder.deadline / 2))
        self._theorem, numbers = ask_prover(self._pool, replace(self._options, timeout=seconds), refute=True)
        if numbers:
            yield named(numbers), seconds

    def _agreed(self) -> dict[tuple[int, Answer], set[Rank]]:
        """By s and answer."""
        agreed = defaultdict(set)
        for key, trial in self._finder.trials.items():
            if trial.verdict == "agree":
                agreed[key.s, trial.answer].add(key)
        return agreed

    def _is_smallest(self, found: Rank) -> bool:
        closed = self._finder.trials.keys() - self._finder.undecided.keys() | self._finder.skipped
        return next(key for instance, _ in self._census if (key := rank(instance)) not in closed) >= found

    def _coverage(self, s: int, answer: Answer, agreed: set[Rank]) -> Coverage:
        own = [rank(instance) for instance, its in self._census.seen if (instance.s, its) == (s, answer)]
        own = [key for key in own if key not in self._finder.skipped]
        missing = next((key for key in own if key not in agreed), rank(self._census.seen[-1][0]))
        whole, largest = (missing.total - 1) // s, max(agreed).total // s
        up_to = min(whole, largest) if own and own[0].total <= s * whole else None
        return Coverage(s, answer, len(agreed), up_to, largest, sum(self._finder.trials[key].settled for key in agreed))
