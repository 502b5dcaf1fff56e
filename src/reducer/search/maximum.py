"""The best score of a game, found by deciding it for several values of k."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from reducer.budget import Answer, Budget
from reducer.check import check_play
from reducer.search.boards import most_points
from reducer.search.cache import Cache
from reducer.search.decide import check_choices, search
from reducer.search.outcome import Progress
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
    """
    check_choices(engine, without)
    budget, cache = Budget(timeout), cache or Cache()
    lower, upper, states = 0, most_points(game), 0
    play: Play = ()
    reasons: dict[int, str] = {}  # the values left open in this round
    hopeless: dict[int, str] = {}  # and those for which more time would not help
    seconds = _FIRST_SLICE_SECONDS
    while lower < upper and budget.remaining != 0 and not {lower + 1, upper} <= hopeless.keys():
        k = _next_value(lower, upper, reasons.keys() | hopeless.keys())
        if k is None:
            reasons, seconds = {}, seconds * _GROWTH
            continue
        allowed = budget.remaining
        if lower + 1 < upper:
            allowed = seconds if allowed is None else min(seconds, allowed)
        outcome = search(
            replace(game, k=k),
            engine=engine,
            timeout=allowed,
            memory=memory,
            without=without,
            progress=progress,
            cache=cache,
        )
        states += outcome.states
        if outcome.play is not None:
            lower, play = check_play(game, outcome.play).score, outcome.play
        elif outcome.answer == "no":
            upper = k - 1
        else:
            timed_out = allowed is not None and outcome.seconds >= allowed
            (reasons if timed_out else hopeless)[k] = str(outcome.reason)
    reason = (
        None if lower == upper else hopeless.get(lower + 1) if budget.remaining != 0 else f"timeout after {timeout:g} s"
    )
    answer: Answer = "yes" if game.k <= lower else "no" if game.k > upper else "unknown"
    return Maximum(lower, upper, play, answer, reason, states, budget.elapsed)


def _next_value(lower: int, upper: int, tried: Collection[int]) -> int | None:
    """The upper bound, which has the fewest spare cells; then a bisection for a yes below the values left open."""
    if upper not in tried:
        return upper
    lowest = min(k for k in tried if k > lower)
    return (lower + lowest + 1) // 2 if lower + 1 < lowest else None
