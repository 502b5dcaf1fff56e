"""Writing to a folder of results: one writer at a time, and errors that say how to go on."""

import contextlib
import fcntl
from collections.abc import Iterator
from pathlib import Path

from reducer.errors import InputError
from reducer.runs.stored import LOCK_FILE


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Be the one writer to a folder, which is made, or raise InputError. The lock ends with its process."""
    if path.exists() and not path.is_dir():
        raise InputError(f"{path}: this is a file, and results need a folder")
    path.mkdir(parents=True, exist_ok=True)
    with (path / LOCK_FILE).open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{path}: another run is writing to this folder") from None
        yield
