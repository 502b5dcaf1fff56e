"""Text and JSON records from files or standard input, each with the place where it stands."""

import contextlib
import io
import itertools
import json
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import BinaryIO

from reducer.errors import InputError, TooLarge

MAX_FILE_BYTES = 256 * 2**20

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
def opened(source: Source) -> Iterator[BinaryIO]:
    """The bytes of a file or of standard input. A failure to open or read them raises InputError."""
    name, piped = source_name(source), str(source) == "-"
    if piped and (sys.stdin is None or sys.stdin.closed):
        raise InputError(f"{name}: it is closed")
    try:
        with open(sys.stdin.fileno() if piped else source, "rb", closefd=not piped) as file:
            if os.fstat(file.fileno()).st_size > MAX_FILE_BYTES:
                raise _too_large(name)
            yield file
    except OSError as error:
        raise InputError(f"{name}: {(error.strerror or 'cannot be read').lower()}") from None


def _too_large(name: str) -> TooLarge:
    return TooLarge(f"{name}: larger than the limit of {MAX_FILE_BYTES >> 20} MB")


def read_bytes(source: Source) -> bytes:
    """Raises InputError."""
    data = bytearray()
    with opened(source) as file:
        while block := file.read(2**20):
            data += block
            if len(data) > MAX_FILE_BYTES:
                raise _too_large(source_name(source))
    return bytes(data)


def text_lines(
    name: str, file: BinaryIO, unreadable: str = "not UTF-8 text; save it as UTF-8", most: int = MAX_FILE_BYTES
) -> Iterator[str]:
    """The lines of a UTF-8 text, one at a time and without their endings. Here alone do bytes become text."""
    room = most
    try:
        with io.TextIOWrapper(file, encoding="utf-8-sig") as text:
            while line := text.readline(room + 1):
                room -= len(line)
                if room < 0:
                    raise TooLarge(f"{name}: longer than the limit of {most:,} characters")
                yield line.removesuffix("\n")
    except UnicodeDecodeError:
        raise InputError(f"{name}: {unreadable}") from None


def read_lines(source: Source) -> Iterator[str]:
    """The `text_lines` of a file or of standard input. Raises InputError."""
    with opened(source) as file:
        yield from text_lines(source_name(source), file)


def read_text(source: Source, most: int = MAX_FILE_BYTES) -> str:
    """A whole text of at most so many characters, with "\\n" after each line. Raises InputError."""
    with opened(source) as file:
        return "".join(f"{line}\n" for line in text_lines(source_name(source), file, most=most))


def read_records(source: Source) -> Iterator[Record | InputError]:
    """Every record of a JSON or JSON lines file. Faults are yielded, so that good records still run."""
    try:
        yield from parse_records(source_name(source), read_lines(source))
    except InputError as error:
        yield error


def parse_records(name: str, lines: Iterable[str]) -> Iterator[Record | InputError]:
    """Records from one JSON value, a list of them, or one value per line. `#` starts a comment line.

    The text is JSON lines if its first line is a whole object, or if `name` ends in .jsonl and the first line does not
    open a value that is laid out over several. Then it is streamed.
    """
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip()[:1] not in ("", "#"))
    first = next(numbered, None)
    if first is None:
        yield InputError(f"{name}: the file is empty")
        return
    rest = itertools.chain([first], numbered)
    head = first[1].strip()
    laid_out = head in ("[", "{") or (head.startswith("[") and head.endswith(("{", "},")))
    if (name.lower().endswith(".jsonl") and not laid_out) or (head.startswith("{") and head.endswith("}")):
        for number, line in rest:
            yield from _values(name, f"{name}, line {number}", [number], line)
    else:
        numbers, texts = zip(*rest, strict=True)
        yield from _values(name, name, list(numbers), "\n".join(texts))


def _exact(text: str) -> int | Decimal:
    number = Decimal(text)
    if abs(number.adjusted()) >= sys.int_info.default_max_str_digits:
        raise ValueError(text)
    return int(number) if number == number.to_integral_value() else number


def _values(name: str, place: str, line_numbers: list[int], text: str) -> Iterator[Record | InputError]:
    try:
        value = json.loads(text, parse_float=_exact)
    except json.JSONDecodeError as error:
        line = line_numbers[error.lineno - 1]
        yield InputError(f"{name}, line {line}, column {error.colno}: broken JSON: {error.msg.removesuffix(' at')}")
    except RecursionError:
        yield InputError(f"{place}: the JSON is nested too deeply")
    except (ValueError, ArithmeticError):
        yield InputError(f"{place}: a number is longer than the limit of {sys.get_int_max_str_digits()} digits")
    else:
        if value == []:
            yield InputError(f"{place}: the list is empty")
        elif isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
            yield from (Record(f"{place}, record {index}", item) for index, item in enumerate(value, 1))
        else:
            yield Record(place, value)
