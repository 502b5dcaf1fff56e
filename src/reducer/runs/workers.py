"""Run functions in long-lived worker processes, under limits that are enforced from outside.

Each worker has a connection of its own and shares no lock, so killing it at any moment harms no other. It is a fresh
interpreter: that is safe beside threads, works inside a Dask worker, and never imports the caller's `__main__`.
"""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from multiprocessing import Pipe
from typing import Any, Generic, Protocol, Self, TypeVar

from reducer.errors import InputError, Skipped
from reducer.system.budget import GRACE_SECONDS, UNCHARGED, Limit, default_memory, resident_megabytes

R = TypeVar("R")

RETIRE_MB = 1024
"""A worker that holds more than this between tasks is replaced, which bounds whatever it has cached."""

_START_SECONDS = 120.0
_TICK_SECONDS = 0.05
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


Notes = Mapping[str, Any]
"""All that a task has passed to `serve.notify`; a later note replaces an earlier one of the same name."""

OnNotes = Callable[[Notes], None]


@dataclass(frozen=True)
class Job(Generic[R]):
    """A `task` that pickles. Its worker is killed just after `timeout` seconds, or above `memory` MB.

    Without a `memory`, it may have the workers' whole share of the machine's. An error of a kind that it `raises`
    reaches the caller as the first such kind, with its message. Any other is a Failure.

    After a Failure, `rescue` may name a second job. The value of that one, if it has any, stands in for this one's.
    """

    task: Callable[[], R]
    timeout: float | None = None
    memory: float | None = None
    rescue: "Callable[[Failure], Job[R] | None] | None" = None
    raises: tuple[type[Exception], ...] = (Skipped, InputError)


@dataclass(frozen=True)
class Failure:
    """Why a job gave no value. It `crashed` unless it was stopped at one of its own limits. `limit` is what ran out."""

    reason: str
    notes: Notes = field(default_factory=dict)
    seconds: float = 0.0
    crashed: bool = False
    limit: Limit | None = None


@dataclass(frozen=True)
class _Refusal:
    """The task raised an error that its caller expects, which leaves its worker in good order."""

    error: Exception


class _Unfair(Exception):
    """A failure that the worker's past may have caused, so the task deserves a fresh worker."""


class _Worker:
    """One process, at the head of its own process group. `runs.serve` is the other end."""

    def __init__(self, *preload: str) -> None:
        self.used = False
        self.uncharged = 0.0  # the MB that compiling left behind
        self._scratch = tempfile.TemporaryDirectory(prefix="reducer-", ignore_cleanup_errors=True)
        paths = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)), "TMPDIR": self._scratch.name}
        self._connection, theirs = Pipe()
        lifeline, self._lifeline = os.pipe()
        descriptors = (theirs.fileno(), lifeline)
        code = f"from reducer.runs.serve import serve; serve{descriptors + preload!r}"
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-u", "-c", code],
                stdin=subprocess.DEVNULL,
                stdout=2,  # a plug-in's prints must not mix with results
                pass_fds=descriptors,
                start_new_session=True,
                env=_ONE_THREAD | os.environ | paths,
            )
        finally:
            theirs.close()
            os.close(lifeline)

    def megabytes(self) -> float:
        return resident_megabytes(self._process.pid) - self.uncharged

    def send(self, task: object) -> None:
        with contextlib.suppress(ConnectionError):  # the next `receive` reports the death
            self._connection.send(task)

    def has_message(self) -> bool:
        return self._connection.poll()

    def receive(self) -> tuple[str, Any]:
        """The worker's next message, "quiet" if there is none within a tick, or "died" with the cause."""
        with contextlib.suppress(EOFError, OSError):
            if self._connection.poll(_TICK_SECONDS):
                kind, content = self._connection.recv()
                return kind, content
            if self._process.poll() is None:
                return "quiet", None
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(GRACE_SECONDS)
        code = self._process.returncode
        if code is None:
            return "died", "connection closed"
        return "died", f"exit code {code}" if code >= 0 else f"signal {-code}, {signal.strsignal(-code)}"

    def stop(self) -> None:
        """End the process and whatever it has started, and remove its temporary files."""
        with contextlib.suppress(ProcessLookupError, PermissionError):  # macOS refuses a group of zombies
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._connection.close()
        os.close(self._lifeline)
        self._scratch.cleanup()


_spares: list[_Worker] = []


@contextlib.contextmanager
def head_start(*modules: str) -> Iterator[None]:
    """Start a worker for the next pool now, so that it imports `modules` while this process does its own imports."""
    _spares.append(_Worker(*modules))
    try:
        yield
    finally:
        while _spares:
            _spares.pop().stop()


