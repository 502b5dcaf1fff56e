"""Run jobs on a Dask cluster. Each Dask worker keeps a `Pool` for the run, so limits hold there as they do here."""

import contextlib
import gc
import logging
import os
import pickle
import threading
import time
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from reducer.errors import InputError
from reducer.runs.provenance import SourceCode
from reducer.runs.workers import Failure, Job, OnNotes, Pool
from reducer.system.budget import default_memory

R = TypeVar("R")

_log = logging.getLogger(__name__)

CONNECT_SECONDS = 10

LINGER_SECONDS = 3.0
"""How long a Dask worker keeps a pool that has no job. This ends its processes even if the client was killed."""

_SMALLEST_WINDOW = 256
"""Enough waiting jobs for workers that join later."""


class Cluster:
    """The workers of the scheduler at `address`, with at most `jobs` jobs under way. Raises InputError.

    A worker that lacks any of the `codes` hands its job back, and is named in a warning. Once the cluster has only
    such workers, each job fails with ConnectionError.
    """

    def __init__(self, address: str, jobs: int | None, codes: Sequence[SourceCode]) -> None:
        self._address, self._code = address, pickle.dumps(list(codes))
        self._run = uuid.uuid4().hex
        self._client = _connect(address)
        self._refused: dict[str, str] = {}
        self._clerk = ThreadPoolExecutor(1)  # Dask calls back in its own thread, which must not wait for the scheduler
        threads = sum(self._client.nthreads().values())
        if not threads:
            _log.warning("the scheduler has no workers yet; waiting for `dask worker`")
        self.jobs = self.window = jobs or max(_SMALLEST_WINDOW, 2 * threads)
        workers = self._client.scheduler_info(n_workers=-1)["workers"].values()
        shares = (default_memory(each["nthreads"], each["memory_limit"] or None) for each in workers)
        self.memory = min(shares, default=default_memory(os.cpu_count() or 1))

    def submit(self, job: Job[R], on_notes: OnNotes | None = None) -> Future[R | Failure]:
        """Notes stay on the cluster, except those of a Failure."""
        future: Future[R | Failure] = Future()
        self._send(pickle.dumps(job), future)
        return future

    def close(self) -> None:
        self._clerk.shutdown(cancel_futures=True)
        self._client.close()

    def _send(self, job: bytes, future: Future[Any]) -> None:
        def received(remote: Future[Any]) -> None:
            with contextlib.suppress(RuntimeError):  # the cluster is closed
                self._clerk.submit(self._receive, job, remote, future)

        if self._client.status != "running":
            raise self._lost()
        preferred = {"workers": self._others(), "allow_other_workers": True} if self._refused else {}
        executor = self._client.get_executor(pure=False, **preferred)
        executor.submit(_envoy(), self._run, self._code, job).add_done_callback(received)

    def _receive(self, job: bytes, remote: Future[Any], future: Future[Any]) -> None:
        from distributed import KilledWorker

        try:
            if remote.cancelled():
                raise self._lost()
            worker, difference, value = remote.result()
            if difference is None:
                future.set_result(pickle.loads(value))
                return
            if worker not in self._refused:
                self._refused[worker] = difference
                _log.warning(f"the Dask worker {worker} {difference}; it is not used")
            self._send(job, future)
        except KilledWorker:
            future.set_result(Failure("every Dask worker that was given this job died", crashed=True))
        except Exception as error:
            future.set_exception(error)

    def _others(self) -> list[str]:
        """The workers that have not been refused. Raises ConnectionError if there are none."""
        others = [worker for worker in self._client.nthreads() if worker not in self._refused]
        if not others:
            advice = "install the same reducer on every machine, and start the workers again"
            raise ConnectionError(f"no worker of the scheduler at {self._address} can serve; {advice}")
        return others

    def _lost(self) -> ConnectionError:
        return ConnectionError(f"the scheduler at {self._address} is gone")


def _envoy() -> Callable[[str, bytes, bytes], object]:
    """A task that a scheduler or a worker without reducer can still unpack: a local function is pickled as its code."""

    def reducer_job(run: str, code: bytes, job: bytes) -> object:
        from distributed import get_worker

        worker = get_worker().address
        try:
            from reducer.runs.cluster import attend
        except Exception as error:
            return worker, f"cannot import this version of reducer ({type(error).__name__}: {error})", None
        return worker, *attend(run, code, job)

    return reducer_job


def _connect(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm.addressing import get_address_host_port
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'reducer[cluster]'") from None
    try:
        host, port = get_address_host_port(address)
    except (ValueError, NotImplementedError):
        host, port = "", 0
    if not host or not 0 < port < 2**16:
        raise InputError(f"{address!r} is not a scheduler's address, such as tcp://127.0.0.1:8786")
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except OSError:
        cause = f"no Dask scheduler answered within {CONNECT_SECONDS} s"
    except (ValueError, TypeError, RuntimeError) as error:  # such as tls:// with no certificates set up
        cause = f"cannot connect: {error}"
    gc.collect()  # a client that failed to start hangs if it is left for the interpreter's exit to close
    raise InputError(f"{address}: {cause}")


@dataclass
class _Lease:
    pool: Pool
    difference: str | None
    jobs: int = 0
    used: float = 0.0


_leases: dict[str, _Lease] = {}
_lock = threading.Lock()


def attend(run: str, code: bytes, job: bytes) -> tuple[str | None, bytes | None]:
    """In a Dask worker's thread: how its code differs from the run's, or else the value of the job.

    The job runs in the pool that this worker keeps for the run.
    """
    with _lock:
        if run not in _leases:
            _leases[run] = _Lease(Pool(cancelled=_unwanted), _difference(code))
            threading.Thread(target=_expire, args=[run], daemon=True).start()
        lease = _leases[run]
        lease.jobs += 1
    try:
        return lease.difference, None if lease.difference else pickle.dumps(lease.pool.run(pickle.loads(job)))
    finally:
        with _lock:
            lease.jobs -= 1
            lease.used = time.monotonic()


def _difference(code: bytes) -> str | None:
    try:
        theirs: list[SourceCode] = pickle.loads(code)
        return next(filter(None, (each.difference() for each in theirs)), None)
    except Exception as error:  # code that differs may fail in any way
        return f"cannot compare its code with this run's ({type(error).__name__}: {error})"


def _unwanted() -> bool:
    """Whether Dask has dropped this thread's task, as it does when the client goes. It cannot stop the thread."""
    from distributed import get_worker

    try:
        worker = get_worker()
    except ValueError:  # the Dask worker itself is closing
        return True
    task = worker.state.tasks.get(worker.get_current_task())
    return task is None or task.state == "cancelled"


def _expire(run: str) -> None:
    while True:
        time.sleep(LINGER_SECONDS / 10)
        with _lock:
            lease = _leases[run]
            if not lease.jobs and time.monotonic() - lease.used > LINGER_SECONDS:
                _leases.pop(run).pool.close()
                return
