"""How a hunt spends its time: lanes of instances that take turns, and what has been learned from them."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from reducer.compare.options import Options
from reducer.compare.result import Result
from reducer.compare.verification import blank_result
from reducer.errors import InputError, Skipped
from reducer.partition import Instance, solve
from reducer.runs.job import compare_in
from reducer.runs.workers import Pool
from reducer.system.budget import Answer, Budget
from reducer.verify.proving import ask_prover
from reducer.verify.rechecking import certified, instance_of, left_open
from reducer.verify.suspects import Census, Rank, at_random, named, nearly_yes, rank, simpler

ENGINES = ("auto", "beam")
"""Where the exhaustive search gives up, the beam may still find a win. It goes first while it keeps winning."""

FIRST_TRY_SECONDS = 3.0
"""What an instance gets at first from each engine."""

_RETRY_GROWTH = 4
_FOCUS_GROWTH = 10
_FOCUS_SHARE = 0.8
"""The smallest undecided NO gets up to this share of the time. While it is open, larger ones seldom close."""

_LEAST_SECONDS = 0.01
_HEAD_START_SECONDS = 5.0
_BEFORE_PROVER_SECONDS = 1.0
_PATIENCE_SECONDS = 10.0
_SHRINK_SECONDS = 15.0
_PROVER_SECONDS = 60.0
_LEAST_CERTIFY_SECONDS, _CERTIFY_SECONDS = 10.0, 120.0
_SKIP_TURN = 0.01
_TRIES_WITHOUT_A_GAME = 300
_SKIPS_WITHOUT_A_GAME = 20_000
_MAP_KINDS = ("bad-forward-map", "bad-backward-map")

Attempts = Iterator[tuple[Instance, float]]
"""A lane: instances of one kind, each with the seconds that it is given."""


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
    settled: int = 0


def variant_of(result: Result) -> dict[str, Any]:
    """Each of entry, loss, hold and rotation by which a result's game leaves the classic rules."""
    names = ("entry", "loss", "hold", "rotation")
    return {name: value for name in names if (value := getattr(result, name)) != getattr(Result, name)}


def _is_slow(result: Result) -> bool:
    """Whether an undecided instance used so much of its time that more may help."""
    return result.seconds > (result.timeout or math.inf) / 2


