"""Feed an endless stream of items to concurrent work, in bounded memory."""

import heapq
import queue
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

HOLD_BACK = 200
"""How many finished values may wait for an earlier one, and how many items may be put off."""

_TICK_SECONDS = 1.0


@dataclass(frozen=True)
class PutOff:
    """The work on this item is long, so it lets others go first. The smallest `size` is resumed first."""

    size: int


def as_finished(
    work: Callable[[T], Iterator[Future[Any] | PutOff | R]],
    items: Iterable[T],
    window: int,
    workers: int,
    meanwhile: Callable[[], None] = lambda: None,
) -> Iterator[R | None]:
    """The values of the `work` on each item as they come, and None for each second in which nothing happens.

    `work` yields its values, and a Future to wait for it. At most `window` items are under way. One that is put off
    waits until one of the `workers` has nothing else to do. Items are read in a thread, so a slow source such as a
    pipe never delays a finished value. If reading raises, the work already started is finished first.
    `meanwhile` is called at least once a second.
    """
    events: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
    room, stopped = threading.Semaphore(window), threading.Event()
    threading.Thread(target=_read, args=(iter(items), room, stopped, events), daemon=True).start()
    running: dict[Future[Any], tuple[Iterator[Future[Any] | PutOff | R], bool]] = {}
    put_off: list[tuple[int, Iterator[Future[Any] | PutOff | R]]] = []

    def advance(steps: Iterator[Future[Any] | PutOff | R], has_room: bool) -> Iterator[R]:
        for step in steps:
            if isinstance(step, Future):
                running[step] = steps, has_room
                step.add_done_callback(lambda done: events.put(("done", done)))
                return
            if not isinstance(step, PutOff):
                yield step
            elif len(put_off) < HOLD_BACK:
                put_off.append((step.size, steps))
                put_off.sort(key=lambda entry: entry[0])
                break
        if has_room:
            room.release()

    reading, fault = True, None
    try:
        while reading or running:
            try:
                kind, content = events.get(timeout=_TICK_SECONDS)
            except queue.Empty:
                kind, content = "quiet", None
                yield None
            if kind == "item":
                yield from advance(work(content), True)
            elif kind == "done":
                yield from advance(*running.pop(content))
            elif kind == "end":
                reading, fault = False, content
            while put_off and len(running) < workers and (kind == "quiet" or not reading):
                yield from advance(put_off.pop(0)[1], False)
            meanwhile()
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


def in_order(numbered: Iterable[tuple[int, R] | None], patience: float | None = None) -> Iterator[R]:
    """The values by their index. None only lets time pass.

    One that falls HOLD_BACK places behind, or has kept others waiting for `patience` seconds, comes when it is ready.
    """
    waiting: list[tuple[int, float, R]] = []
    turn = 0

    def is_due(index: int, since: float) -> bool:
        return (
            index <= turn or len(waiting) > HOLD_BACK or (patience is not None and time.monotonic() - since > patience)
        )

    try:
        for entry in numbered:
            if entry is not None:
                heapq.heappush(waiting, (entry[0], time.monotonic(), entry[1]))
            while waiting and is_due(*waiting[0][:2]):
                index, _, value = heapq.heappop(waiting)
                turn = max(turn, index + 1)
                yield value
    except (Exception, KeyboardInterrupt):  # what has been found is not lost with the rest
        yield from (value for _, _, value in sorted(waiting))
        raise
