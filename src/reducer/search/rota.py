"""Engines take turns on one game, until one of them decides it.

The first engine that is still in the running **leads**, on the caller's thread. It has the start of the run to itself,
so a short run makes no thread and repeats exactly. After that it gets half the time, and the other engines share the
rest by weight, each on a thread of its own. Only one runs at any moment: the turn passes inside `budget.check`.
"""

import gc
import threading
import time
from collections.abc import Callable, Sequence

from reducer.search.effort import Effort
from reducer.search.outcome import Outcome, Unsuited
from reducer.search.task import Engine, Task
from reducer.system.budget import Budget, Limit, OutOfBudget
from reducer.system.text import counted

HEAD_START_SECONDS, HEAD_START_PER_PIECE = 0.5, 0.012
"""What counts as a short run. It is never more than a quarter of the timeout."""

TURN_SECONDS = 0.1
_POLL_SECONDS = 0.005

USUAL_MEMORY = 2048.0
"""The MB that are shared out when the user sets no cap."""

SIDE_SHARE, CROWDED = 0.25, 0.75
"""An engine that does not lead steps aside once it holds this share of the memory, or the process holds that share."""


class Undecided(OutOfBudget):
    """No engine decided the game. `obstacles` has a line for each."""

    obstacles: tuple[str, ...] = ()


class _Stop(BaseException):
    """Unwinds an engine that is no longer wanted. No engine catches it."""


class _Turn(Budget):
    """The whole budget, as one engine sees it: checking it may let the others run."""

    def __init__(self, whole: Budget, offer_turn: Callable[[], None]) -> None:
        vars(self).update(vars(whole))
        self._whole, self.offer_turn, self._next_offer = whole, offer_turn, 0.0

    def check(self, grace: float = 0.0) -> None:
        if time.monotonic() >= self._next_offer:
            self.offer_turn()
            self._whole.check(grace)
            self._next_offer = time.monotonic() + _POLL_SECONDS


class _Attempt:
    """One engine's work on the game. It ends with an `outcome`, or with an `obstacle` and perhaps a `limit`."""

    def __init__(self, engine: Engine, task: Task) -> None:
        self.engine, self._task = engine, task
        self.effort: Effort | None = None
        self.outcome: Outcome | None = None
        self.obstacle: str | None = None
        self.limit: Limit | None = None

    def run(self, offer_turn: Callable[[], None], leads: bool) -> None:
        """Off the leader's thread an engine has a cache apart, since a turn can end with a table half filled."""
        task, turn = self._task, _Turn(self._task.effort.budget, offer_turn)
        self.effort = Effort(turn, task.effort.progress if leads else None)
        cache = task.cache if leads else task.cache.apart(self.engine.name)
        try:
            outcome = self.engine.run(task.handed_on(self.effort, cache))
        except Unsuited as fault:
            self.obstacle = str(fault)
        except OutOfBudget as stop:
            self.obstacle, self.limit = str(stop), stop.limit
        except MemoryError:
            self.obstacle, self.limit = "the system has no more memory", "memory"
        else:
            self.outcome = outcome
        finally:
            turn.offer_turn = lambda: None  # a cached table may still hold this budget

    @property
    def states(self) -> int:
        return self.effort.states if self.effort else 0

    def account(self, headline: str) -> str:
        """What was in this engine's way, beyond what the `headline` says."""
        if self.effort is None:
            return "had no turn"
        facts = [self.effort.obstacle, (self.obstacle or "").removeprefix(headline).lstrip("; ")]
        if self.states and (self.limit or not self.obstacle):
            place = f"piece {self.effort.furthest + 1:,} of {len(self._task.game.pieces):,}"
            facts.append(f"reached {place} in {counted(self.states, 'state')}")
        return ", ".join(filter(None, facts)) or "was still setting up"


class _Thread:
    """An attempt that runs only while its caller waits in `take_turn`. `megabytes` is what the process grew by then."""

    def __init__(self, attempt: _Attempt) -> None:
        self.megabytes, self.ended = 0.0, False
        self._until, self._stopping = 0.0, False
        self._error: BaseException | None = None
        self._go, self._paused = threading.Semaphore(0), threading.Semaphore(0)
        self._thread = threading.Thread(target=self._run, args=(attempt,), daemon=True)
        self._thread.start()

    def take_turn(self, seconds: float) -> None:
        before, self._until = _resident(), time.monotonic() + seconds
        self._go.release()
        self._paused.acquire()
        self.megabytes += _resident() - before
        if self._error is not None:
            raise self._error

    def stop(self) -> None:
        self._stopping, self._until = True, 0.0
        self._go.release()
        self._thread.join()

    def _run(self, attempt: _Attempt) -> None:
        try:
            self._wait()
            attempt.run(self._offer_turn, leads=False)
        except BaseException as error:
            self._error = None if self._stopping else error
        finally:
            self.ended = True
            self._paused.release()

    def _offer_turn(self) -> None:
        if time.monotonic() >= self._until:
            self._paused.release()
            self._wait()

    def _wait(self) -> None:
        if not self._stopping:
            self._go.acquire()
        if self._stopping:
            raise _Stop


