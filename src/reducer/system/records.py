"""Text and JSON records from files or standard input, each with the place where it stands."""

import contextlib
import gzip
import io
import json
import lzma
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, BinaryIO, TextIO, cast

from reducer.errors import InputError, TooLarge

MAX_FILE_BYTES = 256 * 2**20

MAX_RECORD_BYTES, MAX_RECORDS_BYTES = 512 * 2**20, 8 * 2**30
"""For one JSON value, and for a whole file of games or plays, once unpacked. The largest game and the longest play fit.
"""

BLOCK = 2**20
_LEAST_LINE, _LEAST_BLANK = 16, 512
"""A shorter line, or one without a value, counts as so many characters: a flood of them must end soon too."""

_UNPACKERS: dict[bytes, Callable[[BinaryIO], object]] = {b"\x1f\x8b": gzip.open, b"\xfd7": lzma.open}
"""By the first two bytes of a file, which are not UTF-8."""

_NO_VALUE = re.compile(r"\s*+(#|\Z)")
_NOT_TEXT = "not UTF-8 text; save it as UTF-8"

Source = str | Path
"""A path, or "-" for standard input."""


@dataclass(frozen=True)
class Record:
    """One JSON value. Whole numbers, 5.0 too, are `int`; others are `Decimal`, so they stay exact."""

    place: str
    value: object


def source_name(source: Source) -> str:
    return "standard input" if str(source) == "-" else str(source)


@contextlib.contextmanager
def opened(source: Source, most: int | None = None) -> Iterator[BinaryIO]:
    """The bytes of a file or of standard input. A failure to open or read them raises InputError."""
    name, piped, most = source_name(source), str(source) == "-", most or MAX_FILE_BYTES
    if piped and (sys.stdin is None or sys.stdin.closed):
        raise InputError(f"{name}: it is closed")
    try:
        with open(sys.stdin.fileno() if piped else source, "rb", closefd=not piped) as file:
            if os.fstat(file.fileno()).st_size > most:
                raise _too_large(name, most)
            yield file
    except OSError as error:
        raise InputError(f"{name}: {(error.strerror or 'cannot be read').lower()}") from None


def _too_large(name: str, most: int) -> TooLarge:
    return TooLarge(f"{name}: larger than the limit of {most >> 20} MB")


class _Resumed(io.RawIOBase):
    """The `head` that was read from a file, and then the rest of the file, as it arrives."""

    def __init__(self, name: str, head: bytes, file: Any) -> None:
        self._name, self._head, self._file, self._size = name, io.BytesIO(head), file, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count: int = self._head.readinto(buffer) or self._file.readinto1(buffer)
        except (gzip.BadGzipFile, EOFError, zlib.error, lzma.LZMAError):
            raise InputError(f"{self._name}: the packed file is damaged or cut short") from None
        self._size += count
        if self._size > MAX_RECORDS_BYTES:
            raise _too_large(self._name, MAX_RECORDS_BYTES)
        return count


def peeked(name: str, file: BinaryIO, size: int) -> tuple[bytes, BinaryIO]:
    """The first bytes of a file, which may be a pipe, and the whole file."""
    head = file.read(size)
    return head, cast(BinaryIO, io.BufferedReader(_Resumed(name, head, file), BLOCK))


def read_bytes(source: Source) -> bytes:
    """Raises InputError."""
    data = bytearray()
    with opened(source) as file:
        while block := file.read(2**20):
            data += block
            if len(data) > MAX_FILE_BYTES:
                raise _too_large(source_name(source), MAX_FILE_BYTES)
    return bytes(data)


@contextlib.contextmanager
def _as_text(name: str, file: BinaryIO, unreadable: str) -> Iterator[TextIO]:
    """Here alone do bytes become text."""
    try:
        with io.TextIOWrapper(file, encoding="utf-8-sig") as text:
            yield text
    except UnicodeDecodeError:
        raise InputError(f"{name}: {unreadable}") from None


def text_lines(name: str, file: BinaryIO, unreadable: str = _NOT_TEXT, most: int = MAX_FILE_BYTES) -> Iterator[str]:
    """The lines of a UTF-8 text, one at a time and without their endings."""
    room = most
    with _as_text(name, file, unreadable) as text:
        while line := text.readline(room + 1):
            room -= len(line)
            if room < 0:
                raise TooLarge(f"{name}: longer than the limit of {most:,} characters")
            yield line.removesuffix("\n")


def read_lines(source: Source) -> Iterator[str]:
    """The `text_lines` of a file or of standard input. Raises InputError."""
    with opened(source) as file:
        yield from text_lines(source_name(source), file)


