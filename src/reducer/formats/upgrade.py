"""The lines of a refutation in today's format, whichever it was written in.

Format 1 has a header that may claim wells, then dead windows, then a line for each piece that lists every state: as
multisets of wells, or as whole boards. The checker makes the states itself, so only their numbers are passed on.
"""

from collections.abc import Iterator
from itertools import chain
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Raw, Struct

from reducer.errors import InputError
from reducer.formats.refutation import FORMAT, Count, DeadWindow, RefutationLine, Split, WindowText
from reducer.system.budget import Budget

FIRST = "reducer-refutation/1"

_CLASSIC = {"entry": "centre", "loss": "after-clear", "hold": False}
"""Format 1 is older than the variants."""


class _FirstWell(Struct):
    x: int
    y: int
    picture: WindowText


class _FirstClaim(Struct):
    prefix: Count
    wells: list[_FirstWell]
    margins: Annotated[list[Annotated[int, Meta(ge=1, le=64)]], Meta(max_length=8)]
    lookahead: Count


class _FirstHeader(Struct):
    game: dict[str, Any]
    structure: _FirstClaim | None = None


class _FirstLine(Struct):
    type: Literal["window", "multisets", "boards"]
    alive: list[Raw] = []


def upgraded(lines: Iterator[RefutationLine], budget: Budget) -> Iterator[RefutationLine]:
    """A line that is made here has the number of the one that it comes from. Raises InputError."""
    if (header := next(lines, None)) is None:
        raise InputError("the refutation is empty")
    version = header.field("format", str)
    if version == FIRST:
        return (RefutationLine(at, msgspec.json.encode(line)) for at, line in _translated(header, lines, budget))
    if version != FORMAT:
        raise InputError(f"line {header.number}: the format is {version[:40]!r}, but a refutation is {FORMAT!r}")
    return chain([header], lines)


def _translated(first: RefutationLine, lines: Iterator[RefutationLine], budget: Budget) -> Iterator[tuple[int, object]]:
    header, last = first.read(_FirstHeader), first.number
    yield last, {"game": header.game | _CLASSIC}
    claim, windows, alive = header.structure, [], {"multisets": list[int](), "boards": list[int]()}
    for line in lines:
        budget.check()
        found, last = line.read(_FirstLine), line.number
        if found.type != "window":
            alive[found.type].append(len(found.alive))
        elif claim:
            windows += [(last, window) for window in _uncut(line.read(DeadWindow), claim.margins)]
    if claim:
        wells_fill = bool(alive["multisets"] and alive["multisets"][-1])
        wells = [{"x": w.x, "y": w.y, "top": w.picture, "unit": "", "repeats": 0, "floor": ""} for w in claim.wells]
        yield first.number, {"argument": "ending" if wells_fill else "walk"}
        yield first.number, {"by": "count", "prefix": claim.prefix, "wells": wells}
        if not wells_fill:
            radius = max((well.picture.count(" ") for well in claim.wells), default=0)  # it looked ahead in whole wells
            sight = {"margins": claim.margins, "lookahead": claim.lookahead, "longer": [], "radius": radius}
            yield first.number, sight | {"windows": len(windows)}
            yield from windows
            yield last, {"exact": not alive["multisets"]}
            return
    yield last, {"argument": "boards"}
    yield last, {"alive": [1, *alive["boards"]]}


def _uncut(window: DeadWindow, margins: list[int]) -> Iterator[DeadWindow]:
    """A window stopped at the row of wall that ends its well's picture. Today more wall fills it up to its margin."""
    rows = window.picture.split()
    wall = "#" * len(rows[0])
    under = next((y for y, row in enumerate(reversed(rows)) if "*" in row), 0)
    for margin in margins:
        below, above = margin - under, margin + 4 + under - len(rows)
        if all(added == 0 or (added > 0 and end == wall) for added, end in ((below, rows[-1]), (above, rows[0]))):
            picture = f"{wall} " * above + window.picture + f"{wall} " * below
            yield DeadWindow(window.letter, picture, window.leaks, window.split and _raised(window.split, below))


def _raised(split: Split, rows: int) -> Split:
    cases = [(tuple([(x, y + rows) for x, y in cells]), _raised(later, rows)) for cells, later in split.cases]
    return Split((split.cell[0], split.cell[1] + rows), tuple(cases))
