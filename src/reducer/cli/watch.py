"""The progress of a batch on standard error: a live bar on a terminal, and otherwise a line now and then."""

import contextlib
import logging
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from reducer.cli.common import warn
from reducer.runs.batch import Watcher
from reducer.runs.job import Activity
from reducer.system.text import printable

_SHORTEST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 2.5, 60
_LONG_SEARCH_SECONDS, _LONG_BATCH_SECONDS = 4, 30
_SHOWN = 8
_COUNTER = "counter"


class Watch(Watcher):
    """Keeps count. While it is `shown`, results must be written with its `print`."""

    def __init__(self, runs: list[str]) -> None:
        self.done, self.reused = 0, Counter[str]()
        self._runs = runs
        self._active: dict[int, tuple[float, Activity]] = {}
        self.print: Callable[[str], None] = lambda line: print(line, flush=True)

    def working(self, ticket: int, activity: Activity) -> None:
        since, _ = self._active.get(ticket, (time.monotonic(), None))
        name = f"{activity.name} in {self._run(ticket)}" if len(self._runs) > 1 else activity.name
        self._active[ticket] = since, replace(activity, name=name)

    def finished(self, ticket: int, *, reused: bool) -> None:
        self._active.pop(ticket, None)
        self.done += 1
        self.reused[self._run(ticket)] += reused

    def _run(self, ticket: int) -> str:
        return self._runs[ticket % len(self._runs)]

    @property
    def _tickets(self) -> int | None:
        return self.total and self.total * len(self._runs)

    def shown(self, again: Iterable[object] | None) -> contextlib.AbstractContextManager[None]:
        """`again` is the input once more, if it can be read twice, so that it can be counted."""
        if again is not None:
            threading.Thread(target=self._count, args=[again], name=_COUNTER, daemon=True).start()
        return self._bar() if sys.stderr.isatty() else self._lines()

    def _activities(self, seconds: float = 0) -> list[Activity]:
        """The oldest of those that have been under way for so long."""
        now = time.monotonic()
        return [activity for since, activity in list(self._active.values()) if now - since >= seconds][:_SHOWN]

    @contextlib.contextmanager
    def _lines(self) -> Iterator[None]:
        stopped, start = threading.Event(), time.monotonic()

        def report() -> None:
            pause = _SHORTEST_PAUSE_SECONDS
            while not stopped.wait(pause):
                slow = self._activities(_LONG_SEARCH_SECONDS)
                searches = [f"{each.name}: {each}" for each in slow if each.piece is not None]
                if searches or time.monotonic() - start > _LONG_BATCH_SECONDS:
                    total = f" of {self._tickets:,}" if self._tickets else ""
                    warn("; ".join([f"{self.done:,}{total} done", *searches]))
                    pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)

        threading.Thread(target=report, daemon=True).start()
        try:
            yield
        finally:
            stopped.set()

    @contextlib.contextmanager
    def _bar(self) -> Iterator[None]:
        from rich.console import Console, Group
        from rich.live import Live
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn
        from rich.text import Text

        console = Console(stderr=True)
        bar = Progress(BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), console=console)
        task = bar.add_task("", total=None)

        def picture() -> Group:
            bar.update(task, completed=self.done, total=self._tickets)
            lines = (printable(f"{each.name}: {each}") for each in self._activities())
            return Group(bar, *(Text(line, no_wrap=True, overflow="ellipsis") for line in lines))

        plain = self.print
        if sys.stdout.isatty():  # the same screen, so a row has to go above the bar
            self.print = lambda line: console.out(line, highlight=False)
        try:
            with Live(console=console, get_renderable=picture, transient=True, redirect_stdout=False):
                yield
        finally:
            self.print = plain

    def _count(self, items: Iterable[object]) -> None:
        logging.getLogger("reducer").addFilter(lambda record: record.threadName != _COUNTER)  # or it would warn twice
        self.total = sum(1 for _ in items)
