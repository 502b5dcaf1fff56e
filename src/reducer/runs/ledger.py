"""What a folder remembers of the batches that wrote to it, beyond their results: what was left out, and the end."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from reducer.compare.result import LISTED, Batch
from reducer.errors import InputError, Skipped
from reducer.system.text import clip

STREAM = "-"
"""Stands for any input that cannot be read again, such as a pipe."""

_LONGEST_LINE = 500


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
