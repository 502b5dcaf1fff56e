"""Reading a scheme from TOML. Each fault is one line with its place and cause."""

import difflib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, get_args

from reducer.errors import InputError, TooLarge
from reducer.schemes.affine import Affine, parse_affine
from reducer.schemes.scheme import Gadget, Part, Scheme, Section, length
from reducer.schemes.sizes import unnatural_at
from reducer.system.records import Source, read_text, source_name
from reducer.system.text import clip
from reducer.system.toml import MAX_CHARACTERS, parse_toml
from reducer.tetris.game import Loss, Objective
from reducer.tetris.rules import PIECES, RULES, Entry

FORMAT = "reducer-scheme/1"
BUILT_IN = ("dhl2002", "journal2004", "temprano2015")
MAX_TABLES = 100
"""Of [[gadget]], and of [[queue]]."""

MAX_WIDTH, MAX_WRITTEN = 200, 5_000
"""The columns of a gadget; and the rows of a gadget or the pieces of a queue, as written and before any repeat."""

_CHOICES = {"rules": tuple(RULES), "objective": get_args(Objective), "entry": get_args(Entry), "loss": get_args(Loss)}
_FLAGS = ("reconstruction", "distinct", "hold")
_COUNTS = ("headroom", "k", "limit")
_TOP = ("format", "name", "source", "target_multiple", "gadget", "queue", *_CHOICES, *_FLAGS, *_COUNTS)
_FIELDS = {"gadget": ("rows", "name", "copies"), "queue": ("pieces", "name", "copies", "each_number")}
_KINDS = {str: "text in quotes", bool: "true or false", int: "a whole number", list: "a list"}

TomlTable = dict[str, Any]


def read_scheme(source: Source) -> Scheme:
    """Raises InputError."""
    return parse_scheme(read_text(source, MAX_CHARACTERS), source_name(source))


@cache
def built_in(name: str) -> Scheme:
    """Raises InputError."""
    return parse_scheme(built_in_text(name), name)


def built_in_text(name: str) -> str:
    if name not in BUILT_IN:
        raise InputError(f"{_shown(name)} is not a built-in scheme; choose from {', '.join(BUILT_IN)}")
    return read_text(Path(__file__).with_name(f"{name}.toml"))


@lru_cache(maxsize=16)
def parse_scheme(text: str, name: str = "the scheme") -> Scheme:
    """The scheme in `text`, whose faults are reported under `name`. None of the text is run. Raises InputError."""
    with _place(name):
        return _scheme(parse_toml(text), name)


