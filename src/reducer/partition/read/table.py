"""CSV with a header: one instance to a row, or one number to a row."""

import csv
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from reducer.errors import InputError, TooLarge
from reducer.partition.instance import Instance
from reducer.partition.numbers import NUMERAL, comma_error, exact
from reducer.partition.read.headings import ROLES, check_roles, is_known, is_series, names_a_capacity, roles_of
from reducer.partition.read.lines import (
    GLANCE,
    UnreadLines,
    at,
    expected_answer,
    has_content,
    placed,
    repeated,
    single_word,
    warn,
    words,
)
from reducer.partition.read.plain import split_target
from reducer.partition.write import FORMULA_MARKS
from reducer.system.records import MAX_FILE_BYTES

_MAX_ROWS = 500_000
_TOTAL = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)


@dataclass(frozen=True)
class TableHead:
    """`roles[i]` is one of ROLES, or "" for a column that is ignored. A space stands for any white space."""

    delimiter: str
    roles: tuple[str, ...]
    headings: tuple[str, ...] = field(compare=False)


@dataclass(frozen=True)
class _TableRow:
    place: str
    name: str
    target: str | None
    expected: str
    numbers: list[str]
    times: str | None
    ignored: list[str]
    bins: bool


def _cells(line: str) -> tuple[str, list[str]]:
    """The delimiter of a line of headings, and its cells up to the last that is not empty."""
    line = line.strip(" ").partition(" #")[0]
    line = re.sub(r'"[^"]*"', lambda quoted: re.sub("[\t;,|]", "/", quoted[0]), line)
    delimiter = max("\t;,|", key=line.count)
    if delimiter not in line:
        delimiter = " "
    cells = line.split(delimiter)
    while cells and not cells[-1].strip(' "'):
        cells.pop()
    return delimiter, [cell for cell in cells if cell or delimiter != " "]


def find_header(line: str) -> TableHead | None:
    """The header that this line is, if it names the numbers or the target, and has no numbers but 1, 2, 3, ..."""
    if not re.search("[A-Za-z]", line[:GLANCE]):
        return None
    delimiter, cells = _cells(line)
    roles = roles_of(cells)
    if delimiter == " " and not all(map(is_known, cells)):
        return None
    if any(re.fullmatch(r"\W*[0-9.]+\W+[0-9][\W0-9]*", c) for c in cells):
        return None
    numerals = [word for cell in cells if NUMERAL.fullmatch(word := cell.strip(' "'))]
    if numerals not in ([str(first + i) for i in range(len(numerals))] for first in (0, 1)):
        return None
    if "target" in roles and "numbers" not in roles:  # such as `target,a,b,c`
        after = roles.index("target")
        roles[after:] = [role or "numbers" for role in roles[after:]]
    return TableHead(delimiter, tuple(roles), tuple(cells)) if "numbers" in roles else None


def check_title(text: UnreadLines) -> None:
    """Refuse a first line that heads columns of different things. Skipped, it would leave each row an instance."""
    (number, line), *below = text.peek(4)
    delimiter, cells = _cells(line[:GLANCE])
    rows = [_cells(row[:GLANCE])[1] for _, row in below]
    if len(cells) < 3 or len(rows[0]) != len(cells) or not NUMERAL.fullmatch(rows[0][-1].strip(' "')):
        return
    roles, firsts = roles_of(cells), ["".join(row[:1]).strip(' "') for row in rows]
    numbered = len(rows) > 1 and firsts in (list("012"[: len(rows)]), list("123"[: len(rows)]))
    if delimiter == " " and not numbered and "times" not in roles:
        return  # words that happen to be as many as the numbers
    if not is_series(cells if numbered else cells[not NUMERAL.fullmatch(firsts[0]) :]):
        raise InputError(
            f"{text.place(number)}: the headings do not say which column holds the numbers; "
            "head it size, and a column of copies quantity, or remove this line if each row is an instance"
        )


def read_table(text: UnreadLines, header: TableHead) -> Iterator[Instance | InputError]:
    number, _ = next(iter(text))
    with at(text.place(number)):
        check_roles(header.headings, header.roles)
    rows = _rows(text, header)
    for first in rows:
        if isinstance(first, InputError):
            yield first
        elif not first.numbers and first.times is None:
            yield _instance([first])
        elif len(first.numbers) == 1 or (len(first.numbers) < 3 and first.times is not None):
            ignored = (heading for heading, role in zip(header.headings, header.roles, strict=True) if not role)
            for heading, cell in zip(ignored, first.ignored, strict=False):
                if first.times is None and NUMERAL.fullmatch(cell) and heading.strip() and not is_known(heading):
                    advice = "head it quantity if it counts copies"
                    warn(text.place(number), f"the column {heading.strip()[:40]!r} is ignored; {advice}")
            yield from _gathered(itertools.chain([first], rows))
        else:
            yield _instance([first])
            yield from (row if isinstance(row, InputError) else _instance([row]) for row in _without_a_total(rows))


