"""Runs set against each other: first what repeats exactly, then times. The first run is the baseline."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from reducer.grundy import Comparison
from reducer.report import frame, measures
from reducer.report.constructions import construction_blocks, solver_blocks
from reducer.report.document import Block, Column, Document, Link, Listing, Table, Text, Tone, Value, figures, words
from reducer.report.frame import Runs
from reducer.report.matching import MatchedInstance
from reducer.report.measures import Instances
from reducer.report.replays import Place, Replays, show_command
from reducer.report.rows import Measured
from reducer.report.survey import MAX_LISTED, ListedResult
from reducer.report.theorem.links import PAGE
from reducer.report.wording import ANSWERS, MAX_FINDINGS, SEARCHED, clip_name, clip_text, findings, spell_instance
from reducer.runs.stored import read_results
from reducer.system.text import counted, series

_MOST_REPLAYED = 400
"""The first rows, whose games are considered for a replay."""


def comparison_document(runs: Runs, instances: Instances, grundy: Comparison | None, home: Path, out: Path) -> Document:
    """`home` is the folder of the study, and `out` is where the document will lie."""
    constructions = measures.constructions(runs, instances)
    sections = {
        "Answers": [*_answers(runs, instances), *frame.cautions(runs, grundy)],
        "Differences": _differences(instances),
        "Left out": frame.left_out(runs),
        "Sizes": measures.sizes(constructions, instances),
        "States": measures.states(runs, instances),
        "Times": measures.times(runs, instances),
        "Constructions": [*construction_blocks(constructions), *_theorems(runs, out)],
        "Direct solver": solver_blocks(instances),
        "Instances": [*_listing(runs, instances), *_own_reports(runs, out)],
        **frame.closing(runs, grundy, home),
    }
    reductions = series(dict.fromkeys(clip_name(run.reduction) for run in runs))
    rules = series(dict.fromkeys(clip_name(run.rules) for run in runs if run.rules))
    subject = f"{len(runs)} runs of 3-Partition to Tetris, by {reductions}" + f", under {rules}" * bool(rules)
    return Document(subject, *frame.headline(*_opening(runs, instances), runs, grundy), frame.caveats(runs), sections)


def _opening(runs: Runs, instances: Instances) -> tuple[str, Tone]:
    """Of the headline. It is good only if every run agrees on every instance."""
    changes = Counter(instance.change for instance in instances)
    shared = changes.total() - changes["not shared"]
    among = counted(shared, "shared instance")
    whole = all(run.tally.agreed.total() == len(instances) for run in runs)
    if not shared:
        opening = "The runs have no instance in common"
    elif changes["answer"]:
        opening = f"{counted(changes['answer'], 'answer')} changed in {among}"
    elif changes["verdict"]:
        opening = f"{counted(changes['verdict'], 'verdict')} changed in {among}"
    elif changes["undecided"]:
        opening = f"No answer changed; {changes['undecided']:,} of {among} stayed undecided in some run"
    elif whole:
        opening = f"Both answers agree on {counted(shared, 'instance')}, in each of {len(runs)} runs"
    else:
        opening = f"No answer changed in {among}"
    if mismatched := sum(run.tally.mismatched for run in runs):
        return f"{opening}; {counted(mismatched, 'mismatch', 'mismatches')}", "bad"
    return opening, "bad" if changes["answer"] else "open" if not shared else "good" if whole else "plain"


def _answers(runs: Runs, instances: Instances) -> Iterator[Block]:
    yield Text(frame.METHOD)
    counts = {
        "Agreed YES": [run.tally.agreed_on("yes") for run in runs],
        "Agreed NO": [run.tally.agreed_on("no") for run in runs],
        "Mismatched": [run.tally.mismatched for run in runs],
        "Undecided": [run.tally.undecided for run in runs],
        "Certified": [run.tally.certified for run in runs],
    }
    rare = {
        "Not blind": [run.tally.settled for run in runs],
        "Refused": [run.left_out.get("refused", 0) for run in runs],
        "Skipped": [run.left_out.get("skipped", 0) for run in runs],
    }
    counts |= {heading: column for heading, column in rare.items() if any(column)}
    rows = [[run.label, *row] for run, *row in zip(runs, *counts.values(), strict=True)]
    yield Table("Verdicts of each run", words("Reduction, rules") + figures(*counts), rows, "verdicts", frame.CERTIFIED)
    yield from measures.answers(runs, instances)
    if alone := sum(instance.change == "not shared" for instance in instances):
        yield Text(f"In one run only, and so compared with no other: {counted(alone, 'instance')}.")


def _searched(measured: Measured) -> str:
    return SEARCHED["settled" if measured.tetris_settled else measured.tetris_answer]


def _told(measured: Measured) -> str:
    return f"3-Partition {ANSWERS[measured.partition_answer]}, Tetris {_searched(measured)} ({measured.verdict})"


def _status(instance: MatchedInstance) -> tuple[str, Tone]:
    every, change = instance.measured.values(), instance.change
    if change in ("answer", "verdict"):
        return f"{change} changed", "bad"
    if any(each.is_mismatch for each in every):
        return "mismatch", "bad"
    if any(each.verdict == "undecided" for each in every):
        return "undecided in a run", "open"
    return ("not shared", "plain") if change == "not shared" else ("agree", "good")


def _differences(instances: Instances) -> Iterator[Block]:
    def card(each: MatchedInstance) -> list[Value]:
        lines = tuple(f"{run.label}: {_told(measured)}" for run, measured in each.measured.items())
        return [clip_name(each.name), _status(each)[0], spell_instance(each.target, each.numbers), lines]

    striking = [instance for instance in instances if instance.stands_out]
    return findings(dict(enumerate(map(card, striking[:MAX_FINDINGS]))), len(striking), "first")


def _theorems(runs: Runs, out: Path) -> Iterator[Text]:
    for run in runs:
        if theorem := run.theorem:
            link = _link("Read the proof.", run.folder / PAGE, out) if theorem.is_on(run.folder / PAGE) else None
            yield replace(theorem.statement, lead=f"Theorem ({run.label})", link=link)


def _own_reports(runs: Runs, out: Path) -> Iterator[Text]:
    for run in runs:
        if (page := run.folder / "report.html").is_file():
            link = _link("its own report.", page, out)
            yield Text(f"The run {run.label} has replays in", "small", link=link, about_html=True)


def _link(text: str, page: Path, out: Path) -> Link:
    return Link(text, os.path.relpath(page.resolve(), out.resolve()))


def _listing(runs: Runs, instances: Instances) -> Iterator[Block]:
    listed = instances[:MAX_LISTED]
    stored = dict(_striking_results(runs, listed[:_MOST_REPLAYED]))
    found = Replays(stored)

    def values(row: int, instance: MatchedInstance) -> Iterator[Value]:
        yield from (clip_name(instance.name), _status(instance)[0], clip_name(instance.family), instance.s)
        yield from (clip_name(instance.target), ANSWERS[instance.answer])
        yield spell_instance(instance.target, instance.numbers)
        for run in runs:
            if (measured := instance.measured.get(run)) is None:
                yield from [None] * 3
                continue
            effort = measured.tetris_method and f"{measured.tetris_method}, {counted(measured.tetris_states, 'state')}"
            size = None if measured.pieces is None else counted(measured.pieces, "piece")
            account = clip_text(_told(measured), measured.reason, found.causes.get((row, run)), size, effort)
            command = show_command(run.folder, measured.id) if measured.id and instance.stands_out else None
            yield from (_searched(measured), account, found.absent.get((row, run)) if (row, run) in stored else command)

    columns = [Column("Name"), Column("Status", facet=True), Column("Family", facet=True)]
    columns += [Column("s", numeric=True, facet=True), Column("T", numeric=True), Column("3-Partition", facet=True)]
    columns += [Column("Instance", searched=True, detail=True)]
    for run in runs:
        columns += [Column(run.label), Column(run.label, searched=True, detail=True)]
        columns += [Column(f"{run.label}: replay, not in this file", detail=True)]
    if len(listed) < len(instances):
        held = f"{len(listed):,} of {len(instances):,} instances"
        yield Text(f"The table holds {held}, those that differ first; report.csv has all.", about_html=True)
    if listed:
        rows, tones = [[*values(*pair)] for pair in enumerate(listed)], [_status(each)[1] for each in listed]
        caption = "Each instance, with the answer to its game in each run"
        yield Listing(caption, columns, rows, "instances", tones=tones, replays=found.by_row())


def _striking_results(runs: Runs, instances: Instances) -> Iterator[tuple[Place, ListedResult]]:
    """The rows that stand out are read again, since a replay needs more than was kept."""
    striking = [(row, each.measured) for row, each in enumerate(instances) if each.stands_out]
    for run in runs:
        wanted = {measured[run].id: row for row, measured in striking if run in measured}
        for result in read_results(run.folder) if wanted else ():
            if result.id and result.id in wanted:
                yield (wanted[result.id], run), ListedResult.of(result)
