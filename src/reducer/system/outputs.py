"""The one writer. It replaces a file in one step and, in a command, only a file that is just as reducer wrote it."""

import contextlib
import errno
import hashlib
import json
import os
import secrets
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO

from reducer.errors import InputError, Unwritable

DIGESTS_FILE = ".reducer-digests"
"""In each folder that a command writes to: a line with the digest and the name of every file that it wrote there."""

PART = ".reducer-part"
"""The ending of a file that is not whole yet."""

_command: "ContextVar[Outputs | None]" = ContextVar("outputs", default=None)


class Outputs:
    """What one command may write: never one of its inputs, and another's file only by `force`."""

    def __init__(self) -> None:
        self.force = False
        self._inputs: set[tuple[int, int] | None] = set()
        self._digests: dict[Path, set[bytes]] = {}
        self._question: str | None = None

    @contextlib.contextmanager
    def in_charge(self) -> Iterator[None]:
        """Meanwhile every `replacing` is this object's `writing`, so that no command can go around it."""
        token = _command.set(self)
        try:
            yield
        finally:
            _command.reset(token)

    @contextlib.contextmanager
    def answering(self, *question: object) -> Iterator[None]:
        """What is written meanwhile answers this question, which is known by its `repr`.

        An earlier answer to the same question is not outdated, so `withdraw` keeps it if this try finds none.
        """
        self._question = hashlib.sha256(repr(question).encode()).hexdigest()
        try:
            yield
        finally:
            self._question = None

    def spare(self, inputs: Iterable[str | Path | None]) -> None:
        """These are read, so they are not written under any name or link. "-" is standard input."""
        self._inputs |= {_identity(0 if str(each) == "-" else each) for each in inputs if each is not None} - {None}

    def claim(self, *paths: Path | None) -> None:
        """Before the work: raise InputError unless each of `paths` could be written now. Nothing is changed."""
        seen = set()
        for path in filter(None, paths):
            with _naming(path):
                if _is_device(path):
                    continue
                if (real := _real(path)) in seen:
                    raise InputError(f"{path}: this is already another output; each needs a file of its own")
                seen.add(real)
                self.keep_inputs(path)
                _probe(real)
                if real.exists() and not (self.force or self.owns(real)):
                    cause = "reducer did not write this file, or it has been edited since"
                    raise InputError(f"{path}: {cause}; move it, choose another place, or give --force")

    def claim_folder(self, folder: Path) -> None:
        """Raise InputError unless new files could be written in `folder`."""
        with _naming(folder):
            _probe(_real(folder) / PART)

    def keep_inputs(self, *paths: Path) -> None:
        for path in paths:
            if _identity(_real(path)) in self._inputs:
                raise InputError(f"{path}: this is an input, and is not written over; choose another place")

    def owns(self, path: Path) -> bool:
        """Whether the file is just as reducer wrote it."""
        real = _real(path)
        if not real.is_file():
            return False
        line = _line(_digest(real), real.name)
        if line not in self._digests.get(real.parent, ()):
            self._digests[real.parent] = _recorded(real.parent)
        return line in self._digests[real.parent]

    @contextlib.contextmanager
    def writing(self, path: Path) -> Iterator[BinaryIO]:
        """As `in_one_step`, for a path that can be claimed. The digest goes first, in case this process is killed."""
        if (real := _real(path)).exists():  # a new file needs no claim, which would double the cost of a small one
            self.claim(path)
        with in_one_step(path) as file:
            yield file
            if not _is_device(path):
                file.flush()
                if real.exists():
                    self.claim(path)  # it may have been edited meanwhile
                with (real.parent / DIGESTS_FILE).open("ab") as digests:
                    digests.write(b"\n" + _line(digest := _digest(Path(file.name)), real.name))
                    if self._question:
                        digests.write(b"\n" + _line(f"{digest}:{self._question}", real.name))

    def withdraw(self, paths: Iterable[Path | None]) -> list[Path]:
        """Delete those of these outdated files that could be replaced, and return them."""
        files = [path for path in paths if path and path.is_file() and _identity(path) not in self._inputs]
        outdated = [path for path in files if (self.force or self.owns(path)) and not self.answers(path)]
        for path in outdated:
            with _naming(path):
                _real(path).unlink()
        return outdated

    def answers(self, path: Path) -> bool:
        """Whether the file was written in answer to the present question."""
        if not (self._question and (real := _real(path)).is_file()):
            return False
        return _line(f"{_digest(real)}:{self._question}", real.name) in _recorded(real.parent)