@contextmanager
def _place(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise error.at(place) from None


def _scheme(table: TomlTable, name: str) -> Scheme:
    if table.get("format") != FORMAT:
        said = f"its format is {_shown(table['format'])}" if "format" in table else "it names no format"
        raise InputError(f'{said}; a scheme begins with format = "{FORMAT}"')
    _check_fields(table, _TOP, needed=("rules", "headroom", "gadget", "queue"))
    multiple = _typed(table, "target_multiple", int, 1)
    if multiple < 1:
        raise InputError(f"target_multiple is {multiple}; it must be at least 1")
    fields: TomlTable = {field: _typed(table, field, bool, False) for field in _FLAGS}
    fields |= {field: _count(table[field], field, multiple) for field in _COUNTS if field in table}
    for field, choices in _CHOICES.items():
        if field in table:
            if table[field] not in choices:
                raise InputError(f"{field} is {_shown(table[field])}; choose from {', '.join(choices)}")
            fields[field] = table[field]
    gadgets: list[Gadget] = []
    for place, title, entry in _entries(table, "gadget"):
        with _place(place):
            gadgets.append(_gadget(entry, title, multiple))
            if (high := length(gadgets[-1].parts)) != (first := length(gadgets[0].parts)):
                raise InputError(f"unequal heights: it has {high} rows, but gadget 1 has {first}")
    queue = []
    for place, title, entry in _entries(table, "queue"):
        with _place(place):
            queue.append(_section(entry, title, multiple))
    source = _typed(table, "source", str, None)
    return Scheme(
        name=name, gadgets=tuple(gadgets), queue=tuple(queue), source=source, target_multiple=multiple, **fields
    )


def _entries(table: TomlTable, kind: str) -> Iterator[tuple[str, str, TomlTable]]:
    """The place, the name and the fields of each [[gadget]] or [[queue]]."""
    entries = table[kind]
    if not (isinstance(entries, list) and entries and all(isinstance(entry, dict) for entry in entries)):
        raise InputError(f"each {kind} must stand under a line [[{kind}]], with two brackets")
    if len(entries) > MAX_TABLES:
        raise TooLarge(f"there are {len(entries):,} of [[{kind}]]; the limit is {MAX_TABLES}")
    for number, entry in enumerate(entries, 1):
        with _place(place := f"{kind} {number}"):
            title = _typed(entry, "name", str, "")
        with _place(place := f"{place} ({clip(title, 40)})" if title else place):
            _check_fields(entry, _FIELDS[kind], needed=_FIELDS[kind][:1])
        yield place, title or ("block" if entry.get("each_number") else place), entry


def _check_fields(table: TomlTable, known: tuple[str, ...], needed: tuple[str, ...]) -> None:
    """Any other field is refused, since it may have been meant to change the game."""
    for field in table:
        if field in known:
            continue
        if field in _TOP:
            raise InputError(f"{field} belongs at the top of the file, before the first [[gadget]] or [[queue]]")
        if kinds := [f"[[{kind}]]" for kind, fields in _FIELDS.items() if field in fields]:
            raise InputError(f"{field} belongs under {' or '.join(kinds)}")
        if near := difflib.get_close_matches(field.lower(), known, 1, 0.7):
            raise InputError(f"unknown field {_shown(field)}; did you mean {near[0]}?")
        raise InputError(f"unknown field {_shown(field)}; choose from {', '.join(known)}, or put # before a note")
    for field in needed:
        if field not in table:
            raise InputError(f"{f'[[{field}]]' if field in _FIELDS else field} is missing")


def _shown(value: object) -> str:
    return clip(repr(value), 60)


def _typed(table: TomlTable, field: str, kind: type, default: Any) -> Any:
    if field in table and type(table[field]) is not kind:
        raise InputError(f"{field} is {_shown(table[field])}; it must be {_KINDS[kind]}")
    return table.get(field, default)


def _gadget(entry: TomlTable, name: str, multiple: int) -> Gadget:
    parts = _parts(entry, "rows", multiple)
    if not parts:
        raise InputError("it has no rows")
    first = parts[0].items[0]
    if len(first) > MAX_WIDTH:
        raise TooLarge(f"it is {len(first):,} columns wide; the limit is {MAX_WIDTH}")
    for row in (row for part in parts for row in part.items):
        if stray := row.strip("#."):
            raise InputError(f"the row {_shown(row)} holds {stray[0]!r}; write '#' if filled and '.' if empty")
        if len(row) != len(first):
            raise InputError(f"the row {_shown(row)} has {len(row)} cells, but its first row has {len(first)}")
    return Gadget(name, parts, _count(entry.get("copies", 1), "copies", multiple))


def _section(entry: TomlTable, name: str, multiple: int) -> Section:
    each = _typed(entry, "each_number", bool, False)
    if each and "copies" in entry:
        raise InputError("it has both copies and each_number; keep one")
    parts = _parts(entry, "pieces", multiple, each)
    for letter in (letter for part in parts for letter in part.items):
        if letter not in PIECES:
            raise InputError(f"{letter!r} is an unknown piece; use {' '.join(PIECES)}")
    return Section(name, parts, None if each else _count(entry.get("copies", 1), "copies", multiple))


def _parts(entry: TomlTable, field: str, multiple: int, each: bool = False) -> tuple[Part, ...]:
    parts = []
    listed = [entry[field]] if isinstance(entry[field], str) else _typed(entry, field, list, None)
    for number, part in enumerate(listed, 1):
        with _place(f"{field}, part {number}"):
            match part:
                case str(text):
                    times = Affine(1)
                case [str(text), count]:
                    times = _count(count, "the count", multiple, each)
                case _:
                    raise InputError(f"it is {_shown(part)}; a part is a string, or [string, count]")
        if items := tuple(text.split() if field == "rows" else "".join(text.split())):
            parts.append(Part(items, times))
    if (written := sum(len(part.items) for part in parts)) > MAX_WRITTEN:
        raise TooLarge(f"{written:,} {field} are written out; the limit is {MAX_WRITTEN:,}, so give repeats a count")
    return tuple(parts)


def _count(value: object, what: str, multiple: int, each: bool = False) -> Affine:
    try:
        if type(value) not in (int, float, str):
            raise InputError('must be a whole number, or text such as "3*T/2 + 5"')
        count = parse_affine(str(value))
        if count.a and not each:
            raise InputError("uses a, which only the pieces under each_number = true may")
        if size := unnatural_at(count, multiple):
            found, (s, target, number) = count(*size), size
            sizes = {"s": count.s and s, "T": (count.T or count.a) and target, "a": count.a and number}
            where = ", ".join(f"{name} = {value}" for name, value in sizes.items() if value)
            hint = "; set target_multiple" if (count.T * multiple).denominator != 1 and found > 0 else ""
            fault = "negative" if found < 0 else "fractional"
            raise InputError(f"is {fault}" + (f" at {where}, where it is {found}{hint}" if where else ""))
    except InputError as error:
        raise InputError(f"{what} {_shown(value)} {error}") from None
    return count
