"""The one loop that shares time and memory among engines.

The first engine that has not given up **leads**. It is never restarted, so none of its work is lost. After its head
start it is paused now and then, inside `budget.check`, while each later engine gets a **slice**: a fresh start with a
cache of its own and a deadline. The slices double from round to round, and the leader gets as long as they took.
"""

import gc
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from reducer.search.effort import Effort
from reducer.search.outcome import Outcome, Unsuited
from reducer.search.task import Cache, Engine, Task
from reducer.system.budget import UNCHARGED, Budget, Limit, OutOfBudget, resident_megabytes
from reducer.system.text import counted

HEAD_START_SECONDS, HEAD_START_PER_PIECE, CHECKS_PER_SECOND = 0.5, 0.012, 5_000
"""A head start lasts so many CPU seconds, and until the leader has checked its budget so often for each of them. So a
short run repeats exactly on a machine of any speed or load. It never takes more than a quarter of the timeout."""

FIRST_SLICE_SECONDS = 0.05
_POLL_SECONDS = 0.005

USUAL_MEMORY = 2048.0
"""The MB that are shared out when the user sets no cap. A slice may take a quarter of those that are still free."""


class Undecided(OutOfBudget):
    """No engine decided the game. The message is the limit's own, and `detail` says how far the search came."""

    def __init__(self, cause: str, limit: Limit, detail: str, obstacles: tuple[str, ...]) -> None:
        super().__init__(cause, limit)
        self.detail, self.obstacles = detail, obstacles


@dataclass(eq=False)
class _Attempt:
    """An engine's latest run on the game. It ended with an `outcome`, with a reason to `stop`, or with its slice."""

    engine: Engine
    effort: Effort | None = None
    outcome: Outcome | None = None
    stop: Unsuited | OutOfBudget | None = None
    too_large_for_a_slice: bool = False

    @property
    def limit(self) -> Limit | None:
        return self.stop.limit if isinstance(self.stop, OutOfBudget) else None


class _Interrupt(BaseException):
    """Ends the run of one attempt, and of the engines on its endings. No engine catches it."""

    def __init__(self, attempt: _Attempt) -> None:
        self.attempt = attempt


class _Alarm(Budget):
    """The `whole` budget as one run sees it. `ring` is called when the run's time is up, and gives it more seconds.

    The time is up after `seconds`, or sooner if it has had its `head_start`. A `share` is a lower cap on memory.
    """

    def __init__(
        self,
        whole: Budget,
        ring: Callable[[], float],
        seconds: float,
        head_start: float = math.inf,
        share: Budget | None = None,
    ) -> None:
        vars(self).update(vars(whole))
        self._whole, self._ring, self._share, self._next_look = whole, ring, share, 0.0
        self._due = self.elapsed + seconds
        self._checks, self._cpu_due = head_start * CHECKS_PER_SECOND, time.thread_time() + head_start

    def check(self, grace: float = 0.0) -> None:
        self._checks -= 1
        if time.monotonic() < self._next_look:
            return
        self._whole.check(grace)
        if self._share:
            self._share.check()
        if self.elapsed >= self._due or (self._checks <= 0 and time.thread_time() >= self._cpu_due):
            seconds = self._ring()
            self._due, self._checks = self.elapsed + seconds, math.inf
        self._next_look = time.monotonic() + _POLL_SECONDS

    def silence(self) -> None:
        """The run is over, but a cached table or the log may still check this budget."""
        self._ring, self._share = lambda: math.inf, None


