"""Runs set against each other: changed answers first, then times. The first run, A, is the baseline."""

import statistics
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from reducer.compare.result import read_results
from reducer.diagnosis.facts import series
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
from reducer.report.replays import Replays, replays, show_command
from reducer.report.survey import MAX_LISTED, Entry
from reducer.report.terms import terms_section
from reducer.report.wording import (
    ANSWERS,
    CONTRADICTED,
    EVIDENCE,
    MAX_FINDINGS,
    NAME_LENGTH,
    PROVED,
    SEARCHED,
    TEXT_LENGTH,
    reduction_cautions,
    reduction_title,
    spell_instance,
    spell_option,
)
from reducer.system.text import clip, counted

_TONES: dict[Change, Tone] = {
    "answer": "bad",
    "verdict": "bad",
    "undecided": "open",
    "none": "good",
    "not shared": "plain",
}
_TAGS: dict[Change, str] = {"answer": "answer changed", "verdict": "verdict changed", "undecided": "undecided in a run"}

_MOST_REPLAYED = 400
"""The first rows, whose games are considered for a replay."""


def comparison_document(runs: Sequence[Compared], rows: Sequence[Row]) -> Document:
    changes = Counter(row.change for row in rows)
    sections = [
        Section("Conclusion", [*_conclusion(runs, changes)]),
        Section("Changes", [*_changes(rows)]),
        Section("Left out", [block for run in runs for block in run.standing.omissions(f" in run {run.letter}")]),
        Section("Times", [*_times(runs, rows)]),
        Section("Instances", [*_listing(runs, rows)]),
        Section("Reproduce", [*_reproduce(runs)]),
        terms_section(run.survey for run in runs),
    ]
    subject = "Comparison of " + " and ".join(clip(str(run.folder), NAME_LENGTH) for run in runs)
    headline, tone = _headline(changes)
    for run in runs:
        gaps = [f"{how} {count:,}" for how, count in run.standing.left_out.items()]
        gaps += ["is unfinished"] * (run.standing.finished is False)
        headline += f"; {run.letter} {series(gaps)}" if gaps else ""
        tone = "open" if run.standing.partial and tone != "bad" else tone
    return Document(subject, headline, tone, [*_caveats(runs)], [section for section in sections if section.blocks])


def _caveats(runs: Sequence[Compared]) -> Iterator[Text]:
    for run in runs:
        yield from run.standing.warnings(f"Run {run.letter}")
        if run.standing.theorem:
            yield Text(f"The reduction of run {run.letter} is {PROVED}", "caution")
            yield from [CONTRADICTED] if run.survey.tally.mismatched else []
    if not all(run.standing.theorem for run in runs):
        yield EVIDENCE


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
    yield _summary(runs)
    if changes["not shared"]:
        yield Text(f"Left out of the comparison, being in one run only: {counted(changes['not shared'], 'instance')}.")
    for run in runs:
        if run.standing.theorem:
            yield replace(run.standing.theorem.statement, lead=f"Theorem of run {run.letter}")
        if run.standing.doubt:
            yield Text(f"In run {run.letter}, {run.standing.doubt}", "caution")
    yield from dict.fromkeys(caution for run in runs for caution in reduction_cautions(run.survey))


def _summary(runs: Sequence[Compared]) -> Table:
    def about(run: Compared) -> list[Value]:
        reductions = ", ".join(reduction_title(*one) for one in run.survey.reductions)
        return [run.letter, str(run.folder), reductions, ", ".join(run.survey.rules)]

    tallies = [run.survey.tally for run in runs]
    counts = {
        "Agreed": [tally.agreed.total() for tally in tallies],
        "Mismatched": [tally.mismatched for tally in tallies],
        "Undecided": [tally.undecided for tally in tallies],
        "Certified": [tally.certified for tally in tallies],
    }
    rare = {
        "Not blind": [tally.settled for tally in tallies],
        "Refused": [run.standing.left_out.get("refused", 0) for run in runs],
        "Skipped": [run.standing.left_out.get("skipped", 0) for run in runs],
    }
    counts |= {heading: column for heading, column in rare.items() if any(column)}
    columns = [*map(Column, ("Run", "Folder", "Reduction", "Rules")), *(Column(one, numeric=True) for one in counts)]
    return Table("The runs", columns, [[*about(run), *row] for run, *row in zip(runs, *counts.values(), strict=True)])


