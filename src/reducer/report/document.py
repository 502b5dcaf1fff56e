"""A report as data, which HTML, Markdown and LaTeX each spell in their own way. All its strings are plain text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from reducer.draw.plots import Drawing
from reducer.draw.shapes import Linework
from reducer.system.text import counted, printable

Value = str | int | float | None
Tone = Literal["plain", "good", "bad", "open"]
"""Nothing to say, agreement, a mismatch, or something undecided."""

PRINTED_ROWS = 1_000
"""The most rows of a listing that Markdown and LaTeX hold."""


class Prose(str):
    """Text with mathematics in it, such as "6T + 22". Of its `runs`, every second one is a formula."""

    runs: Sequence[str]

    def __new__(cls, *runs: str) -> "Prose":
        made = super().__new__(cls, "".join(runs))
        made.runs = runs
        return made


@dataclass(frozen=True)
class Link:
    """To a file beside the document. Paper has none."""

    text: str
    file: str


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
class Items:
    """Lines of the user's own text, which may be many."""

    heading: str
    lines: Sequence[str]


@dataclass(frozen=True)
class Column:
    """The last three fields are for a listing.

    There a reader picks among the values of a `facet`, and sees a `detail` only for the row that is open. The filter
    looks in every column of words that the table shows, and in the details that are `searched`.
    """

    heading: str
    numeric: bool = False
    facet: bool = False
    searched: bool = False
    detail: bool = False


@dataclass(frozen=True)
class Table:
    """`name` is that of its LaTeX file and label; by default it comes from the caption. A `note` explains it."""

    caption: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Value]]
    name: str = ""
    note: str = ""


@dataclass(frozen=True)
class HeadlineCount:
    label: str
    count: int
    tone: Tone = "plain"


@dataclass(frozen=True)
class Counts:
    counts: Sequence[HeadlineCount]


@dataclass(frozen=True)
class Finding:
    """Something that went wrong or changed. `row` is its place in the listing."""

    name: str
    tag: str
    instance: str
    lines: Sequence[str]
    row: int


@dataclass(frozen=True)
class Findings:
    findings: Sequence[Finding]


@dataclass(frozen=True)
class Plot:
    """A picture, and the name of its files."""

    name: str
    caption: str
    drawing: Drawing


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


@dataclass(frozen=True)
class Listing:
    """A long table to sort and filter. Its first column is a name, and its second is drawn in the row's tone.

    `replays` holds packed viewer data by row and then by run, and row `first` starts open.
    """

    table: Table
    tones: Sequence[Tone]
    replays: Mapping[int, Mapping[str, str]] = field(default_factory=dict)
    first: int | None = None


Printed = Text | Code | Table | Plot | Diagrams
Block = Printed | Items | Counts | Findings | Listing


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Document:
    """`headline` is the conclusion in one line, and the first section backs it up.

    The `caveats` stand right under the headline, so that nobody reads the one without the others.
    """

    subject: str
    headline: str
    tone: Tone
    caveats: Sequence[Text]
    sections: Sequence[Section]

    @property
    def plots(self) -> list[Plot]:
        return [block for section in self.sections for block in section.blocks if isinstance(block, Plot)]


def spell(value: Value) -> str:
    """A value as a reader sees it. A float has three significant digits, and no exponent."""
    if isinstance(value, float):
        exponent = int(f"{value:.2e}".partition("e")[2] or 0)
        return f"{value:,.{min(6, max(0, 2 - exponent))}f}" if value else "0"
    return "" if value is None else f"{value:,}" if isinstance(value, int) else printable(value)


def on_paper(blocks: Sequence[Block]) -> list[Printed]:
    """The same content in the blocks that a page without scripts can hold."""
    found: list[Printed] = []
    for block in blocks:
        match block:
            case Items(heading, lines):
                found.append(Table("", [Column(heading)], [[line] for line in lines]))
            case Counts(counts):
                columns = [Column(count.label, numeric=True) for count in counts]
                found.append(Table("Counts of the verdicts", columns, [[count.count for count in counts]], "verdicts"))
            case Findings(findings):
                columns = [*map(Column, ("Name", "Kind", "Instance", "What happened"))]
                accounts = [(one.name, one.tag, one.instance, "; ".join(one.lines)) for one in findings]
                found.append(Table("", columns, accounts))
            case Listing(table):
                kept = [index for index, column in enumerate(table.columns) if not column.detail]
                rows = [[row[index] for index in kept] for row in table.rows[:PRINTED_ROWS]]
                found.append(replace(table, columns=[table.columns[index] for index in kept], rows=rows))
                if len(table.rows) > len(rows):
                    found.append(Text(f"The table stops after {counted(len(rows), 'row')}; report.csv has all."))
            case _:
                found.append(block)
    return found