def read_text(source: Source, most: int = MAX_FILE_BYTES) -> str:
    """A whole text of at most so many characters, with "\\n" after each line. Raises InputError."""
    with opened(source) as file:
        return "".join(f"{line}\n" for line in text_lines(source_name(source), file, most=most))


def read_records(source: Source) -> Iterator[Record | InputError]:
    """Every record of a JSON or JSON lines file, packed or not. Faults are yielded, so that good records still run."""
    try:
        with opened(source, MAX_RECORDS_BYTES) as file:
            yield from records_in(source_name(source), file)
    except InputError as error:
        yield error


def records_in(
    name: str, file: BinaryIO, unreadable: str = _NOT_TEXT, abridge: Callable[[str, TextIO], str] | None = None
) -> Iterator[Record | InputError]:
    """The same for an open file, but a fault of the file as a whole is raised.

    `abridge` is given the first BLOCK of a longer line, may read on in it, and returns what shall stand for all that.
    """
    head, file = peeked(name, file, 2)
    if head in _UNPACKERS:
        file = cast(BinaryIO, io.BufferedReader(_Resumed(name, b"", _UNPACKERS[head](file)), BLOCK))

    def next_line() -> str:
        line = text.readline(BLOCK)
        parts = [abridge(line, text) if abridge and len(line) == BLOCK else line]
        while parts[-1][-1:] not in ("", "\n"):
            parts.append(text.readline(BLOCK))
            if sum(map(len, parts)) > MAX_RECORD_BYTES:
                raise _too_long(name)
        return "".join(parts)

    with _as_text(name, file, unreadable) as text:
        yield from parse_records(name, iter(next_line, ""))


def _too_long(name: str) -> TooLarge:
    return TooLarge(f"{name}: a record is longer than the limit of {MAX_RECORD_BYTES >> 20} MB")


def parse_records(name: str, lines: Iterable[str]) -> Iterator[Record | InputError]:
    """Records from one JSON value, a list of them, or one value per line. `#` starts a comment line.

    The text is JSON lines if its first line is a whole object, or if `name` ends in .jsonl and the first line does not
    open a value that is laid out over several. Then it is streamed.
    """
    numbers, texts, size, is_streamed = list[int](), list[str](), 0, None
    for number, line in enumerate(lines, 1):
        is_blank = _NO_VALUE.match(line)
        if (size := size + max(len(line), _LEAST_BLANK if is_blank else _LEAST_LINE)) > MAX_RECORD_BYTES:
            raise _too_long(name)
        if is_blank:
            continue
        if is_streamed is None:
            is_streamed = _is_json_lines(name, line.strip())
        numbers.append(number)
        texts.append(line.removesuffix("\n"))
        if is_streamed:
            line, size = "", 0
            yield from _values(name, f"{name}, line {number}", [numbers.pop()], texts.pop())
    if is_streamed is None:
        yield InputError(f"{name}: the file is empty")
    elif texts:
        yield from _values(name, name, numbers, "\n".join(texts))


def _is_json_lines(name: str, head: str) -> bool:
    laid_out = head in ("[", "{") or (head.startswith("[") and head.endswith(("{", "},")))
    named_so = name.lower().endswith((".jsonl", ".jsonl.gz", ".jsonl.xz"))
    return (named_so and not laid_out) or (head.startswith("{") and head.endswith("}"))


def _exact(text: str) -> int | Decimal:
    number = Decimal(text)
    if abs(number.adjusted()) >= sys.int_info.default_max_str_digits:
        raise ValueError(text)
    return int(number) if number == number.to_integral_value() else number


_DECODER = json.JSONDecoder(parse_float=_exact)


def _values(name: str, place: str, line_numbers: list[int], text: str) -> Iterator[Record | InputError]:
    try:
        value = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        line = line_numbers[error.lineno - 1]
        yield InputError(f"{name}, line {line}, column {error.colno}: broken JSON: {error.msg.removesuffix(' at')}")
    except RecursionError:
        yield InputError(f"{place}: the JSON is nested too deeply")
    except (ValueError, ArithmeticError):
        yield InputError(f"{place}: a number is longer than the limit of {sys.get_int_max_str_digits()} digits")
    else:
        del text  # it may be most of the memory in use
        if value == []:
            yield InputError(f"{place}: the list is empty")
        elif isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
            yield from (Record(f"{place}, record {index}", item) for index, item in enumerate(value, 1))
        else:
            yield Record(place, value)