def _without_a_total(rows: Iterator[_TableRow | InputError]) -> Iterator[_TableRow | InputError]:
    """A spreadsheet's last row often sums the others, and then it looks like an instance."""
    held: list[_TableRow] = []
    for row in rows:
        yield from held
        held = [row] if isinstance(row, _TableRow) and _TOTAL.fullmatch(row.name) else []
        if not held:
            yield row
    for total in held:
        warn(total.place, "skipped as a total")


def _rows(text: UnreadLines, header: TableHead) -> Iterator[_TableRow | InputError]:
    csv.field_size_limit(MAX_FILE_BYTES)
    lines = text.raw()
    for number, line in lines:
        if not has_content(line):
            if re.match(rf'[\s,;"]*#\S.*{re.escape(header.delimiter)}.*[0-9]', line):
                warn(text.place(number), "skipped as a comment")
            continue
        rest = (f"{line}\n" for _, line in lines)  # read only while a quoted cell is open
        line = line.replace("\t", " ").strip() if header.delimiter == " " else line
        reader = csv.reader(itertools.chain([f"{line}\n"], rest), delimiter=header.delimiter, skipinitialspace=True)
        try:
            cells = next(reader)
            if cells and cells[-1].endswith("\n"):
                raise InputError("a quote is opened and never closed, so the rest of the file cannot be read")
            if find_header(line) != header:
                yield _row(text.place(number), cells, header)
        except (InputError, csv.Error) as error:
            yield InputError(f"{text.place(number)}: {error}")


def _row(place: str, cells: list[str], header: TableHead) -> _TableRow:
    """Cells beyond the header's count belong to the last column of numbers: a list that was typed without quotes."""
    roles = list(header.roles)
    while cells and (not cells[-1].strip() or cells[-1].startswith("# ")):
        cells.pop()
    last = len(roles) - 1 - roles[::-1].index("numbers")
    roles[last:last] = ["numbers"] * (len(cells) - len(roles))
    found: dict[str, list[str]] = {role: [] for role in ("", *ROLES)}
    for role, cell in zip(roles, cells, strict=False):
        found[role].append(cell.strip())
    name, target, expected, times = ("".join(found[role][-1:]) for role in ("name", "target", "expected", "times"))
    inner, numbers = split_target("\t".join(found["numbers"]))
    if len(numbers) == 2 and ("," in found["numbers"][0] or (header.delimiter == "," and len(found["numbers"]) == 2)):
        raise comma_error(",".join(numbers))
    if len(numbers) == 1:
        times = times or "".join(found["count"][-1:])
    if name.startswith("'") and name[1:].startswith(FORMULA_MARKS):
        name = name[1:]
    total, copies = single_word(target.removesuffix(":"), "target") or inner, single_word(times, "multiplicity")
    bins = names_a_capacity(header.headings, header.roles)
    return _TableRow(place, name, total, " ".join(words(expected)), numbers, copies, found[""], bins)


def _gathered(rows: Iterator[_TableRow | InputError]) -> Iterator[Instance | InputError]:
    """One number to a row. Rows with one name form an instance, and a row without a name goes with the one above.

    If no two rows share a name, the names are those of the items, and the table is one instance.
    """
    instances: dict[str, list[_TableRow]] = {}
    name = ""
    for count, row in enumerate(rows):
        if isinstance(row, _TableRow) and count == _MAX_ROWS:
            raise TooLarge(f"{row.place}: a table with one number to a row has a limit of {_MAX_ROWS:,} rows")
        if isinstance(row, InputError):
            raise InputError(f"{row}; reading stops here, as the row may belong to any instance")
        name = row.name or name
        instances.setdefault(name, []).append(row)
    if len(instances) > 1 and len(instances[name]) == 1 and _TOTAL.fullmatch(name):
        warn(instances.pop(name)[0].place, "skipped as a total")
    if len(instances) > 1 and all(len(each) == 1 and len(each[0].numbers) < 3 for each in instances.values()):
        items = [replace(row, name="") for (row,) in instances.values()]
        if len({row.target for row in items} - {None}) < 2:
            return iter([_instance(items)])
    return map(_instance, instances.values())


def _instance(rows: list[_TableRow]) -> Instance | InputError:
    numbers: list[str] = []
    target = expected = None
    for row in rows:
        try:
            if len(rows) > 1 and len(row.numbers) != 1:
                raise InputError(f"this table has one number to a row, but this row has {len(row.numbers)}")
            numbers += repeated(row.numbers, row.times or "1", len(numbers))
            if row.target is not None and exact(row.target) != exact(target or row.target):
                raise InputError(f"the target is {row.target}, but {target} in an earlier row of this instance")
            target, expected = target or row.target, expected or expected_answer(row.expected)
        except InputError as error:
            return error.at(row.place)
    try:
        return placed(rows[0].place, numbers, target, rows[0].name, expected, bins=rows[0].bins)
    except InputError as error:
        return error.at(rows[0].place)