def _searched(brief: Brief) -> str:
    return SEARCHED["settled" if brief.tetris_settled else brief.tetris_answer]


def _told(brief: Brief) -> str:
    return f"3-Partition {ANSWERS[brief.partition_answer]}, Tetris {_searched(brief)} ({brief.verdict})"


def _changes(rows: Sequence[Row]) -> Iterator[Block]:
    changed = [row for row in rows if row.change in _TAGS]
    findings = [
        Finding(
            clip(row.name, NAME_LENGTH),
            _TAGS[row.change],
            spell_instance(row.target, row.numbers),
            [f"{letter}: {_told(brief)}" for letter, brief in row.briefs.items()],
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
    return "unknown" if brief.tetris_settled else brief.tetris_answer, brief.tetris_seconds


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
    listed = rows[:MAX_LISTED]
    places, found = _replays(runs, listed[:_MOST_REPLAYED])
    packed: dict[int, dict[str, str]] = {}
    for (index, letter), place in places.items():
        if place in found.packed:
            packed.setdefault(index, {})[letter] = found.packed[place]

    def values(index: int, row: Row) -> Iterator[Value]:
        yield from (clip(row.name, NAME_LENGTH), _TAGS.get(row.change, row.change), len(row.numbers) // 3)
        yield from (clip(str(row.target), NAME_LENGTH), spell_instance(row.target, row.numbers))
        for run in runs:
            if (brief := row.briefs.get(run.letter)) is None:
                yield from [None] * 5
                continue
            effort = brief.tetris_method and f"{brief.tetris_method}, {counted(brief.tetris_states, 'state')}"
            account = clip("; ".join(filter(None, (_told(brief), brief.reason, effort))), TEXT_LENGTH)
            place = places.get((index, run.letter))
            absent = brief.id and show_command(run.folder, brief.id) if place is None else found.absent.get(place)
            yield from (_searched(brief), brief.verdict, float(brief.tetris_seconds), account, absent)

    columns = [Column("Name"), Column("Change", facet=True), Column("s", numeric=True, facet=True)]
    columns += [Column("T", numeric=True), Column("Instance", searched=True, detail=True)]
    for letter in (run.letter for run in runs):
        columns += [Column(f"{letter}: Tetris"), Column(f"{letter}: verdict", facet=True)]
        columns += [Column(f"{letter}: search (s)", numeric=True), Column(f"Run {letter}", searched=True, detail=True)]
        columns += [Column(f"{letter}: replay, not in this file", detail=True)]
    if len(listed) < len(rows):
        yield Text(
            f"The table holds {len(listed):,} of {len(rows):,} instances, changed ones first; report.csv has all."
        )
    if listed:
        table = Table("", columns, [[*values(*pair)] for pair in enumerate(listed)])
        yield Listing(table, [_TONES[row.change] for row in listed], packed)


def _replays(runs: Sequence[Compared], rows: Sequence[Row]) -> tuple[dict[tuple[int, str], int], Replays]:
    """The replays of the rows that changed, and the place among them of each row's result in each run."""
    places: dict[tuple[int, str], int] = {}
    stored: list[tuple[Path, Entry]] = []
    for run in runs:
        changed = ((index, row) for index, row in enumerate(rows) if row.change in _TAGS and run.letter in row.briefs)
        wanted = {row.briefs[run.letter].id: index for index, row in changed}
        for result in read_results(run.folder) if wanted else ():
            if result.id and result.id in wanted:
                places[wanted[result.id], run.letter] = len(stored)
                stored.append((run.folder, Entry.of(0, result)))
    return places, replays(stored)


def _reproduce(runs: Sequence[Compared]) -> Iterator[Block]:
    records = {run.letter: run.standing.run for run in runs}
    if commands := [f"{command}  # {letter}" for letter, run in records.items() if run for command in run.commands]:
        yield Code(commands)
    settings = [{**run.options, **run.versions} if run else {} for run in records.values()]
    rows: list[list[Value]] = []
    for name in dict.fromkeys(name for one in settings for name in one):
        values = [spell_option(name, one[name]) if name in one else "not known" for one in settings]
        rows.append([name.replace("_", "-"), *values, "differs" if len(set(values)) > 1 else None])
    if rows:
        columns = [Column("Setting"), *(Column(run.letter) for run in runs), Column("")]
        yield Table("Options and versions", columns, sorted(rows, key=lambda row: row[-1] is None))
