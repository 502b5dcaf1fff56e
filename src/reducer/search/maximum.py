"""The best score of a game, found by deciding it for several values of k."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import partial

from reducer.board.counts import most_points
from reducer.check import check_play
from reducer.search.decide import check_choices, search
from reducer.search.outcome import Outcome, Progress
from reducer.search.task import Cache
from reducer.system.budget import Answer, Budget
from reducer.tetris import Game, Play

_FIRST_SLICE_SECONDS, _GROWTH = 0.25, 4


@dataclass(frozen=True)
class Maximum:
    """`play` has been replayed and scores `lower`; no play scores more than `upper`. If they differ, `reason` says why.

    `answer` is what the bounds say of the game's own k.
    """

    lower: int
    upper: int
    play: Play
    answer: Answer
    reason: str | None
    states: int
    seconds: float

    @property
    def value(self) -> int | None:
        """The best score, if it is proved."""
        return self.lower if self.lower == self.upper else None


def maximize(
    game: Game,
    *,
    engine: str = "auto",
    timeout: float | None = None,
    memory: float | None = None,
    without: Collection[str] = (),
    progress: Progress | None = None,
    cache: Cache | None = None,
) -> Maximum:
    """The most that a play can score of the game's objective, or proven bounds. The options are those of `search`.

    A play that reaches k reaches less too, so each yes raises the lower bound and each no cuts the upper one.
    Values near the best are the hard ones. So every round gives each value a slice of time, longer than the last.
    A slice is a whole search with a timeout, so that the head starts of its engines shrink with it.
    """
    check_choices(engine, without)
    budget, bounds = Budget(timeout), _Bounds(0, most_points(game))
    decide = partial(search, engine=engine, memory=memory, without=without, progress=progress, cache=cache or Cache())
    play: Play = ()
    states, seconds, reason = 0, _FIRST_SLICE_SECONDS, None
    while bounds.lower < bounds.upper and reason is None:
        left_open: dict[int, Outcome] = {}
        while budget.remaining != 0 and (k := bounds.next_value(game.k, left_open)) is not None:
            last = bounds.lower + 1 == bounds.upper
            allowed = budget.remaining if last else min(seconds, budget.remaining or seconds)
            outcome = decide(replace(game, k=k), timeout=allowed)
            states += outcome.states
            if outcome.play is not None:
                bounds.lower, play = check_play(game, outcome.play).score, outcome.play
            elif outcome.answer == "no":
                bounds.upper = k - 1
            else:
                left_open[k] = outcome
        if bounds.lower < bounds.upper:
            reason = _reason_to_stop(budget, [left_open[k] for k in bounds.within(left_open)])
        seconds *= _GROWTH
    answer: Answer = "yes" if game.k <= bounds.lower else "no" if game.k > bounds.upper else "unknown"
    return Maximum(bounds.lower, bounds.upper, play, answer, reason, states, budget.elapsed)


@dataclass
class _Bounds:
    lower: int
    upper: int

    def within(self, values: Iterable[int]) -> list[int]:
        return sorted(k for k in values if self.lower < k <= self.upper)

    def next_value(self, own: int, left_open: Collection[int]) -> int | None:
        """The game's `own` k; then a bisection for a yes below the values left open, and one for a no above them.

        A reduced game is built so that its own k leaves no spare cell, which is where the search is strongest.
        """
        if self.lower < own <= self.upper and own not in left_open:
            return own
        hard = self.within(left_open) or [self.upper + 1]
        if self.lower + 1 < hard[0]:
            return (self.lower + hard[0] + 1) // 2
        return (hard[-1] + self.upper + 1) // 2 if hard[-1] < self.upper else None


def _reason_to_stop(budget: Budget, left_open: list[Outcome]) -> str | None:
    """Another round is worth it only if there is time left, and time was what some value lacked."""
    if budget.remaining == 0:
        return f"timeout after {budget.timeout:g} s"
    return None if any(outcome.limit == "time" for outcome in left_open) else left_open[0].reason
