"""Run jobs on a Dask cluster. Each Dask worker keeps a `Pool` for the run, so limits hold there as they do here."""

import gc
import logging
import threading
import time
import uuid
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, TypeVar

from reducer.errors import InputError
from reducer.runs.workers import Failure, Job, OnNotes, Pool
from reducer.version import __version__

R = TypeVar("R")

CONNECT_SECONDS = 10

LINGER_SECONDS = 3.0
"""How long a Dask worker keeps a pool that has no job. This ends its processes even if the client was killed."""

_SMALLEST_WINDOW = 256
"""Enough waiting jobs for workers that join later."""


class ClusterCrew:
    """The workers of the scheduler at `address`, with at most `jobs` jobs under way. Raises InputError."""

    def __init__(self, address: str, jobs: int | None = None) -> None:
        self._address = address
        self._run = uuid.uuid4().hex
        self._client = _connect(address)
        self._executor = self._client.get_executor(pure=False)
        threads = sum(self._client.nthreads().values())
        if not threads:
            logging.getLogger(__name__).warning("the scheduler has no workers yet; waiting for `dask worker`")
        self.window = jobs or max(_SMALLEST_WINDOW, 2 * threads)

    def submit(self, job: Job[R], on_notes: OnNotes | None = None) -> Future[R | Failure]:
        """Notes stay on the cluster, except those of a Failure."""
        from distributed import KilledWorker

        future: Future[R | Failure] = Future()

        def finish(remote: Future[R | Failure]) -> None:
            if remote.cancelled():
                future.set_exception(self._lost())
            elif isinstance(error := remote.exception(), KilledWorker):
                future.set_result(Failure("every Dask worker that was given this job died", crashed=True))
            elif error is not None:
                future.set_exception(error)
            else:
                future.set_result(remote.result())

        if self._client.status != "running":
            raise self._lost()
        self._executor.submit(_attend, self._run, __version__, job).add_done_callback(finish)
        return future

    def close(self) -> None:
        self._client.close()

    def _lost(self) -> ConnectionError:
        return ConnectionError(f"the scheduler at {self._address} is gone")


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
    jobs: int = 0
    used: float = 0.0


_leases: dict[str, _Lease] = {}
_lock = threading.Lock()


def _attend(run: str, version: str, job: Job[R]) -> R | Failure:
    """In a Dask worker's thread: run one job in the pool that this worker keeps for the run."""
    if version != __version__:
        raise InputError(f"a Dask worker has reducer {__version__}, but this is {version}; install the same on both")
    with _lock:
        if run not in _leases:
            _leases[run] = _Lease(Pool(cancelled=_unwanted))
            threading.Thread(target=_expire, args=[run], daemon=True).start()
        lease = _leases[run]
        lease.jobs += 1
    try:
        return lease.pool.run(job)
    finally:
        with _lock:
            lease.jobs -= 1
            lease.used = time.monotonic()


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
