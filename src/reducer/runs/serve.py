"""The worker's end of `workers.Pool`: call each task that arrives, and never outlive the parent."""

import fcntl
import gc
import importlib
import logging
import os
import select
import signal
import sys
from multiprocessing.connection import Connection

from reducer.system.budget import UNCHARGED
from reducer.system.streams import guard_streams

_parent: "Connection | None" = None


def notify(**notes: object) -> None:
    """From a task, tell the parent how far it has come. The notes outlast the worker if it is killed."""
    if _parent is not None:
        _parent.send(("notes", notes))


def serve(connection: int, lifeline: int, *preload: str) -> None:
    global _parent
    for descriptor in (connection, lifeline):
        os.set_inheritable(descriptor, False)
    _die_with_parent(lifeline)
    guard_streams(results=False)
    gc.set_threshold(20_000)  # at the usual 700, walking the tables that tasks share takes a third of a check
    for module in preload:
        importlib.import_module(module)
    _parent = parent = Connection(connection)
    UNCHARGED.tell = lambda *state: parent.send(("compiling", state))
    logging.basicConfig(format="reducer: %(message)s")
    expected: tuple[type[Exception], ...] = ()
    while True:
        try:
            task, expected = _parent.recv()
            _parent.send(("started", None))
            _parent.send(("returned", task()))
        except expected as error:
            _parent.send(("refused", next(kind(str(error)) for kind in expected if isinstance(error, kind))))
        except MemoryError as error:
            error.__traceback__ = None  # its frames hold the memory
            _parent.send(("exhausted", None))
        except BaseException as error:
            _check(lifeline)
            if os.environ.get("REDUCER_TRACEBACK"):
                sys.excepthook(type(error), error, error.__traceback__)
            _parent.send(("raised", f"{type(error).__name__}: {error}"))


def _die_with_parent(lifeline: int) -> None:
    """Only the parent holds the other end of the pipe `lifeline`, so it closes however the parent ends.

    The kernel then signals this process group. On Linux that signal is SIGKILL itself, which needs no help from
    Python and so also ends a native solver that holds the interpreter lock.
    """
    signal.signal(signal.SIGIO, lambda number, frame: _check(lifeline))
    if sys.platform == "linux":
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    _check(lifeline)


def _check(lifeline: int) -> None:
    poll = select.poll()
    poll.register(lifeline)
    if poll.poll(0):
        os.killpg(0, signal.SIGKILL)
