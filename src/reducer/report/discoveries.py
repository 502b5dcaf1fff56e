"""The table of a search through all sets of pieces, as HTML, LaTeX and CSV."""

import io
from collections import Counter
from pathlib import Path

from reducer.discover import Aim, Discovery
from reducer.discover.locks import obstacle
from reducer.discover.standings import SetStanding, standings, surveyed
from reducer.discover.theorems import file_names
from reducer.report.document import Counts, Document, Link, Sections, Table, Text, Value, words
from reducer.report.html import html
from reducer.report.latex import latex
from reducer.report.spreadsheet import csv_writer
from reducer.system.outputs import write_text

NOT_EASY = "Not found does not mean easy: the search covers one kind of scheme, and only part of that kind."

_CREDIT = (
    "Published results are given as far as the papers' abstracts and our reconstructions show them. "
    "A paper is credited with the supersets and mirror images of its sets."
)
_BY_RULES = {
    "hard-drop": "The abstract of arXiv 2404.10712 claims two pieces for clearing too; we could rebuild it with three.",
    "srs": "The credits do not tell clearing from survival.",
}


def table_paths(aim: Aim, folder: Path) -> list[Path]:
    return [folder / f"{aim.name}.{suffix}" for suffix in ("html", "tex", "csv")]


def headline(discovery: Discovery) -> str:
    aim, smallest = discovery.aim, len(discovery.theorems)
    count = sum(bool(row.by) for row in standings(aim, discovery.theorems))
    return f"Under {aim.rules}, {aim.goal} is proved NP-hard for {count} of the 127 sets, by {smallest} smallest ones"


def write_table(discovery: Discovery, folder: Path) -> list[Path]:
    aim, paths = discovery.aim, table_paths(discovery.aim, folder)
    rows, document = standings(aim, discovery.theorems), _document(discovery)
    add = csv_writer(sheet := io.StringIO(), ["pieces", "status", "by", "scheme", "proof", "published"])
    for row in rows:
        add([row.pieces, row.status, row.by, *(file_names(aim, row.by) if row.by else ("", "")), _credit(aim, row)])
    for path, text in zip(paths, (html(document), latex(document), sheet.getvalue()), strict=True):
        write_text(path, [text])
    return paths


def _document(discovery: Discovery) -> Document:
    aim, theorems = discovery.aim, discovery.theorems
    rows = standings(aim, theorems)
    caveats = [Text(NOT_EASY, "caution")]
    if discovery.stopped:
        caveats.append(Text(f"The search was cut short ({discovery.stopped}). The same command resumes it.", "caution"))
    labels = {"proved": "proved", "follows": "follow from a subset", "not found": "not found"}
    found = Counter[str](row.status for row in rows)
    counts = Counts.of([(label, found[status], "plain") for status, label in labels.items()])
    blocks = Table(
        "The smallest proved sets",
        words("Pieces", "Block for a number a", "Closer", "Keys", "Scheme", "Proof"),
        [
            [row.pieces, its.design.block, its.design.closer, " ".join(its.lock.keys), *_links(aim, row)]
            for row in rows
            if (its := theorems.get(row.pieces))
        ],
    )
    sets = Table(
        "All sets of pieces",
        words("Pieces", "Here", "Scheme", "Proof", "Published"),
        [[row.pieces, _status(aim, row), *_links(aim, row), _credit(aim, row)] for row in rows],
    )
    meaning = Text("Proved means that the independent checker accepted a reduction from 3-Partition for every size.")
    credit = f"{_CREDIT} {_BY_RULES[aim.rules]}" if surveyed(aim) else "We have not surveyed the papers on these rules."
    sections: Sections = {"Summary": [counts, meaning], "Theorems": [blocks], "Sets": [Text(credit), sets]}
    return Document(f"reducer discover --all, with seed {aim.seed}", headline(discovery), "plain", caveats, sections)


def _status(aim: Aim, row: SetStanding) -> str:
    if row.status == "follows":
        return f"follows from {row.by}"
    return f"{row.status}; out of reach, since {why}" if (why := obstacle(aim, row.pieces)) else row.status


def _links(aim: Aim, row: SetStanding) -> list[Value]:
    return [*map(Link, (f"{row.by} scheme", "proof"), file_names(aim, row.by))] if row.by else ["", ""]


def _credit(aim: Aim, row: SetStanding) -> str:
    return "; ".join(row.published) or ("we found no published proof" if surveyed(aim) else "not surveyed")
