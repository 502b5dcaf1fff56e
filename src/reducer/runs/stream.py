"""Feed an endless stream of items to concurrent work, in bounded memory."""

import heapq
import queue
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")
K = TypeVar("K")
R = TypeVar("R")

HOLD_BACK = 200
"""How many finished values may wait for an earlier one."""


def as_finished(start: Callable[[T], tuple[K, Future[R]]], items: Iterable[T], window: int) -> Iterator[tuple[K, R]]:
    """For each item as it finishes: the key that `start` gave, and the value. At most `window` are under way.

    Items are read in a thread, so a slow source such as a pipe never delays a finished value. If reading raises,
    the work already started is finished first.
    """
    events: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
    room, stopped = threading.Semaphore(window), threading.Event()
    threading.Thread(target=_read, args=(iter(items), room, stopped, events), daemon=True).start()
    running: dict[Future[R], K] = {}
    reading, fault = True, None
    try:
        while reading or running:
            kind, content = events.get()
            if kind == "item":
                key, future = start(content)
                running[future] = key
                future.add_done_callback(lambda done: events.put(("done", done)))
            elif kind == "done":
                room.release()
                yield running.pop(content), content.result()
            else:
                reading, fault = False, content
    finally:
        stopped.set()
        room.release()
    if fault is not None:
        raise fault


def _read(
    items: Iterator[T], room: threading.Semaphore, stopped: threading.Event, events: queue.SimpleQueue[tuple[str, Any]]
) -> None:
    try:
        while room.acquire() and not stopped.is_set():
            events.put(("item", next(items)))
    except StopIteration:
        events.put(("end", None))
    except BaseException as error:
        events.put(("end", error))


def in_order(numbered: Iterable[tuple[int, R]]) -> Iterator[R]:
    """The values by their index, except that one which falls HOLD_BACK places behind comes when it is ready."""
    waiting: list[tuple[int, R]] = []
    turn = 0
    try:
        for entry in numbered:
            heapq.heappush(waiting, entry)
            while waiting and (waiting[0][0] <= turn or len(waiting) > HOLD_BACK):
                index, value = heapq.heappop(waiting)
                turn = max(turn, index + 1)
                yield value
    except (Exception, KeyboardInterrupt):  # what has been found is not lost with the rest
        yield from (value for _, value in sorted(waiting))
        raise
