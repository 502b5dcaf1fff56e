"""One instance to a JSON record, or to a line of text such as `13: 4 4 4 4 4 6`."""

import contextlib
import functools
import re
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from reducer.errors import InputError, TooLarge
from reducer.partition.instance import BIN_PACKING, Instance
from reducer.partition.numbers import NUMERAL
from reducer.partition.read.headings import check_roles, misspelt, names_a_capacity, roles_of
from reducer.partition.read.lines import (
    GLANCE,
    MAX_VALUES,
    UnreadLines,
    expected_answer,
    number_words,
    placed,
    repeated,
    single_word,
    uncommented,
    warn,
    words,
)
from reducer.system.records import Record, parse_records

T = TypeVar("T")

_NAME_CELL = re.compile(r'\s*(?:"([^\W\d][^"]*)"|([^\W\d][^,;\t:=]*))\s*[,;\t]')
_TARGET_LABEL = re.compile(r"^\s*(t|target)\s*=", re.IGNORECASE)


def read_json(text: UnreadLines, convert: Callable[[Record], T]) -> Iterator[T | InputError]:
    values = 0  # at most so many have been read since the last record

    def lines() -> Iterator[str]:  # with the lines that were skipped put back as blanks, so that places are right
        nonlocal values
        last = 0
        for number, line in text.raw():
            values += max(1, sum(map(line.count, ",[{")))
            if values > MAX_VALUES:
                advice = "give a long list as JSON lines, with one instance on each"
                raise TooLarge(f"{text.place(number)}: more than the limit of {MAX_VALUES:,} values at once; {advice}")
            yield from [""] * (number - last - 1)
            yield line
            last = number

    for record in parse_records(text.name, lines()):
        values = 0
        if isinstance(record, InputError):
            yield record
            continue
        try:
            yield convert(record)
        except InputError as error:
            yield error.at(record.place)


def instance_from_record(source: Record) -> Instance:
    record, place = source.value, source.place
    if isinstance(record, list):
        record = {"numbers": record}
    if not isinstance(record, dict):
        raise InputError('an instance must be a JSON object with "numbers", or a list of numbers')
    given = ((key, isinstance(value, list | str)) for key, value in record.items() if value not in (None, ""))
    keys = _keys(tuple(given))
    fields = {role: record[key] for role, key in keys.items()}
    if "numbers" not in fields:
        hint = "; this looks like a game" if "pieces" in record else ""
        raise InputError(f'an instance needs "numbers", a list{hint}')
    for key in record:
        if (meant := misspelt(key)) and meant not in fields:
            warn(place, f'ignored {key[:40]!r}; did you mean "{meant}"?')
    origin = record["origin"] if isinstance(record.get("origin"), dict) else None
    if names_a_capacity([*keys.values()], [*keys]):
        origin = (origin or {}) | {"kind": BIN_PACKING}
    numbers = _with_copies(fields["numbers"], fields.get("times", fields.get("count")))
    name = str(fields["name"]).strip() if "name" in fields else place
    return Instance(numbers, fields.get("target"), name, expected_answer(fields.get("expected")), place, origin)


@functools.lru_cache(maxsize=64)
def _keys(given: tuple[tuple[str, bool], ...]) -> dict[str, str]:
    """The key of each role, among keys that are given with whether they hold a list. Most records share theirs.

    Only a list can be the numbers, or a count of their copies.
    """
    keys = [key for key, listed in given if listed or roles_of([key]) not in (["numbers"], ["count"])]
    roles = roles_of(keys)
    check_roles(keys, roles)
    if roles.count("numbers") > 1:
        raise InputError('an instance needs "numbers", one list')
    return dict(zip(roles, keys, strict=True))


def _with_copies(numbers: list[Any] | str, times: object) -> list[Any]:
    numbers = number_words(numbers) if isinstance(numbers, str) else numbers
    if times is None:
        return numbers
    times = number_words(times) if isinstance(times, str) else times
    if not isinstance(times, list) or len(times) != len(numbers):
        raise InputError(f"the multiplicities must be a list with one for each of the {len(numbers):,} numbers")
    copies: list[Any] = []
    for number, each in zip(numbers, times, strict=True):
        copies += repeated([number], each, len(copies))
    return copies


def is_title(line: str) -> bool:
    """Words above the data. A line that is mostly numbers, or has a target in front, is a row however faulty."""
    found = words(line[:GLANCE])
    numerals = sum(NUMERAL.fullmatch(word) is not None for word in found)
    if re.match(r"\W*[0-9.]+\s*:", line):
        return False
    return 2 * numerals <= len(found) or (numerals < 3 and not NUMERAL.fullmatch(found[0]))


def skip_title(text: UnreadLines) -> None:
    """A title with a digit in it could be a mangled row, so skipping it is reported."""
    number, line = next(iter(text))
    if re.search("[0-9]", line):
        warn(text.place(number), f"skipped as a title: {line.strip()[:60]!r}")


def read_plain(text: UnreadLines) -> Iterator[Instance | InputError]:
    for number, line in text:
        try:
            yield _from_line(line, text.place(number))
        except InputError as error:
            yield error.at(text.place(number))


def split_target(line: str) -> tuple[str | None, list[str]]:
    """The target before a colon, if there is one, and the numbers."""
    before, colon, after = uncommented(line).partition(":")
    if not colon:
        return None, number_words(before)
    return single_word(_TARGET_LABEL.sub("", before), "target"), number_words(after)


def _from_line(line: str, place: str) -> Instance:
    """A row of a spreadsheet with no header may start with a name, and then with the target if the sum confirms it."""
    name = _NAME_CELL.match(line)
    target, numbers = split_target(line[name.end() :] if name else line)
    title = (name[1] or name[2]).strip() if name else None
    if target is None and len(numbers) % 3 == 1:
        with contextlib.suppress(InputError):
            return placed(place, numbers[1:], numbers[0], title)
    return placed(place, numbers, target, title)
