"""The standard streams of a process, made safe against a full disk, a closed descriptor and a reader that has gone."""

import errno
import io
import os
import sys
from typing import Any, TextIO


class OutputLost(OSError):
    """Standard output cannot be written. It is no BrokenPipeError, since libraries turn those into exit code 1."""


class _Outlet(io.FileIO):
    """After its first failure it discards what it is given, so that the flush at exit cannot change the exit code."""

    def __init__(self, descriptor: int, *, needed: bool) -> None:
        super().__init__(descriptor, "w", closefd=False)
        self._needed = needed

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            _to_nowhere(self.fileno())
            if not self._needed:
                return len(data)
            cause = "it is closed" if error.errno == errno.EBADF else error.strerror
            raise OutputLost(error.errno, cause, "standard output") from None


def guard_streams(*, results: bool = True) -> None:
    """From now on, a message that cannot be written is dropped. So is output, unless it holds `results`.

    A descriptor that is closed is filled, or else the next file to be opened would receive what is printed.
    """
    for descriptor, stream in enumerate((sys.stdin, sys.stdout, sys.stderr)):
        if stream is None:
            _to_nowhere(descriptor, os.O_RDONLY)
    sys.stdout, sys.stderr = _guarded(sys.stdout, 1, needed=results), _guarded(sys.stderr, 2, needed=False)


def _guarded(stream: TextIO | None, descriptor: int, *, needed: bool) -> TextIO:
    """A character that the stream's encoding lacks is spelled out."""
    prompt = stream is None or bool(stream.line_buffering) or getattr(stream, "write_through", False)
    buffer = io.BufferedWriter(_Outlet(descriptor, needed=needed))
    encoding, errors = (stream.encoding, stream.errors) if stream else ("utf-8", "strict")
    if errors == "strict" or encoding != "utf-8":
        errors = "backslashreplace"
    return io.TextIOWrapper(buffer, encoding, errors, line_buffering=prompt)


def _to_nowhere(descriptor: int, mode: int = os.O_WRONLY) -> None:
    nowhere = os.open(os.devnull, mode)
    if nowhere == descriptor:
        os.set_inheritable(descriptor, True)
    else:
        os.dup2(nowhere, descriptor)
        os.close(nowhere)
