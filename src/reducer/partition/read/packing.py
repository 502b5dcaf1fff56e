"""Bin-packing files whose bins must be filled exactly by triples: OR-Library, and BPPLIB in both its forms."""

import itertools
import re
from collections.abc import Iterator

from reducer.errors import InputError
from reducer.partition.instance import MAX_GROUPS, Instance, check_limit
from reducer.partition.numbers import NUMERAL, comma_error, exact
from reducer.partition.read.lines import (
    GLANCE,
    NumberedLine,
    UnreadLines,
    at,
    number_words,
    placed,
    repeated,
    single_word,
    whole,
    words,
)

_PAIR_WITH_COMMA = re.compile(r'\W*([0-9]+,[0-9]+)[\s,;"]*')


def packing_format(text: UnreadLines) -> str | None:
    """The family that the first lines fit. All start with a lone count, which is never an instance on a line."""
    first = text.peek(1)[0][1][:GLANCE]
    if len(words(first)) != 1 or ":" in first:
        return None
    lines = [line[:GLANCE] for _, line in text.peek(3)]
    if len(lines) < 3 or ":" in lines[2]:
        return None
    second = words(lines[1])
    lone_number = all(NUMERAL.fullmatch(word) for word in second) and (
        len(second) == 1 or _PAIR_WITH_COMMA.fullmatch(lines[1])
    )
    if not lone_number:
        return "orlib" if sum(NUMERAL.fullmatch(word) is not None for word in second) < 3 else None
    named_by_number = len(words(lines[2])) == 3 and any(len(words(line)) == 1 for _, line in text.peek(4)[3:])
    return "orlib" if named_by_number else "bpplib"


def read_packing(text: UnreadLines, format: str, *, asked: bool) -> Iterator[Instance | InputError]:
    """Unless the format was `asked` for, "bpplib" stands for either of its forms, or a bare column of numbers."""
    if format == "orlib":
        return _orlib(text)
    lines = list(itertools.islice(text, 3 * MAX_GROUPS + 3))
    with at(text.name):
        check_limit(len(lines) - 2)
        if len(lines) < 3:
            raise InputError("a BPPLIB file has a count, a capacity and then the sizes, each on a line")
    return iter([_bpplib(text, lines, merged=format == "cutting-stock") if asked else _either(text, lines)])


def _either(text: UnreadLines, lines: list[NumberedLine]) -> Instance:
    """`36,6` is a size and its multiplicity if only that makes an instance. Otherwise it may be a decimal comma."""
    commas = [(number, pair[1]) for number, line in lines[1:] if (pair := _PAIR_WITH_COMMA.fullmatch(line))]
    if not commas:
        counts = [len(words(line)) for _, line in lines[2:]]
        merged = 2 * counts.count(2) > len(counts) and words(lines[0][1]) != [str(sum(counts))]
        return _column(text, lines) or _bpplib(text, lines, merged=merged)
    place, pointed = text.place(commas[0][0]), [(number, line.replace(",", ".", 1)) for number, line in lines]
    try:
        instance = _bpplib(text, lines, merged=True)
    except InputError:
        raise InputError(f"{place}: {comma_error(commas[0][1])} (or give --format cutting-stock)") from None
    try:
        _bpplib(text, pointed, merged=False)
    except InputError:
        return instance
    advice = "give --format cutting-stock, or write decimals with a point"
    raise InputError(f"{place}: the file fits two formats, cutting-stock and BPPLIB with decimal commas; {advice}")


def _column(text: UnreadLines, lines: list[NumberedLine]) -> Instance | None:
    """A bare column of numbers, if they make an instance. Outside the bounds, its second must be no capacity."""
    try:
        instance = placed(text.name, [single_word(line, "size") or "" for _, line in lines], None, None)
    except InputError:
        return None
    count, capacity, *sizes = instance.numbers
    like_bpplib = count == len(sizes), capacity >= max(sizes)
    if not 2 * max(instance.numbers) < instance.target <= 4 * min(instance.numbers):
        return None if any(like_bpplib) else instance
    if all(like_bpplib):
        advice = "give --format bpplib, or head the column with the word numbers"
        raise InputError(f"{text.name}: the file fits two formats, BPPLIB and a column of numbers; {advice}")
    return instance


def _bpplib(text: UnreadLines, lines: list[NumberedLine], *, merged: bool) -> Instance:
    with at(text.place(lines[0][0])):
        count = whole(single_word(lines[0][1], "count") or "", "count")
    capacity, sizes = _number(text, lines[1], "capacity"), list[str]()
    for number, line in lines[2:]:
        with at(text.place(number)):
            found = number_words(line)
            if merged and len(found) != 2:
                raise InputError("each line of a cutting-stock file has a size and its multiplicity")
            if not merged and (pair := _PAIR_WITH_COMMA.fullmatch(line)):
                raise comma_error(pair[1])
            sizes += repeated(found[:1], found[1], len(sizes)) if merged else repeated(found, "1", len(sizes))
    given = len(lines) - 2 if merged else len(sizes)
    if given != count:
        raise InputError(f"{text.place(lines[0][0])}: read as BPPLIB, the count is {count}, but {given} sizes follow")
    return _packed(text.name, sizes, capacity, None)


def _packed(place: str, sizes: list[str], capacity: str, name: str | None) -> Instance:
    try:
        return placed(place, sizes, capacity, name, bins=True)
    except InputError as error:
        raise InputError(f"{place}: this bin-packing instance is not 3-Partition: {error}") from None


def _orlib(text: UnreadLines) -> Iterator[Instance | InputError]:
    """The count of instances; then for each a name, a line of capacity, item count and best bin count, and sizes."""
    lines = iter(text)
    first, line = next(lines)
    with at(text.place(first)):
        promised = whole(single_word(line, "count of instances") or "", "count of instances")
    found = 0
    for number, line in lines:
        found += 1
        name, place = line.partition(" #")[0].strip(' \t,;"'), text.place(number)
        try:
            capacity, body = _orlib_body(text, lines, place)
        except InputError as error:
            raise InputError(f"{error}; reading stops here") from None
        try:
            yield _packed(place, [_number(text, line, "size") for line in body], capacity, name)
        except InputError as error:
            yield error
    if found != promised:
        cause = f"read as OR-Library, the count is {promised}, but {found} instances follow"
        yield InputError(f"{text.place(first)}: {cause}")


def _orlib_body(text: UnreadLines, lines: Iterator[NumberedLine], start: str) -> tuple[str, list[NumberedLine]]:
    """The best bin count is only the best known, so it is not taken as an expected answer."""
    number, line = next(lines, (0, ""))
    with at(text.place(number) if number else start):
        fields = number_words(line)
        if len(fields) != 3:
            raise InputError("in an OR-Library file, a name is followed by the capacity, item count and best bin count")
        exact(fields[0])
        count = whole(fields[1], "item count")
        check_limit(count)
    body = list(itertools.islice(lines, count))
    given = next((index for index, (_, line) in enumerate(body) if re.match(r"\W*[^\W\d]", line)), len(body))
    if given < count:
        raise InputError(f"{start}: the item count is {count}, but the sizes end after {given}")
    return fields[0], body


def _number(text: UnreadLines, line: NumberedLine, what: str) -> str:
    with at(text.place(line[0])):
        word = single_word(line[1], what) or ""
        exact(word)
    return word
