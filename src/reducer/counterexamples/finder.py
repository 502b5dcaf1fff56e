"""Comparing instances until one mismatches. They come in lanes, which take turns so that no slow kind starves the rest.

This is not the search's schedule: that pauses and restarts engines on one game, and here each turn is another game.
"""

import math
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from reducer.compare.options import Options
from reducer.compare.result import Result, Verdict
from reducer.compare.verification import blank_result
from reducer.counterexamples.suspects import Rank, instance_of, rank
from reducer.errors import InputError, Skipped
from reducer.partition import Instance, solve
from reducer.system.budget import Answer, Budget

_RETRY_GROWTH = 4
_FOCUS_GROWTH, _FOCUS_SHARE = 10, 0.8
_LEAST_SECONDS = 0.01
_SKIP_TURN = 0.01

Attempts = Iterator[tuple[Instance, float]]
"""A lane: instances of one kind, each with the seconds that it is given."""


class Trial(NamedTuple):
    """What is kept of each comparison: the instance's own `answer`, and whether the forward map `settled` the game."""

    verdict: Verdict
    answer: Answer
    settled: bool


class CounterexampleFinder:
    """What has been learned so far, by a `compare` that runs in this process or in a worker.

    `wrong` is the smallest mismatch of the game itself, and `map_fault` the smallest of a certificate map. The
    `undecided` have no witnesses. The `example` tells the rules: it is the latest result that has a game, if any has.
    """

    def __init__(
        self, compare: Callable[[Instance, Options], Result], options: Options, budget: Budget, first_try: float
    ) -> None:
        self._compare, self._options, self._budget = compare, replace(options, certify=False), budget
        self.deadline = budget.timeout or math.inf
        self._first_try = min(first_try, self.deadline / 3)
        self.trials: dict[Rank, Trial] = {}
        self.skipped: set[Rank] = set()
        self.undecided: dict[Rank, Result] = {}
        self.wrong: Result | None = None
        self.map_fault: Result | None = None
        self.example = blank_result(Instance((1, 1, 1)), options, options.find_reduction())

    @property
    def mismatch(self) -> Result | None:
        return self.wrong or self.map_fault

    def at_most(self, seconds: float) -> float:
        return max(_LEAST_SECONDS, min(seconds, self.deadline - self._budget.elapsed))

    def fresh(self, instances: Iterable[Instance]) -> Attempts:
        """Those that no lane has had yet."""
        for instance in instances:
            if (key := rank(instance)) not in self.trials and key not in self.skipped:
                yield instance, self._first_try

    def retries(self, answers: Collection[Answer], otherwise: Iterable[Instance]) -> Attempts:
        """The instances with these answers that ran out of time, with more of it; the small ones most often."""
        fresh = self.fresh(otherwise)
        while True:
            if slow := self._slow(answers):
                key = min(slow, key=lambda key: (slow[key] * key.total**2, key))
                yield instance_of(self.undecided[key]), _RETRY_GROWTH * slow[key]
            elif attempt := next(fresh, None):
                yield attempt
            else:
                return

    def turns(self, spent: dict[Attempts, float], *, counting: bool = False) -> Iterator[None]:
        """Until the deadline, try one instance at a time, from the lane that has `spent` least.

        With `counting` that is in instances and not in seconds, which makes the series repeatable.
        """
        while spent and (start := self._budget.elapsed) < self.deadline:
            lane = min(spent, key=spent.__getitem__)
            if (attempt := next(lane, None)) is None:
                del spent[lane]
                continue
            self.attempt(*attempt)
            turn = _SKIP_TURN if rank(attempt[0]) in self.skipped else 1
            spent[lane] += turn if counting else self._budget.elapsed - start
            yield

    def with_focus(self, turns: Iterator[None]) -> Iterator[None]:
        """Between the `turns`, give most of the time to the smallest NO that ran out of it.

        While that is open, larger ones seldom close. But one may be won at once, so the turns have their share first.
        """
        focused = 0.0
        for _ in turns:
            yield
            if slow := self._slow(["no"]):
                key, start = min(slow), self._budget.elapsed
                seconds = min(_FOCUS_GROWTH * slow[key], _FOCUS_SHARE * (self.deadline - start))
                if seconds > slow[key] and focused + seconds <= _FOCUS_SHARE * (start + seconds):
                    self.attempt(instance_of(self.undecided[key]), seconds)
                    focused += self._budget.elapsed - start
                    yield

    def attempt(self, instance: Instance, seconds: float) -> None:
        options = replace(self._options, timeout=self.at_most(seconds))
        try:
            result = self._compare(instance, options)
        except Skipped:
            self.skipped.add(rank(instance))
            return
        except InputError as error:  # its game is past the size limits
            result = replace(blank_result(instance, options, options.find_reduction()), reason=str(error))
        if result.tetris.pieces is not None:
            self.example = result
        if result.verdict != "undecided" or self._budget.elapsed < self.deadline:  # or else it counts as not reached
            self.record(result)

    def record(self, result: Result) -> None:
        key, answer = rank(instance := instance_of(result)), result.partition.answer
        if answer == "unknown":  # the reduction was stopped before the instance was solved
            answer = solve(instance).answer
        self.trials[key] = Trial(result.verdict, answer, result.tetris.settled)
        self.undecided.pop(key, None)
        if result.verdict == "undecided":
            self.undecided[key] = without_witnesses(result)
        elif result.kind in ("bad-forward-map", "bad-backward-map"):
            self.map_fault = min(result, self.map_fault or result, key=lambda each: rank(instance_of(each)))
        elif result.verdict == "mismatch":
            self.wrong = result

    def _slow(self, answers: Collection[Answer]) -> dict[Rank, float]:
        """The timeout of each undecided instance that used so much of it that more may help."""
        return {
            key: result.timeout
            for key, result in self.undecided.items()
            if self.trials[key].answer in answers and result.timeout and result.seconds > result.timeout / 2
        }


def without_witnesses(result: Result) -> Result:
    return replace(result, tetris=replace(result.tetris, game=None, play=None))