class Schedule:
    """The attempts of `engines` on a task. Unless they `share` the time, each waits for those before it to give up."""

    def __init__(self, engines: Sequence[Engine], task: Task, share: bool = True) -> None:
        self._task, self._budget, self._share = task, task.effort.budget, share
        self._attempts = [_Attempt(engine) for engine in engines]
        self._slice = FIRST_SLICE_SECONDS

    def decide(self) -> Outcome:
        """The first yes or no. Only the states of the engine that came to it are counted. Raises Undecided."""
        winner = None
        try:
            for attempt in self._attempts:
                if attempt.stop is None:
                    self._lead(attempt)
                winner = next((attempt for attempt in self._attempts if attempt.outcome), None)
                if winner and winner.outcome:
                    return winner.outcome
                if self._budget.remaining == 0:
                    break
            raise _undecided(self._attempts, self._task)
        finally:
            counted_in = [winner] if winner else self._attempts
            self._task.effort.states += sum(attempt.effort.states for attempt in counted_in if attempt.effort)

    def _lead(self, leader: _Attempt) -> None:
        budget, seconds = self._budget, HEAD_START_SECONDS + HEAD_START_PER_PIECE * len(self._task.game.pieces)
        if self._share and leader is not self._attempts[-1]:
            quarter = (budget.remaining or math.inf) / 4
            budget = _Alarm(budget, lambda: self._round(leader), quarter, head_start=seconds)
        self._run(leader, Effort(budget, self._task.effort.progress), self._task.cache)

    def _round(self, leader: _Attempt) -> float:
        """Give a slice to each engine after the leader, and return the seconds that the leader gets for that."""
        start = self._budget.elapsed
        for attempt in self._attempts[self._attempts.index(leader) + 1 :]:
            if attempt.stop is None and not attempt.too_large_for_a_slice:
                self._give_slice(attempt)
                if attempt.outcome:
                    raise _Interrupt(leader)
        seconds = max(self._budget.elapsed - start, self._slice)
        self._slice *= 2
        return seconds

    def _give_slice(self, attempt: _Attempt) -> None:
        """An engine that runs out of its share of the memory waits until it leads."""

        def ring() -> float:
            raise _Interrupt(attempt)

        held = resident_megabytes() - UNCHARGED.megabytes
        if (free := (self._budget.memory or USUAL_MEMORY) - held) > 0:
            budget = _Alarm(
                self._budget, ring, self._slice * attempt.engine.weight, share=Budget(None, held + free / 4)
            )
            self._run(attempt, Effort(budget), Cache())
        if attempt.limit == "memory":
            attempt.stop, attempt.too_large_for_a_slice = None, True

    def _run(self, attempt: _Attempt, effort: Effort, cache: Cache) -> None:
        attempt.effort = effort
        try:
            attempt.outcome = attempt.engine.run(replace(self._task, effort=effort, cache=cache))
        except _Interrupt as interrupt:
            if interrupt.attempt is not attempt:
                raise
        except (Unsuited, OutOfBudget) as stop:
            stop.__context__ = stop.__cause__ = None  # these and the traceback would keep the engine's tables alive
            attempt.stop = stop.with_traceback(None)
        except MemoryError:
            attempt.stop = OutOfBudget("the system has no more memory", "memory")
        finally:
            if isinstance(effort.budget, _Alarm) and effort.budget is not self._budget:
                effort.budget.silence()
        if attempt.limit == "memory":
            gc.collect()


def _undecided(attempts: Sequence[_Attempt], task: Task) -> Undecided:
    """More time is the likeliest help, and then more memory."""
    budget, pieces, last = task.effort.budget, len(task.game.pieces), attempts[-1]
    obstacles = tuple(f"{attempt.engine.name}: {text}" for attempt in attempts if (text := _account(attempt, pieces)))
    causes = {attempt.limit: str(attempt.stop) for attempt in attempts}
    if budget.remaining == 0:
        causes["time"] = f"timeout after {budget.whole:g} s"
    if "time" not in causes and "memory" not in causes:
        return Undecided("no engine can decide the game", "size", f" ({last.stop})", obstacles)
    limit: Limit = "time" if "time" in causes else "memory"
    reached = [attempt.effort.furthest + 1 for attempt in attempts if attempt.effort and attempt.effort.states]
    detail = f", having reached piece {max(reached):,} of {pieces:,}" if reached else ""
    if last.effort and last.effort.obstacle:
        detail += f" ({last.effort.obstacle})"
    return Undecided(causes[limit], limit, detail, obstacles)


def _account(attempt: _Attempt, pieces: int) -> str:
    """What was in one engine's way. An engine that gave up without a word has none."""
    if (effort := attempt.effort) is None:
        return "had no turn"
    if isinstance(attempt.stop, Unsuited):
        return ", ".join(filter(None, [effort.obstacle, str(attempt.stop)]))
    facts = [effort.obstacle, str(attempt.stop) if attempt.limit in ("memory", "size") else None]
    if effort.states:
        facts.append(f"reached piece {effort.furthest + 1:,} of {pieces:,} in {counted(effort.states, 'state')}")
    return ", ".join(filter(None, facts)) or "was still setting up"