def _fresh_worker() -> _Worker:
    try:
        return _spares.pop()
    except IndexError:
        return _Worker()


class Workers(Protocol):
    """Somewhere to run jobs. It runs `jobs` at once, with `memory` MB each, and `window` under way keep it busy."""

    jobs: int
    window: int
    memory: float

    def submit(self, job: Job[R], on_notes: OnNotes | None = None) -> Future[R | Failure]: ...


class Pool:
    """Workers on this machine, which are started when needed and kept for the next job.

    Any number of threads may call `run`. `submit` calls it in one of `jobs` threads, by default one for each core.
    A running job is given up, with CancelledError, once the pool is closed or `cancelled()` is true.
    """

    def __init__(self, jobs: int | None = None, cancelled: Callable[[], bool] = lambda: False) -> None:
        if jobs is not None and jobs < 1:
            raise InputError(f"jobs is {jobs}; it must be at least 1")
        self.asked = jobs
        jobs = jobs or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
        self.jobs, self.window, self.memory = jobs, 2 * jobs, default_memory(jobs)
        self._threads = ThreadPoolExecutor(jobs)
        self._cancelled = cancelled
        self._closed = False
        self._idle: list[_Worker] = []
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Give up the jobs under way, and end every process."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        with self._lock:
            self._closed = True
            while self._idle:
                self._idle.pop().stop()
        self._threads.shutdown()

    def submit(self, job: Job[R], on_notes: OnNotes | None = None) -> Future[R | Failure]:
        return self._threads.submit(self.run, job, on_notes)

    def run(self, job: Job[R], on_notes: OnNotes | None = None) -> R | Failure:
        """The value of a job, or why it has none. What it `raises` is raised here."""
        with self._lock:
            worker = self._idle.pop() if self._idle else None
        while True:
            worker = worker or _fresh_worker()
            try:
                value: R | Failure | _Refusal = self._watch(worker, job, on_notes)
                break
            except BaseException as error:
                worker.stop()
                if not isinstance(error, _Unfair):
                    raise
                worker = None
        worker.used = True
        with self._lock:
            if self._closed or isinstance(value, Failure) or worker.megabytes() > RETIRE_MB:
                worker.stop()
            else:
                self._idle.append(worker)
        if isinstance(value, _Refusal):
            raise value.error
        if isinstance(value, Failure) and job.rescue is not None and (second := job.rescue(value)) is not None:
            rescued = self.run(second, on_notes)
            return value if isinstance(rescued, Failure) else rescued
        return value

    def _watch(self, worker: _Worker, job: Job[R], on_notes: OnNotes | None) -> Any:
        worker.send((job.task, job.raises))
        notes: Notes = {}
        started, since, memory = False, time.monotonic(), job.memory or default_memory()
        compiling_since: float | None = None

        def failure(reason: str, limit: Limit | None = None, *, crashed: bool) -> Failure:
            return Failure(reason, notes, time.monotonic() - since, crashed, limit)

        while not (self._closed or self._cancelled()):
            kind, content = worker.receive()
            if kind == "returned":
                return content
            if kind == "refused":
                return _Refusal(content)
            if kind == "raised":
                return failure(f"the program failed: {content}", crashed=True)
            if kind == "exhausted":
                if worker.used:
                    raise _Unfair
                return failure("the system has no more memory", "memory", crashed=True)
            if kind == "died":
                if worker.used and not started:
                    raise _Unfair
                return failure(f"the worker died ({content})", crashed=True)
            if kind == "started":
                started, since = True, time.monotonic()
            if kind == "notes":
                notes = {**notes, **content}
                if on_notes is not None:
                    on_notes(notes)
            if kind == "compiling":
                under_way, worker.uncharged = content
                seconds = time.monotonic() - (compiling_since or time.monotonic())
                since, compiling_since = since + seconds, time.monotonic() if under_way else None
                UNCHARGED.seconds += seconds
            if compiling_since is not None:
                continue
            if worker.megabytes() > memory:
                if worker.used:
                    raise _Unfair
                return failure(f"memory limit of {memory:g} MB reached", "memory", crashed=False)
            allowed = job.timeout if started else _START_SECONDS
            if allowed is not None and time.monotonic() - since > allowed + GRACE_SECONDS and not worker.has_message():
                reason = f"timeout after {allowed:g} s" if started else "the worker did not start"
                return failure(reason, "time" if started else None, crashed=not started)
        raise CancelledError
