"""Sentences with a scheme's counts in them."""

import re
from collections.abc import Iterable, Sequence

from reducer.report.document import Column, Prose, Table, Value
from reducer.schemes import Affine, Part


def formula(count: Affine | str) -> str:
    return str(count).replace("*", "").replace("-", "\N{MINUS SIGN}")


def say(template: str, *values: object) -> Prose:
    """Mathematics stands between dollar signs. Each {} takes a value: a count as mathematics, all else as text."""
    runs, rest = [""], iter(values)
    for piece in re.split(r"(\$.*?\$|\{\})", template):
        value = next(rest) if piece == "{}" else Prose("", formula(piece[1:-1]), "") if "$" in piece else piece
        value = Prose("", formula(value), "") if isinstance(value, Affine) else value
        first, *others = value.runs if isinstance(value, Prose) else [str(value)]
        runs[-1:] = [runs[-1] + first, *others]
    return Prose(*runs)


def joined(items: Iterable[object], between: str = ", ") -> Prose:
    items = list(items)
    return say(between.join(["{}"] * len(items)), *items)


def often(count: Affine) -> Prose:
    return say("once") if count == Affine(1) else say("{} times", count)


def pieces(parts: Sequence[Part]) -> Prose:
    """Such as "IJO, then JZJJO a times, then OO"."""
    each = (say("{}" if times == Affine(1) else "{} {} times", "".join(items), times) for items, times in parts)
    return joined(each, ", then ")


def table(headings: Iterable[str], rows: Iterable[Iterable[Value | Affine]]) -> Table:
    cells = [[say("{}", cell) if isinstance(cell, Affine) else cell for cell in row] for row in rows]
    return Table("", [*map(Column, headings)], cells)