class Rota:
    """The engines' attempts on one task. If they do not `share` the time, each waits for those before it to give up."""

    def __init__(self, engines: Sequence[Engine], task: Task, share: bool) -> None:
        self._task, self._budget = task, task.effort.budget
        self._attempts = [_Attempt(engine, task) for engine in engines]
        self._sides = list(self._attempts) if share else []
        self._threads: dict[_Attempt, _Thread] = {}
        head_start = HEAD_START_SECONDS + HEAD_START_PER_PIECE * len(task.game.pieces)
        remaining = self._budget.remaining
        self._lead_until = time.monotonic() + (head_start if remaining is None else min(head_start, remaining / 4))

    def decide(self) -> Outcome:
        """The first yes or no. Raises OutOfBudget, whose message says what was in the way of each engine."""
        try:
            for attempt in self._attempts:
                self._lead(attempt)
                if attempt.outcome is not None or self._budget.remaining == 0:
                    break
        except _Stop:
            if self._winner is None:  # an engine further out is being stopped
                raise
        finally:
            for thread in self._threads.values():
                thread.stop()
            counted_in = [self._winner] if self._winner else self._attempts
            self._task.effort.states += sum(attempt.states for attempt in counted_in)
        if self._winner is None or self._winner.outcome is None:
            raise self._unknown()
        return self._winner.outcome

    @property
    def _winner(self) -> _Attempt | None:
        return next((attempt for attempt in self._attempts if attempt.outcome is not None), None)

    def _lead(self, attempt: _Attempt) -> None:
        if attempt in self._sides:
            self._sides.remove(attempt)
        if thread := self._threads.get(attempt):
            while not thread.ended:
                thread.take_turn(TURN_SECONDS)
                if not thread.ended:
                    self._offer_turn()
        elif attempt.obstacle is None:
            attempt.run(self._offer_turn, leads=True)
        if attempt.limit == "memory":
            gc.collect()

    def _offer_turn(self) -> None:
        """Once the leader's turn is over, give one to each of the others. Raises _Stop if one of them decides."""
        if not self._sides or time.monotonic() < self._lead_until or self._budget.remaining == 0:
            return
        start = time.monotonic()
        for attempt in list(self._sides):
            self._side_turn(attempt)
            if attempt.outcome is not None:
                raise _Stop
        now = time.monotonic()
        self._lead_until = now + max(TURN_SECONDS, now - start)

    def _side_turn(self, attempt: _Attempt) -> None:
        """An engine that steps aside for want of memory starts again if it comes to lead."""
        memory = self._budget.memory or USUAL_MEMORY
        thread = self._threads.get(attempt)
        if _resident() < CROWDED * memory and (thread is None or thread.megabytes < SIDE_SHARE * memory):
            if thread is None:
                thread = self._threads[attempt] = _Thread(attempt)
            thread.take_turn(TURN_SECONDS * attempt.engine.weight / sum(side.engine.weight for side in self._sides))
            if not thread.ended:
                return
        self._sides.remove(attempt)
        if thread is not None:
            self._threads.pop(attempt).stop()
            if attempt.limit == "memory":
                attempt.obstacle = attempt.limit = None
            gc.collect()

    def _unknown(self) -> OutOfBudget:
        stopped = {attempt.limit: attempt.obstacle or "" for attempt in self._attempts if attempt.limit}
        if self._budget.remaining == 0:
            stopped["time"] = f"timeout after {self._budget.whole:g} s"
        limit = next((limit for limit in ("time", "memory") if limit in stopped), None)
        headline = stopped[limit].partition(";")[0] if limit else "no engine can decide the game"
        told = [attempt for attempt in self._attempts if attempt.obstacle != "" or attempt.limit]
        accounts = [f"{attempt.engine.name}: {attempt.account(headline)}" for attempt in told]
        efforts = [attempt.effort for attempt in self._attempts if attempt.effort and attempt.states]
        if efforts and limit:
            furthest = max(effort.furthest for effort in efforts)
            headline += f", having reached piece {furthest + 1:,} of {len(self._task.game.pieces):,}"
        last = self._attempts[-1]
        if cause := (last.effort and last.effort.obstacle) if limit else last.obstacle:
            headline += f" ({cause})"
        stop = Undecided(headline, limit or "size")
        stop.obstacles = tuple(accounts)
        return stop


def _resident() -> float:
    import psutil

    return psutil.Process().memory_info().rss / 2**20