class Hunter:
    """What a hunt has learned so far."""

    def __init__(
        self, pool: Pool, options: Options, budget: Budget, progress: Callable[[Result], None], distinct: bool
    ) -> None:
        self._pool, self._options, self._budget, self._progress = pool, options, budget, progress
        self._distinct, self._census = distinct, Census(distinct)
        self._deadline = options.timeout or math.inf
        self._first_try = min(FIRST_TRY_SECONDS, self._deadline / 3)
        self._decided: set[Rank] = set()
        self._agreed: dict[Rank, Answer] = {}
        self._open_no: set[Rank] = set()
        self._settled: set[Rank] = set()
        self.skipped: set[Rank] = set()
        self.undecided: dict[Rank, Result] = {}
        self.mismatch: Result | None = None
        self.map_fault: Result | None = None
        self.theorem: str | None = None
        self.example = blank_result(Instance((1, 1, 1)), options, options.find_reduction())  # it tells the rules
        self._has_a_game = False
        self._engines: tuple[str, ...] = ENGINES

    def find(self, count: int | None, seed: int) -> None:
        """The census has a head start, then the prover its try; then random and nearly-YES instances and retries join.

        A proof ends the hunt, once a YES and a NO have agreed too. With a `count` the prover is not asked.
        """
        drawn, near, more = (
            at_random(seed, self._distinct),
            nearly_yes(seed, self._distinct),
            at_random(seed + 1, self._distinct),
        )
        late = (self._fresh(drawn), self._fresh(near), self._retries(more))
        lanes = dict.fromkeys(self._census_lanes(None), 0.0)
        lanes |= dict.fromkeys(late, count / 4 if count else min(_HEAD_START_SECONDS, self._deadline / 12))
        lanes |= {} if count else {self._from_the_prover(): min(_BEFORE_PROVER_SECONDS, self._deadline / 12)}
        patience = math.inf
        turns = self._share_time(lanes, by_turns=count is not None)
        for _ in turns if count else self._with_focus(turns):
            if self.map_fault:  # it often comes of a worse fault, so look a little further
                patience = min(patience, self._budget.elapsed + _PATIENCE_SECONDS)
            tried = len(self._decided) + len(self.undecided)
            hopeless = not self._has_a_game and (
                tried >= _TRIES_WITHOUT_A_GAME or len(self.skipped) >= _SKIPS_WITHOUT_A_GAME
            )
            proved = self.theorem and len(set(self._agreed.values())) == 2
            if self.mismatch or proved or tried == count or hopeless or self._budget.elapsed > patience:
                break
        self.mismatch = self.mismatch or self.map_fault

    def shrink(self) -> None:
        """Move to a smaller mismatch while there is one: a simpler instance, or else any smaller one of the census."""
        self._deadline = min(self._deadline, self._budget.elapsed + max(_SHRINK_SECONDS, self._budget.elapsed))
        while best := self.mismatch:
            instance = instance_of(best)
            lanes = [self._fresh(simpler(instance, self._distinct)), *self._census_lanes(rank(instance))]
            if all(self.mismatch is best for _ in self._share_time(dict.fromkeys(lanes, 0.0))):
                return

    def certify(self) -> None:
        """A mismatch whose no the checker rejects is withdrawn, and counts as undecided."""
        if (found := self.mismatch) is None:
            return
        seconds = max(
            _LEAST_CERTIFY_SECONDS, min((self._options.timeout or math.inf) - self._budget.elapsed, _CERTIFY_SECONDS)
        )
        self.mismatch = certified(self._pool, found, replace(self._options, timeout=seconds))
        if self.map_fault is found:
            self.map_fault = self.mismatch
        if self.mismatch.verdict != "mismatch":
            self.undecided[rank(instance_of(found))], self.mismatch = self.mismatch, None

    def _with_focus(self, turns: Iterator[None]) -> Iterator[None]:
        """Between the `turns`, return to the smallest NO that ran out of time, for much longer than it has had.

        The turns go first for their share, since a larger NO may be won at once.
        """
        focused = 0.0
        for _ in turns:
            yield
            slow = (key for key, result in self.undecided.items() if key in self._open_no and _is_slow(result))
            if not (result := self.undecided.get(min(slow, default=(0, 0, ())))):
                continue
            start, before = self._budget.elapsed, result.timeout or 0.0
            seconds = min(_FOCUS_GROWTH * before, (self._deadline - start) * _FOCUS_SHARE)
            if seconds > before and focused + seconds <= _FOCUS_SHARE * (start + seconds):
                self._try(instance_of(result), seconds, ("auto",))
                focused += self._budget.elapsed - start
                yield

    def _share_time(self, spent: dict[Attempts, float], *, by_turns: bool = False) -> Iterator[None]:
        """Try one instance at a time, from the lane that has had least time, so that no slow kind starves the rest.

        `by_turns` counts instances and not seconds, which makes a hunt repeatable.
        """
        while spent and (start := self._budget.elapsed) < self._deadline:
            lane = min(spent, key=spent.__getitem__)
            if (attempt := next(lane, None)) is None:
                del spent[lane]
                continue
            skipped = len(self.skipped)
            self._try(*attempt, self._engines)
            turn = 1 if len(self.skipped) == skipped else _SKIP_TURN
            spent[lane] += turn if by_turns else self._budget.elapsed - start
            yield

    def _census_lanes(self, below: Rank | None) -> list[Attempts]:
        def lane(wanted: Answer) -> Iterator[Instance]:
            smaller = itertools.takewhile(lambda entry: below is None or rank(entry[0]) < below, self._census)
            return (instance for instance, answer in smaller if answer == wanted)

        return [self._fresh(lane("yes")), self._fresh(lane("no"))]

    def _fresh(self, instances: Iterable[Instance]) -> Attempts:
        for instance in instances:
            if not any(rank(instance) in seen for seen in (self._decided, self.undecided, self.skipped)):
                yield instance, self._first_try

    def _from_the_prover(self) -> Attempts:
        """Where a scheme's proof fails may point far beyond the census. That instance is compared like any other."""
        seconds = self._at_most(min(_PROVER_SECONDS, self._deadline / 2))
        self.theorem, counterexample = ask_prover(
            self._pool, self._options.find_reduction(), seconds, self._options.memory, refute=True
        )
        if counterexample:
            yield named(counterexample), seconds

    def _retries(self, otherwise: Iterator[Instance]) -> Attempts:
        """The other instances that ran out of time, with more of it; the small ones most often."""
        fresh = self._fresh(otherwise)
        while True:
            slow = [
                (result.timeout * key[0] ** 2, key, result.timeout)
                for key, result in self.undecided.items()
                if result.timeout and key not in self._open_no and _is_slow(result)
            ]
            if slow:
                _, key, seconds = min(slow)
                yield instance_of(self.undecided[key]), _RETRY_GROWTH * seconds
            else:
                yield next(fresh)

    def _try(self, instance: Instance, seconds: float, engines: tuple[str, ...]) -> None:
        left = self._deadline - self._budget.elapsed
        options = replace(self._options, timeout=seconds, certify=False)
        tries = (replace(options, engine=engine, timeout=self._at_most(seconds)) for engine in engines)
        results = (compare_in(self._pool, instance, each) for each in tries)
        try:
            if left_open(result := next(results)):
                result = next((other for other in results if not left_open(other)), result)
        except Skipped:
            self.skipped.add(rank(instance))
            return
        except InputError as error:  # its game is past the size limits
            result = replace(blank_result(instance, options, options.find_reduction()), reason=str(error))
        self._engines = ENGINES[::-1] if result.tetris.method == "beam" and result.tetris.play else ENGINES
        self.example = result if result.tetris.pieces is not None else self.example
        self._has_a_game |= result.tetris.pieces is not None
        if result.verdict != "undecided":
            self._record(rank(instance), result)
        elif left < len(engines) * seconds and self._budget.elapsed >= self._deadline:
            return  # the end of the hunt cut it short, so it counts as not reached
        else:
            self.undecided[rank(instance)] = replace(result, tetris=replace(result.tetris, game=None, play=None))
            if solve(instance).answer == "no":  # the result does not say so if the reduction was stopped
                self._open_no.add(rank(instance))
        self._progress(result)

    def _at_most(self, seconds: float) -> float:
        return max(_LEAST_SECONDS, min(seconds, self._deadline - self._budget.elapsed))

    def _record(self, key: Rank, result: Result) -> None:
        self._decided.add(key)
        self.undecided.pop(key, None)
        if result.verdict == "agree":
            self._agreed[key] = result.partition.answer
            if result.tetris.settled:
                self._settled.add(key)
        elif result.kind not in _MAP_KINDS:
            self.mismatch = result
        elif self.map_fault is None or key < rank(instance_of(self.map_fault)):
            if self.mismatch is not None and self.mismatch is self.map_fault:
                self.mismatch = result
            self.map_fault = result

    def is_smallest(self) -> bool:
        if self.mismatch is None:
            return False
        closed = self._decided | self.skipped
        first_open = next(key for instance, _ in self._census if (key := rank(instance)) not in closed)
        return first_open >= rank(instance_of(self.mismatch))

    def coverage(self) -> Iterator[Coverage]:
        counts = Counter((s, answer) for (_, s, _), answer in self._agreed.items())
        for (s, answer), agreed in sorted(counts.items()):
            own = [rank(instance) for instance, its in self._census.seen if (instance.s, its) == (s, answer)]
            own = [key for key in own if key not in self.skipped]
            missing = next((key for key in own if key not in self._agreed), rank(self._census.seen[-1][0]))
            up_to = (missing[0] - 1) // s
            largest = max(total for (total, its_s, _), its in self._agreed.items() if (its_s, its) == (s, answer))
            settled = sum(its_s == s for _, its_s, _ in self._settled) if answer == "yes" else 0
            yield Coverage(
                s,
                answer,
                agreed,
                min(up_to, largest // s) if own and own[0][0] <= s * up_to else None,
                largest // s,
                settled,
            )
