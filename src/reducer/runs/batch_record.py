"""What a folder remembers of the batches that wrote to it, beyond their results: what was left out, and the end."""

import itertools
import os
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from reducer.compare.result import Result
from reducer.errors import InputError, Skipped
from reducer.runs.stored import LISTED, Batch, Run, write_run
from reducer.system.text import clip

STREAM = "-"
"""Stands for any input that cannot be read again, such as a pipe."""

_LONGEST_LINE = 500
_SAVE_SECONDS = 1.0
_SAVED_AT_ONCE = 20
_OPEN_LISTED = 8


class BatchRecord:
    """The batch under way, kept in the folder's RUN_FILE. A ticket stands for one item of its input."""

    def __init__(self, folder: Path, run: Run, sources: Iterable[str | Path]) -> None:
        self._folder, self._run, self._batch = folder, run, begun(sources, folder)
        self.inputs = self._batch.inputs
        self.total: Callable[[], int | None] = lambda: None
        self._open: dict[int, str] = {}
        self._activities: dict[int, object] = {}
        self._last = ""
        self._saved: Batch | None = None
        self._saved_at = 0.0

    def first_is(self, identity: str) -> None:
        self._batch = replace(self._batch, first=self._batch.first or identity)

    def opened(self, ticket: int, place: str) -> None:
        self._open[ticket] = self._last = clip(place, _LONGEST_LINE)

    def working(self, ticket: int, activity: object) -> None:
        """It may be called from any thread."""
        self._activities[ticket] = activity

    def count(self, ticket: int, item: Result | InputError) -> None:
        self._open.pop(ticket, None)
        self._activities.pop(ticket, None)
        batch = self._batch
        self._batch = replace(batch, done=batch.done + 1) if isinstance(item, Result) else without(batch, item)
        if isinstance(item, InputError) and batch.refused + batch.skipped < _SAVED_AT_ONCE:
            self.save()

    def finish(self) -> None:
        self._batch = replace(self._batch, finished=True)
        self.save()

    def save_now_and_then(self) -> None:
        if time.monotonic() - self._saved_at > _SAVE_SECONDS:
            self.save()

    def save(self) -> None:
        batch = self._batch
        if not batch.finished:
            batch = replace(batch, total=self.total(), stopped_at=self._where())
        if batch != self._saved:
            write_run(self._folder, replace(self._run, batches=after(self._run.batches, batch)))
        self._saved, self._saved_at = batch, time.monotonic()

    def _where(self) -> tuple[str, ...]:
        first = itertools.islice(self._open.items(), _OPEN_LISTED)
        lines = tuple(f"{place}: {self._activities.get(ticket, 'not begun')}" for ticket, place in first)
        return lines or (f"{self._last}: the last that was read",) * bool(self._last)


def begun(sources: Iterable[str | Path], folder: Path) -> Batch:
    """A batch that has read nothing yet. Its inputs are named relative to `folder`, so the two can move together."""
    names = {input_name(each, folder) for each in sources if str(each) == STREAM or os.path.exists(each)}
    return Batch(inputs=tuple(sorted(names)))


def input_name(source: str | Path, folder: Path) -> str:
    if str(source) != STREAM and (os.path.isfile(source) or os.path.isdir(source)):
        return os.path.relpath(os.path.realpath(source), os.path.realpath(folder))
    return STREAM


def without(batch: Batch, error: InputError) -> Batch:
    """The batch with one more instance left out."""
    line = clip(str(error), _LONGEST_LINE)
    if isinstance(error, Skipped):
        return replace(batch, skipped=batch.skipped + 1, skips=(*batch.skips, line)[:LISTED])
    return replace(batch, refused=batch.refused + 1, refusals=(*batch.refusals, line)[:LISTED])


def after(earlier: Iterable[Batch], batch: Batch) -> tuple[Batch, ...]:
    """`batch` takes the place of each earlier one whose inputs it reads again. Any other stays as it ended."""

    def is_read_again(old: Batch, name: str) -> bool:
        if name == STREAM:
            return not old.first or old.first == batch.first
        return name in batch.inputs or (os.path.dirname(name) or ".") in batch.inputs

    return (*(old for old in earlier if not all(is_read_again(old, name) for name in old.inputs)), batch)
