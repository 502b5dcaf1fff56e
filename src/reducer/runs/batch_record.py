"""What a folder remembers of the batches that wrote to it, beyond their results: what was left out, and the end."""

import os
import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from reducer.errors import InputError, Skipped
from reducer.runs.stored import LISTED, Batch, Run, write_run
from reducer.system.text import clip

STREAM = "-"
"""Stands for any input that cannot be read again, such as a pipe."""

_LONGEST_LINE = 500
_SAVE_SECONDS = 1.0
_SAVED_AT_ONCE = 20


class BatchRecord:
    """The batch under way, kept in the folder's RUN_FILE. Its inputs are relative, so that they can move together."""

    def __init__(self, folder: Path, run: Run, sources: Iterable[str | Path]) -> None:
        self._folder, self._run = folder, run
        names = {input_name(each, folder) for each in sources if str(each) == STREAM or os.path.exists(each)}
        self.batch = Batch(inputs=tuple(sorted(names)))
        self._saved: Batch | None = None
        self._due = 0.0

    def reads(self, name: str) -> bool:
        """Whether this file or folder is an input, or lies directly in one."""
        return name in self.batch.inputs or (os.path.dirname(name) or ".") in self.batch.inputs

    def leave_out(self, error: InputError) -> None:
        batch, line = self.batch, clip(str(error), _LONGEST_LINE)
        if isinstance(error, Skipped):
            batch.skipped, batch.skips = batch.skipped + 1, (*batch.skips, line)[:LISTED]
        else:
            batch.refused, batch.refusals = batch.refused + 1, (*batch.refusals, line)[:LISTED]
        if batch.refused + batch.skipped <= _SAVED_AT_ONCE:
            self._due = 0.0

    @property
    def is_due(self) -> bool:
        return time.monotonic() > self._due

    def save(self, total: int | None = None, stopped_at: Iterable[str] = ()) -> None:
        """It takes the place of each earlier batch whose inputs it reads again. Any other stays as it ended."""
        batch = replace(self.batch)
        if not batch.finished:
            batch.total, batch.stopped_at = total, tuple(clip(line, _LONGEST_LINE) for line in stopped_at)
        if batch != self._saved:
            kept = (old for old in self._run.batches if not self._reads_again(old))
            write_run(self._folder, replace(self._run, batches=(*kept, batch)))
        self._saved, self._due = batch, time.monotonic() + _SAVE_SECONDS

    def _reads_again(self, old: Batch) -> bool:
        same_stream = not old.first or old.first == self.batch.first
        return all(same_stream if name == STREAM else self.reads(name) for name in old.inputs)


def input_name(source: str | Path, folder: Path) -> str:
    if str(source) != STREAM and (os.path.isfile(source) or os.path.isdir(source)):
        return os.path.relpath(os.path.realpath(source), os.path.realpath(folder))
    return STREAM
