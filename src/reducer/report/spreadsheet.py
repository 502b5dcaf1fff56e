"""Rows of CSV in which text stays text when a spreadsheet opens them."""

import csv
import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from typing import TextIO

from reducer.system.text import printable

Field = str | int | float | Decimal | tuple[int | Decimal, ...] | None

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}+"
_CONVERTED = re.compile(
    rf"\s*(?:[-=+@'\uff1d\uff0b\uff0d\uff20].*|true|false|(?=.*\d)(?:[-+\d\s.,:/%$()e]|{_MONTH})++)", re.IGNORECASE
)
"""What a spreadsheet would run as a formula, or turn into a number, a date or a truth value."""


def csv_writer(file: TextIO, headings: Sequence[str]) -> Callable[[Iterable[Field]], None]:
    """Start a table in `file`, and return the function that adds a row.

    Excel needs the byte-order mark to read UTF-8. A reader that does not expect it finds it in the first heading,
    so the first column only counts the rows.
    """
    file.write("\ufeff" + ",".join(["row", *headings]) + "\r\n")
    writer, count = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC), itertools.count(1)
    return lambda row: writer.writerow([next(count), *map(_cell, row)])


def _cell(field: Field) -> Field:
    if isinstance(field, str):
        text = printable(field)
        return f"'{text}" if _CONVERTED.fullmatch(text) else text
    if isinstance(field, tuple):
        return f"[{', '.join(map(str, field))}]"
    return int(field) if isinstance(field, bool) else field