def careful() -> Outputs:
    """The outputs of the running command, or else ones that are as careful."""
    return _command.get() or Outputs()


def written_in(folder: Path) -> list[Path]:
    """The files in a folder that reducer wrote, whether or not they have been edited since."""
    names = {line.partition(b" ")[2] for line in _recorded(folder)}
    return [path for path in sorted(folder.glob("*")) if json.dumps(path.name).encode() in names]


def replacing(path: Path) -> contextlib.AbstractContextManager[BinaryIO]:
    """A file to write `path` through: the running command's `writing`, or else just `in_one_step`."""
    outputs = _command.get()
    return outputs.writing(path) if outputs else in_one_step(path)


def write_bytes(path: str | Path, data: bytes) -> None:
    with replacing(Path(path)) as file:
        file.write(data)


def write_text(path: str | Path, pieces: Iterable[str]) -> None:
    with replacing(Path(path)) as file:
        file.writelines(piece.encode() for piece in pieces)


@contextlib.contextmanager
def in_one_step(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path`, or of what it links to, once it is whole and on the disk.

    Its folder is made. Raises Unwritable.
    """
    with _naming(path):
        if _is_device(path):
            with path.open("wb") as file:
                yield file
            return
        real = _real(path)
        _check_writable(real)
        real.parent.mkdir(parents=True, exist_ok=True)
        part = real.with_name(f".{real.name[:40]}.{secrets.token_hex(4)}{PART}")
        try:
            with part.open("xb") as file:
                if real.exists():
                    shutil.copymode(real, part)
                yield file
                file.flush()
                os.fsync(file.fileno())
            part.replace(real)
        finally:
            part.unlink(missing_ok=True)


@contextlib.contextmanager
def _naming(path: Path) -> Iterator[None]:
    """An error such as a full disk comes without a name."""
    try:
        yield
    except Unwritable:
        raise
    except OSError as error:
        raise Unwritable(f"{path}: {(error.strerror or 'cannot be written').lower()}") from None


def _check_writable(real: Path) -> Path:
    """Returns the nearest folder that exists."""
    folder = next(parent for parent in real.parents if parent.exists())
    if real.is_dir():
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
    if not folder.is_dir():
        raise OSError(errno.ENOTDIR, "a file stands in place of its folder")
    if real.exists() and not os.access(real, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    return folder


def _probe(real: Path) -> None:
    probe = _check_writable(real) / f".{secrets.token_hex(4)}{PART}"  # permissions do not tell all
    probe.touch(exist_ok=False)
    probe.unlink()


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _is_device(path: Path) -> bool:
    """Such as /dev/null, a pipe or /dev/stdout, which is written to and not replaced."""
    is_stream = str(path).startswith(("/dev/std", "/dev/fd/"))
    return is_stream or (path.exists() and not path.is_file() and not path.is_dir())


def _identity(file: str | Path | int) -> tuple[int, int] | None:
    try:
        found = os.stat(file)
    except (OSError, ValueError):
        return None
    return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) else None


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _line(digest: str, name: str) -> bytes:
    return f"{digest} {json.dumps(name)}".encode()


def _recorded(folder: Path) -> set[bytes]:
    """Run folders of version 0.2 have the digests of their reports and plots in `.reports.json`."""
    lines: set[bytes] = set()
    with contextlib.suppress(OSError):
        lines.update((folder / DIGESTS_FILE).read_bytes().splitlines())
    for home in (folder, folder.parent):
        with contextlib.suppress(OSError, ValueError, TypeError):
            for name, digests in dict(json.loads((home / ".reports.json").read_bytes())).items():
                lines.update(_line(each, Path(name).name) for each in digests if (home / name).parent == folder)
    return lines
