"""A table of values for a slide or a handout: as Markdown, and as LaTeX that needs no package."""

from collections.abc import Iterator
from typing import NamedTuple

from reducer.errors import InputError
from reducer.grundy.sequence import HeapValues
from reducer.grundy.tables import Table

MAX_CELLS = 10_000
_COLUMNS, _ROWS = 16, 32
"""Of one block, which then fits a page."""


class _Block(NamedTuple):
    """The first row and the first column are headings. The corner is `down` and `across`, or `across` alone."""

    down: str
    across: str
    rows: list[list[str]]


def markdown_lines(values: Table | HeapValues) -> Iterator[str]:
    for index, (down, across, (head, *body)) in enumerate(_blocks(values)):
        corner = f"{down} \\\\ {across}" if down else across
        yield from [""] * (index > 0)
        for row in ([corner, *head], ["--:"] * (len(head) + 1), *([f"**{row[0]}**", *row[1:]] for row in body)):
            yield f"| {' | '.join(row)} |"


def latex_lines(values: Table | HeapValues) -> Iterator[str]:
    for index, (down, across, (head, *body)) in enumerate(_blocks(values)):
        corner = rf"{down} $\backslash$ {across}" if down else across
        yield from [r"\par\medskip"] * (index > 0)
        yield rf"\noindent{{\small\setlength{{\tabcolsep}}{{2.5pt}}\begin{{tabular}}{{r|{'r' * len(head)}}}"
        yield " & ".join([corner, *head]) + r" \\ \hline"
        yield from (" & ".join(row) + r" \\" for row in body)
        yield r"\end{tabular}}"


def _blocks(values: Table | HeapValues) -> Iterator[_Block]:
    """Raises InputError for more cells than anyone would print."""
    cells = len(values.values) if isinstance(values, HeapValues) else values.body.size
    if cells > MAX_CELLS:
        raise InputError(f"{cells:,} values are past the limit of {MAX_CELLS:,} for .tex and .md; write a .csv file")
    (corner, *head), *body = (line.split(",") for line in values.csv_lines())
    down, _, across = corner.rpartition("\\")
    if not down:  # one position to a line, which reads better across the page
        head, body = [row[0] for row in body], [[head[0], *(row[1] for row in body)]]
    for left in range(0, len(head), _COLUMNS):
        for top in range(0, len(body), _ROWS):
            rows = ([row[0], *row[1 + left : 1 + left + _COLUMNS]] for row in body[top : top + _ROWS])
            yield _Block(down, across, [head[left : left + _COLUMNS], *rows])
