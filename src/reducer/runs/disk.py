"""Writing to a folder of results: one writer at a time, and errors that say how to go on."""

import contextlib
import fcntl
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from reducer.compare.result import RUN_FILE, Run, encode
from reducer.errors import InputError, Unwritable
from reducer.system.outputs import in_one_step

LOCK_FILE = ".lock"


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


def write_run(path: Path, run: Run) -> None:
    rewrite(path / RUN_FILE, [msgspec.json.format(encode(run)), b"\n"])


def rewrite(path: Path, chunks: Iterable[bytes]) -> None:
    """For the results and the record of the run, whose contents were read and are carried over."""
    with resumable(path), in_one_step(path) as file:
        file.writelines(chunks)


@contextlib.contextmanager
def resumable(path: Path) -> Iterator[None]:
    """Name the file in an error such as a full disk, which comes without one."""
    try:
        yield
    except OSError as error:
        advice = "the results so far are kept, and the same command resumes"
        cause = error if isinstance(error, Unwritable) else f"{path}: {(error.strerror or '').lower()}"
        raise Unwritable(f"{cause}; {advice}") from None
