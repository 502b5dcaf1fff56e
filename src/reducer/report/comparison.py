"""Runs set against each other: first what repeats exactly, then times. The first run is the baseline."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from reducer.diagnosis.facts import series
from reducer.grundy import Comparison
from reducer.report import measures
from reducer.report.constructions import construction_blocks, solver_blocks
from reducer.report.cutting import cutting_conclusion, cutting_section
from reducer.report.document import (
    Block,
    Column,
    Document,
    Finding,
    Findings,
    Link,
    Listing,
    Section,
    Table,
    Text,
    Tone,
    Value,
)
from reducer.report.matching import Change, ComparedRun, MatchedInstance, Measured
from reducer.report.replays import Replays, replays, show_command
from reducer.report.reproduce import Recipe, commands
from reducer.report.survey import MAX_LISTED, ListedResult
from reducer.report.terms import terms_section
from reducer.report.theorem.links import PAGE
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
    spell_instance,
    spell_option,
)
from reducer.runs.stored import read_results
from reducer.system.text import clip, counted

_TAGS: dict[Change, str] = {"answer": "answer changed", "verdict": "verdict changed", "undecided": "undecided in a run"}

_MOST_REPLAYED = 400
"""The first rows, whose games are considered for a replay."""


def comparison_document(
    runs: Sequence[ComparedRun], instances: Sequence[MatchedInstance], grundy: Comparison | None, home: Path, out: Path
) -> Document:
    """`home` is the folder of the study, and `out` is where the document will lie."""
    constructions = measures.constructions(runs, instances)
    sections = [
        Section("Answers", [*_answers(runs, instances), *([cutting_conclusion(grundy)] if grundy else [])]),
        Section("Differences", [*_differences(instances)]),
        Section("Left out", [block for run in runs for block in run.standing.omissions(f" in the run {run.label},")]),
        Section("Sizes", [*measures.sizes(constructions, instances)]),
        Section("States", [*measures.states(runs, instances)]),
        Section("Times", [*measures.times(runs, instances)]),
        Section("Constructions", [*construction_blocks(constructions), *_theorems(runs, out)]),
        Section("Direct solver", [*solver_blocks(instances)]),
        *([cutting_section(grundy)] if grundy else []),
        Section("Instances", [*_listing(runs, instances), *_own_reports(runs, out)]),
        Section("Reproduce", [*_reproduce(runs, grundy, home)]),
        terms_section(run.survey for run in runs),
    ]
    reductions = series([*dict.fromkeys(clip(run.reduction, NAME_LENGTH) for run in runs)])
    rules = series([*dict.fromkeys(clip(run.rules, NAME_LENGTH) for run in runs if run.rules)])
    subject = f"{len(runs)} runs of 3-Partition to Tetris, by {reductions}" + f", under {rules}" * bool(rules)
    headline, tone = _headline(runs, instances, grundy)
    return Document(subject, headline, tone, [*_caveats(runs)], [section for section in sections if section.blocks])


def _headline(
    runs: Sequence[ComparedRun], instances: Sequence[MatchedInstance], grundy: Comparison | None
) -> tuple[str, Tone]:
    """It is good only if every run agrees on every instance, with certificates."""
    changes = Counter(instance.change for instance in instances)
    shared = changes.total() - changes["not shared"]
    among, tallies = counted(shared, "shared instance"), [run.survey.tally for run in runs]
    mismatched, uncertified = sum(t.mismatched for t in tallies), sum(t.uncertified.total() for t in tallies)
    whole = all(tally.agreed.total() == len(instances) for tally in tallies)
    if not shared:
        parts = ["The runs have no instance in common"]
    elif changes["answer"]:
        parts = [f"{counted(changes['answer'], 'answer')} changed in {among}"]
    elif changes["verdict"]:
        parts = [f"{counted(changes['verdict'], 'verdict')} changed in {among}"]
    elif changes["undecided"]:
        parts = [f"No answer changed; {changes['undecided']:,} of {among} stayed undecided in some run"]
    elif whole:
        parts = [f"Both answers agree on {counted(shared, 'instance')}, in each of {len(runs)} runs"]
    else:
        parts = [f"No answer changed in {among}"]
    parts += [counted(mismatched, "mismatch", "mismatches")] * bool(mismatched)
    parts += [f"{uncertified:,} NO not certified"] * bool(uncertified)
    settled = sum(tally.settled for tally in tallies)
    parts += [f"{settled:,} not found blind"] * bool(settled)
    gaps: dict[str, list[str]] = {}
    for run in runs:
        own = [f"{count:,} {how}" for how, count in run.standing.left_out.items()]
        if own := own + ["unfinished"] * (run.standing.finished is False):
            gaps.setdefault(series(own), []).append(run.label)
    parts += [f"{gap} in {'every run' if len(who) == len(runs) else series(who)}" for gap, who in gaps.items()]
    failed = grundy.verdict if grundy and grundy.verdict != "agree" else None
    parts += [f"the Cutting Game's check {'failed' if failed == 'mismatch' else 'is undecided'}"] * bool(failed)
    if mismatched or changes["answer"] or failed == "mismatch":
        return "; ".join(parts), "bad"
    is_open = uncertified or failed or any(run.standing.partial or run.survey.tally.undecided for run in runs)
    return "; ".join(parts), "open" if is_open or not shared else "good" if whole else "plain"


def _caveats(runs: Sequence[ComparedRun]) -> Iterator[Text]:
    for run in runs:
        yield from run.standing.warnings(f"The run {run.label}")
    if proved := [run for run in runs if run.standing.theorem]:
        yield Text(f"In {'; '.join(run.label for run in proved)}, the reduction is {PROVED}", "caution")
    if any(run.survey.tally.mismatched for run in proved):
        yield CONTRADICTED
    if len(proved) < len(runs):
        yield EVIDENCE


def _answers(runs: Sequence[ComparedRun], instances: Sequence[MatchedInstance]) -> Iterator[Block]:
    yield Text(
        "An instance asks whether 3s numbers split into s triples that each sum to T. Each was solved directly. In "
        "each run it was also reduced to a game of Tetris, which a blind search decided with no knowledge of "
        "3-Partition. The two answers agree if they are equal."
    )
    yield _runs(runs)
    yield from measures.answers(runs, instances)
    if alone := sum(instance.change == "not shared" for instance in instances):
        yield Text(f"In one run only, and so compared with no other: {counted(alone, 'instance')}.")
    for run in runs:
        if lacking := run.survey.tally.not_certified:
            yield Text(f"In the run {run.label}: {clip(lacking, TEXT_LENGTH)}.", "caution")
        if run.standing.doubt:
            yield Text(f"In the run {run.label}, {run.standing.doubt}", "caution")
    cautions = (reduction_cautions(run.survey, of_rules=run.survey.tally.mismatched > 0) for run in runs)
    yield from dict.fromkeys(caution for some in cautions for caution in some)
    if any(run.options.get("allow_out_of_bounds") for run in runs):
        yield Text("Groups of any size were allowed. A reduction makes no claim outside T/4 < a < T/2.", "caution")


def _runs(runs: Sequence[ComparedRun]) -> Table:
    tallies = [run.survey.tally for run in runs]
    counts = {
        "Agreed YES": [tally.agreed_on("yes") for tally in tallies],
        "Agreed NO": [tally.agreed_on("no") for tally in tallies],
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
    columns = [Column("Reduction, rules"), *(Column(heading, numeric=True) for heading in counts)]
    rows = [[run.label, *row] for run, *row in zip(runs, *counts.values(), strict=True)]
    note = "Certified means that a separate checker accepted a certificate for each of the two answers."
    return Table("Verdicts of each run", columns, rows, "verdicts", note)


def _searched(measured: Measured) -> str:
    return SEARCHED["settled" if measured.tetris_settled else measured.tetris_answer]


def _told(measured: Measured) -> str:
    return f"3-Partition {ANSWERS[measured.partition_answer]}, Tetris {_searched(measured)} ({measured.verdict})"


def _status(instance: MatchedInstance) -> tuple[str, Tone]:
    every, change = instance.measured.values(), instance.change
    if change in ("answer", "verdict"):
        return _TAGS[change], "bad"
    if any(each.is_mismatch for each in every):
        return "mismatch", "bad"
    if any(each.verdict == "undecided" for each in every):
        return _TAGS["undecided"], "open"
    return ("not shared", "plain") if change == "not shared" else ("agree", "good")


def _differences(instances: Sequence[MatchedInstance]) -> Iterator[Block]:
    striking = [instance for instance in instances if instance.stands_out]
    findings = [
        Finding(
            clip(instance.name, NAME_LENGTH),
            _status(instance)[0],
            spell_instance(instance.target, instance.numbers),
            [f"{run.label}: {_told(measured)}" for run, measured in instance.measured.items()],
            row,
        )
        for row, instance in enumerate(striking[:MAX_FINDINGS])
    ]
    if findings:
        yield Findings(findings)
    if len(striking) > len(findings):
        yield Text(f"These are the first {len(findings)} of {len(striking):,}; Instances lists the rest.", "small")


def _theorems(runs: Sequence[ComparedRun], out: Path) -> Iterator[Text]:
    for run in runs:
        if theorem := run.standing.theorem:
            page = run.folder / PAGE
            is_its_page = page.is_file() and theorem.fingerprint.encode() in page.read_bytes()
            link = _link("Read the proof.", page, out) if is_its_page else None
            yield replace(theorem.statement, lead=f"Theorem ({run.label})", link=link)


def _own_reports(runs: Sequence[ComparedRun], out: Path) -> Iterator[Text]:
    for run in runs:
        if (page := run.folder / "report.html").is_file():
            link = _link("its own report.", page, out)
            yield Text(f"The run {run.label} has replays in", "small", link=link, about_html=True)


def _link(text: str, page: Path, out: Path) -> Link:
    return Link(text, os.path.relpath(page.resolve(), out.resolve()))


def _listing(runs: Sequence[ComparedRun], instances: Sequence[MatchedInstance]) -> Iterator[Block]:
    listed = instances[:MAX_LISTED]
    places, found = _replays(runs, listed[:_MOST_REPLAYED])
    packed: dict[int, dict[str, str]] = {}
    for (row, run), place in places.items():
        if place in found.packed:
            packed.setdefault(row, {})[run.label] = found.packed[place]

    def values(row: int, instance: MatchedInstance) -> Iterator[Value]:
        yield from (clip(instance.name, NAME_LENGTH), _status(instance)[0], clip(instance.family, NAME_LENGTH))
        yield from (instance.s, clip(str(instance.target), NAME_LENGTH), ANSWERS[instance.answer])
        yield spell_instance(instance.target, instance.numbers)
        for run in runs:
            if (measured := instance.measured.get(run)) is None:
                yield from [None] * 3
                continue
            effort = measured.tetris_method and f"{measured.tetris_method}, {counted(measured.tetris_states, 'state')}"
            size = None if measured.pieces is None else counted(measured.pieces, "piece")
            place = places.get((row, run))
            cause = None if place is None else found.causes.get(place)
            account = clip(
                "; ".join(filter(None, (_told(measured), measured.reason, cause, size, effort))), TEXT_LENGTH
            )
            command = show_command(run.folder, measured.id) if measured.id and instance.stands_out else None
            yield from (_searched(measured), account, command if place is None else found.absent.get(place))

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
        rows = [[*values(*pair)] for pair in enumerate(listed)]
        table = Table("Each instance, with the answer to its game in each run", columns, rows, "instances")
        yield Listing(table, [_status(instance)[1] for instance in listed], packed)


def _replays(
    runs: Sequence[ComparedRun], instances: Sequence[MatchedInstance]
) -> tuple[dict[tuple[int, ComparedRun], int], Replays]:
    """The replays of the rows that stand out, and the place among them of each row's result in each run."""
    places: dict[tuple[int, ComparedRun], int] = {}
    stored: list[tuple[Path, ListedResult]] = []
    for run in runs:
        wanted = {
            one.measured[run].id: row for row, one in enumerate(instances) if one.stands_out and run in one.measured
        }
        for result in read_results(run.folder) if wanted else ():
            if result.id and result.id in wanted:
                places[wanted[result.id], run] = len(stored)
                stored.append((run.folder, ListedResult.of(0, result)))
    return places, replays(stored)


def _reproduce(runs: Sequence[ComparedRun], grundy: Comparison | None, home: Path) -> Iterator[Block]:
    yield from commands([Recipe(run.folder, run.standing, run.survey.origins) for run in runs], grundy, home)
    settings = [{**record.options, **record.versions} if (record := run.standing.run) else {} for run in runs]
    same: list[list[Value]] = []
    differing: dict[str, list[str]] = {}
    for name in dict.fromkeys(name for one in settings for name in one):
        values = [spell_option(name, one[name]) if name in one else "not known" for one in settings]
        if len(set(values)) == 1:
            same.append([name.replace("_", "-"), values[0]])
        else:
            differing[name.replace("_", "-")] = values
    rows = [[run.letter, str(run.folder), *row] for run, *row in zip(runs, *differing.values(), strict=True)]
    note = "The letter begins the headings of the run's columns in report.csv."
    yield Table("What sets the runs apart", [*map(Column, ("Letter", "Folder", *differing))], rows, "runs", note)
    if same:
        yield Table("Options and versions of all runs", [Column("Setting"), Column("Value")], same, "settings")
