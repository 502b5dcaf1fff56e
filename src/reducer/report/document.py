"""A report as data, which HTML, Markdown and LaTeX each spell in their own way. All its strings are plain text."""

import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from reducer.draw.plots import Drawing
from reducer.draw.shapes import Linework
from reducer.system.text import counted, printable

Tone = Literal["plain", "good", "open", "bad"]
"""Nothing to say, agreement, something undecided, or a mismatch."""

FORMULA = uuid.uuid4().hex
"""Stands on both sides of a formula in a string. As with a boundary in MIME, no user's text can hold it."""

PRINTED_ROWS = 1_000
"""The most rows of a listing that Markdown and LaTeX hold."""


@dataclass(frozen=True)
class Link:
    """To a file beside the document. Paper has none."""

    text: str
    file: str


Value = str | int | float | Link | tuple[str, ...] | None
"""What a cell holds. A tuple is several lines."""


@dataclass(frozen=True)
class Text:
    """A paragraph. It may begin with a `lead`, such as "Lemma 2", and end in a `link`. LaTeX omits one `about_html`."""

    text: str
    style: Literal["plain", "caution", "small", "claim"] = "plain"
    lead: str = ""
    link: Link | None = None
    about_html: bool = False


@dataclass(frozen=True)
class Code:
    lines: Sequence[str]


@dataclass(frozen=True)
class Column:
    """`tone` is for a count, and the fields after it are for a listing.

    There a reader picks among the values of a `facet`, and sees a `detail` only for the row that is open. The filter
    looks in every column of words that the table shows, and in the details that are `searched`.
    """

    heading: str
    numeric: bool = False
    tone: Tone = "plain"
    facet: bool = False
    searched: bool = False
    detail: bool = False


def words(*headings: str) -> list[Column]:
    return [Column(heading) for heading in headings]


def figures(*headings: str) -> list[Column]:
    return [Column(heading, numeric=True) for heading in headings]


@dataclass(frozen=True)
class Table:
    """`name` is that of its LaTeX file and label; by default it comes from the caption. A `note` explains it.

    The kinds of table that follow look different on a page only.
    """

    caption: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Value]]
    name: str = ""
    note: str = ""

    def on_paper(self) -> "Table":
        return self


class Items(Table):
    """One column of the user's own text, which may be long."""


class Counts(Table):
    """One row of large figures."""

    @classmethod
    def of(cls, counts: Sequence[tuple[str, int, Tone]]) -> "Counts":
        columns = [Column(heading, numeric=True, tone=tone) for heading, _, tone in counts]
        return cls("Counts of the verdicts", columns, [[count for _, count, _ in counts]], "verdicts")


@dataclass(frozen=True, kw_only=True)
class Findings(Table):
    """A card for each row: a name, a kind, an instance and what happened. It `opens` that row of the listing."""

    opens: Sequence[int]


@dataclass(frozen=True, kw_only=True)
class Listing(Table):
    """A long table to sort and filter. Its first column is a name, and its second is drawn in the row's tone.

    `replays` holds, by row, the label of each run with its packed viewer data. Row `first` starts open.
    """

    tones: Sequence[Tone]
    replays: Mapping[int, Sequence[tuple[str, str]]] = field(default_factory=dict)
    first: int | None = None

    def on_paper(self) -> Table:
        kept = [index for index, column in enumerate(self.columns) if not column.detail]
        rows = [[row[index] for index in kept] for row in self.rows[:PRINTED_ROWS]]
        cut = f"The table stops after {counted(len(rows), 'row')}; report.csv has all." * (len(self.rows) > len(rows))
        return Table(self.caption, [self.columns[index] for index in kept], rows, self.name, cut)


@dataclass(frozen=True)
class Plot:
    """A picture, and the name of its files. It is drawn last, when the results no longer take up memory."""

    name: str
    caption: str
    draw: Callable[[Drawing], None]

    @cached_property
    def drawing(self) -> Drawing:
        self.draw(drawing := Drawing())
        return drawing


@dataclass(frozen=True)
class Diagram:
    """A small board, with some short lines under it."""

    shapes: Linework
    labels: Sequence[str]


@dataclass(frozen=True)
class Diagrams:
    """They flow like words. Those past the first `shown` are folded away on a page, and left out on paper."""

    caption: str
    diagrams: Sequence[Diagram]
    shown: int


Block = Text | Code | Table | Plot | Diagrams
Sections = Mapping[str, Iterable[Block]]
"""By title."""


class Document:
    """`headline` is the conclusion in one line, and the first section backs it up. Empty sections are dropped.

    The `caveats` stand right under the headline, so that nobody reads the one without the others.
    """

    def __init__(self, subject: str, headline: str, tone: Tone, caveats: Iterable[Text], sections: Sections) -> None:
        self.subject, self.headline, self.tone, self.caveats = subject, headline, tone, list(caveats)
        self.sections = {title: listed for title, blocks in sections.items() if (listed := list(blocks))}

    def blocks(self) -> Iterator[Block]:
        return (block for blocks in self.sections.values() for block in blocks)


def spell(value: Value) -> str:
    """A value as a reader sees it. A float has three significant digits, and no exponent."""
    match value:
        case str():
            return printable(value.replace(FORMULA, ""))
        case int():
            return f"{value:,}"
        case float():
            exponent = int(f"{value:.2e}".partition("e")[2] or 0)
            return f"{value:,.{min(6, max(0, 2 - exponent))}f}" if value else "0"
        case Link(text):
            return spell(text)
    return "; ".join(map(spell, value or ()))


def parts(value: Value) -> list[str]:
    """A value as it is spelled, in parts of which every second one is a formula."""
    return [*map(spell, value.split(FORMULA) if isinstance(value, str) else [value])]
