"""Runs set against each other: changed answers first, then times. The first run, A, is the baseline."""

import statistics
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from reducer.report import plots
from reducer.report.document import (
    Block,
    Code,
    Column,
    Count,
    Counts,
    Document,
    Finding,
    Findings,
    Listing,
    Section,
    Table,
    Text,
    Tone,
    Value,
)
from reducer.report.matching import Brief, Change, Compared, Row
from reducer.report.survey import MAX_LISTED
from reducer.report.wording import (
    ANSWERS,
    EVIDENCE,
    MAX_FINDINGS,
    NAME_LENGTH,
    reduction_cautions,
    reduction_title,
    spell_instance,
    spell_option,
)
from reducer.text import clip, counted

_TONES: dict[Change, Tone] = {
    "answer": "bad",
    "verdict": "bad",
    "undecided": "open",
    "none": "good",
    "not shared": "plain",
}
_TAGS: dict[Change, str] = {"answer": "answer changed", "verdict": "verdict changed", "undecided": "undecided in a run"}


def comparison_document(runs: Sequence[Compared], rows: Sequence[Row]) -> Document:
    changes = Counter(row.change for row in rows)
    sections = [
        Section("Conclusion", [*_conclusion(runs, changes)]),
        Section("Changes", [*_changes(rows)]),
        Section("Times", [*_times(runs, rows)]),
        Section("Instances", [*_listing(runs, rows)]),
        Section("Reproduce", [*_reproduce(runs)]),
    ]
    subject = "Comparison of " + " and ".join(clip(str(run.folder), NAME_LENGTH) for run in runs)
    return Document(subject, *_headline(changes), [section for section in sections if section.blocks])


def _headline(changes: Counter[Change]) -> tuple[str, Tone]:
    shared = changes.total() - changes["not shared"]
    among = counted(shared, "shared instance")
    if not shared:
        return "The runs have no instance in common", "open"
    if changes["answer"]:
        return f"{counted(changes['answer'], 'answer')} changed in {among}", "bad"
    if changes["verdict"]:
        return f"{counted(changes['verdict'], 'verdict')} changed in {among}", "bad"
    if changes["undecided"]:
        return f"No answer changed; {changes['undecided']:,} of {among} stayed undecided in some run", "open"
    return f"No answer changed in {among}", "plain"


def _conclusion(runs: Sequence[Compared], changes: Counter[Change]) -> Iterator[Block]:
    labels: dict[Change, str] = {**_TAGS, "none": "unchanged"}
    yield Counts([Count(label.capitalize(), changes[change], _TONES[change]) for change, label in labels.items()])
    counts = [Column(heading, numeric=True) for heading in ("Agreed", "Mismatched", "Undecided", "Certified")]
    yield Table("The runs", [*map(Column, ("Run", "Folder", "Reduction", "Rules")), *counts], [*map(_summary, runs)])
    if changes["not shared"]:
        yield Text(f"Left out of the comparison, being in one run only: {counted(changes['not shared'], 'instance')}.")
    yield EVIDENCE
    yield from dict.fromkeys(caution for run in runs for caution in reduction_cautions(run.survey))


def _summary(run: Compared) -> list[Value]:
    survey, tally = run.survey, run.survey.tally
    about = [str(run.folder), ", ".join(reduction_title(*one) for one in survey.reductions), ", ".join(survey.rules)]
    return [run.letter, *about, tally.agreed.total(), tally.mismatched, tally.undecided, tally.certified]


def _changes(rows: Sequence[Row]) -> Iterator[Block]:
    def told(letter: str, brief: Brief) -> str:
        answers = f"3-Partition {ANSWERS[brief.partition_answer]}, Tetris {ANSWERS[brief.tetris_answer]}"
        return f"{letter}: {answers} ({brief.verdict})"

    changed = [row for row in rows if row.change in _TAGS]
    findings = [
        Finding(
            clip(row.name, NAME_LENGTH),
            _TAGS[row.change],
            spell_instance(row.target, row.numbers),
            [told(*pair) for pair in row.briefs.items()],
            index,
        )
        for index, row in enumerate(changed[:MAX_FINDINGS])
    ]
    if findings:
        yield Findings(findings)
    if len(changed) > len(findings):
        yield Text(
            f"These are the first {len(findings)} of {len(changed):,}; the rest are in the table below.", "small"
        )


