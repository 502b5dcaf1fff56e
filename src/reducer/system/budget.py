"""Answers, and the limits on time and memory that turn one into "unknown"."""

import contextlib
import signal
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Answer = Literal["yes", "no", "unknown"]

DEFAULT_TIMEOUT = 600.0
"""Seconds per instance or game."""

GRACE_SECONDS = 0.5
"""How long past its timeout a task may take to give up by itself."""

_POLL_SECONDS = 0.05
_WORKERS_SHARE, _LEAST_MB = 0.75, 512
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")

Limit = Literal["time", "memory", "size"]
"""What ran out. More time helps with the first, more memory with the second, and neither with a fixed size."""


class OutOfBudget(Exception):
    """A `limit` was reached. The message is the reason that goes with the answer "unknown", and is only for people."""

    def __init__(self, reason: str = "", limit: Limit = "size") -> None:
        super().__init__(reason)
        self.limit = limit


@dataclass
class Uncharged:
    """What this process has spent on compiling, which no budget pays for. A worker tells its parent of each change."""

    seconds: float = 0.0
    megabytes: float = 0.0
    under_way: bool = False
    tell: Callable[[bool, float], None] = lambda under_way, megabytes: None

    @contextlib.contextmanager
    def spending(self) -> Iterator[None]:
        start, before = time.monotonic(), resident_megabytes()
        self.under_way = True
        self.tell(True, self.megabytes)
        try:
            yield
        finally:
            self.seconds += time.monotonic() - start
            self.megabytes += max(0.0, resident_megabytes() - before)
            self.under_way = False
            self.tell(False, self.megabytes)


UNCHARGED = Uncharged()


class TimeLeft(float):
    """Seconds that are left of a `whole` timeout. A budget made of them names the whole, which the user knows."""

    whole: float


class Budget:
    """A deadline in seconds from now, and a cap in MB on this process's resident memory. None is no limit."""

    def __init__(self, timeout: float | None = None, memory: float | None = None) -> None:
        self.timeout = timeout
        self.memory = memory
        self._start = time.monotonic() - UNCHARGED.seconds
        self._next_poll = 0.0

    @property
    def elapsed(self) -> float:
        return time.monotonic() - UNCHARGED.seconds - self._start

    @property
    def remaining(self) -> float | None:
        return self.leaving(0.0)

    def leaving(self, reserve: float) -> float | None:
        """The timeout to hand on, so that `reserve` seconds are kept back."""
        if self.timeout is None:
            return None
        left = TimeLeft(max(0.0, self.timeout - self.elapsed - reserve))
        left.whole = self.whole
        return left

    @property
    def whole(self) -> float:
        """The timeout that the user gave, of which this budget may be what is left."""
        return self.timeout.whole if isinstance(self.timeout, TimeLeft) else self.timeout or 0.0

    def check(self, grace: float = 0.0) -> None:
        """Raise OutOfBudget past a limit. Cheap enough to call for every state."""
        elapsed = time.monotonic() - UNCHARGED.seconds - self._start
        if self.timeout is not None and elapsed >= self.timeout + grace:
            raise OutOfBudget(f"timeout after {self.whole:g} s", "time")
        if self.memory is not None and elapsed >= self._next_poll:
            self._next_poll = elapsed + _POLL_SECONDS
            if resident_megabytes() - UNCHARGED.megabytes > self.memory:
                raise self._out_of_memory()

    def _out_of_memory(self) -> OutOfBudget:
        cause = f"memory limit of {self.memory:g} MB reached" if self.memory else "the system has no more memory"
        return OutOfBudget(cause, "memory")

    @contextlib.contextmanager
    def enforced(self, *, reading: bool = False) -> Iterator[None]:
        """Raise OutOfBudget past a limit even from code that never calls `check`. It takes a command's main thread.

        A parser is one native call, which no timer can stop. So while `reading`, the system itself refuses memory.
        """

        def look(*_: object) -> None:
            try:
                if not UNCHARGED.under_way:
                    self.check(GRACE_SECONDS)
            except OutOfBudget as stop:
                signal.setitimer(signal.ITIMER_REAL, GRACE_SECONDS, GRACE_SECONDS)  # time to unwind
                raise _Overrun(stop) from None

        if self.memory is not None:
            resident_megabytes()  # imports psutil now, or `look` could find it half imported
        try:
            with _timer(look), _allocating_at_most(self.memory if reading else None):
                yield
        except _Overrun as overrun:
            raise overrun.args[0] from None
        except MemoryError:
            raise self._out_of_memory() from None


class _Overrun(BaseException):
    """Carries an OutOfBudget past every handler on its way out."""


@contextlib.contextmanager
def _timer(look: Callable[..., None]) -> Iterator[None]:
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGALRM, look)
    earlier = signal.setitimer(signal.ITIMER_REAL, _POLL_SECONDS, _POLL_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *earlier)
        signal.signal(signal.SIGALRM, handler or signal.SIG_DFL)


@contextlib.contextmanager
def _allocating_at_most(megabytes: float | None) -> Iterator[None]:
    """So many more than now. Only Linux counts a process's data in this way."""
    with contextlib.ExitStack() as stack:
        if megabytes is not None:
            import psutil

            if psutil.LINUX:
                process = psutil.Process()
                soft, hard = before = process.rlimit(psutil.RLIMIT_DATA)
                cap = process.memory_info().data + int(megabytes * 2**20)
                process.rlimit(psutil.RLIMIT_DATA, (cap if soft == psutil.RLIM_INFINITY else min(cap, soft), hard))
                stack.callback(process.rlimit, psutil.RLIMIT_DATA, before)
        yield


def resident_megabytes(pid: int | None = None) -> float:
    """Of this process, or of another. One that has ended has none."""
    import psutil

    try:
        return psutil.Process(pid).memory_info().rss / 2**20
    except psutil.NoSuchProcess:
        return 0.0


def default_memory(jobs: int = 1, total_bytes: int | None = None) -> float:
    """The MB for each of `jobs` workers: three quarters of the machine's or the container's, shared evenly."""
    if total_bytes is None:
        import psutil

        total_bytes = psutil.virtual_memory().total
        for path in _CONTAINER_LIMITS:
            with contextlib.suppress(OSError, ValueError):
                total_bytes = min(total_bytes, int(Path(path).read_bytes()))
    return float(max(_LEAST_MB, int(_WORKERS_SHARE * total_bytes / jobs) >> 20))