def _pairs(rows: Sequence[Row], letter: str, side: Callable[[Brief], tuple[str, float]]) -> list[plots.Point]:
    """The seconds in A and in another run, wherever both gave the same decided answer."""
    both = ((side(row.briefs["A"]), side(row.briefs[letter])) for row in rows if row.briefs.keys() >= {"A", letter})
    return [(a, b) for (first, a), (second, b) in both if first == second != "unknown" and a > 0 and b > 0]


def _search(brief: Brief) -> tuple[str, float]:
    return brief.tetris_answer, brief.tetris_seconds


def _direct(brief: Brief) -> tuple[str, float]:
    return brief.partition_answer, brief.partition_seconds


def _times(runs: Sequence[Compared], rows: Sequence[Row]) -> Iterator[Block]:
    table: list[list[Value]] = []
    for run in runs[1:]:
        for name, side in (("Tetris search", _search), ("3-Partition", _direct)):
            if ratios := [b / a for a, b in _pairs(rows, run.letter, side)]:
                figures = statistics.geometric_mean(ratios), statistics.median(ratios), min(ratios), max(ratios)
                table.append([f"{run.letter} / A", name, len(ratios), *figures])
    if table:
        yield Text("A ratio below 1 is faster than A. Only instances with the same decided answer in both runs count.")
        headings = ("Instances", "Geometric mean", "Median", "Least", "Greatest")
        yield Table(
            "Time ratios", [Column("Runs"), Column("Side"), *(Column(one, numeric=True) for one in headings)], table
        )
    shared = [row.briefs for row in rows if len(row.briefs) == len(runs)]
    searches = {run.letter: [_search(briefs[run.letter]) for briefs in shared] for run in runs}
    yield from plots.cactus(
        {letter: [seconds for answer, seconds in found if answer != "unknown"] for letter, found in searches.items()}
    )
    yield from plots.paired_times({run.letter: _pairs(rows, run.letter, _search) for run in runs[1:]})


def _listing(runs: Sequence[Compared], rows: Sequence[Row]) -> Iterator[Block]:
    def values(row: Row) -> Iterator[Value]:
        yield from (clip(row.name, NAME_LENGTH), _TAGS.get(row.change, row.change), len(row.numbers) // 3)
        yield clip(str(row.target), NAME_LENGTH)
        for brief in (row.briefs.get(run.letter) for run in runs):
            yield from (
                (ANSWERS[brief.tetris_answer], brief.verdict, float(brief.tetris_seconds)) if brief else [None] * 3
            )
        yield spell_instance(row.target, row.numbers)

    columns = [Column("Name", searched=True), Column("Change", facet=True, searched=True)]
    columns += [Column("s", numeric=True, facet=True), Column("T", numeric=True)]
    for run in runs:
        columns += [Column(f"{run.letter}: Tetris"), Column(f"{run.letter}: verdict", facet=True)]
        columns.append(Column(f"{run.letter}: search (s)", numeric=True))
    listed = rows[:MAX_LISTED]
    if len(listed) < len(rows):
        yield Text(
            f"The table holds {len(listed):,} of {len(rows):,} instances, changed ones first; report.csv has all."
        )
    if listed:
        table = Table(
            "", [*columns, Column("Instance", searched=True, detail=True)], [[*values(row)] for row in listed]
        )
        yield Listing(table, [_TONES[row.change] for row in listed])


def _reproduce(runs: Sequence[Compared]) -> Iterator[Block]:
    if commands := [f"{command}  # {run.letter}" for run in runs if run.run for command in run.run.commands]:
        yield Code(commands)
    settings = [{**run.run.options, **run.run.versions} if run.run else {} for run in runs]
    rows: list[list[Value]] = []
    for name in dict.fromkeys(name for one in settings for name in one):
        values = [spell_option(one[name]) if name in one else "not known" for one in settings]
        rows.append([name.replace("_", "-"), *values, "differs" if len(set(values)) > 1 else None])
    if rows:
        columns = [Column("Setting"), *(Column(run.letter) for run in runs), Column("")]
        yield Table("Options and versions", columns, sorted(rows, key=lambda row: row[-1] is None))
