"""The report of one run: the conclusion, then what went wrong, every result, the effort, and how to repeat it."""

from collections.abc import Iterator
from pathlib import Path

from reducer.grundy import Comparison
from reducer.report import plots
from reducer.report.cutting import cutting_conclusion, cutting_section
from reducer.report.document import (
    Block,
    Code,
    Column,
    Count,
    Counts,
    Document,
    Finding,
    Findings,
    Section,
    Table,
    Text,
    Tone,
    Value,
)
from reducer.report.listing import listing
from reducer.report.survey import Size, Survey
from reducer.report.wording import (
    ANSWERS,
    EVIDENCE,
    MAX_FINDINGS,
    NAME_LENGTH,
    TEXT_LENGTH,
    TONES,
    reduction_cautions,
    reduction_title,
    spell_instance,
    spell_option,
)
from reducer.text import clip, counted
from reducer.verify.result import Run, Verdict


def run_document(folder: Path, survey: Survey, run: Run | None, grundy: Comparison | None) -> Document:
    sections = [Section("Conclusion", [*_conclusion(survey, run, grundy)])]
    if survey.entries:
        results = [entry.result for entry in survey.entries]
        sections += [
            Section("Mismatches", [*_findings(survey, "mismatch", survey.tally.mismatched)]),
            Section("Undecided", [*_findings(survey, "undecided", survey.tally.undecided)]),
            Section("Results", [*_results(folder, survey)]),
            Section("Effort", [*plots.effort(results), *plots.engines(results)]),
        ]
    sections += [cutting_section(grundy)] if grundy else []
    sections += [Section("Reproduce", [*_reproduce(run)])] if run or survey.entries else []
    return Document(_subject(survey, run), *_headline(survey, grundy), [one for one in sections if one.blocks])


def _subject(survey: Survey, run: Run | None) -> str:
    reductions = list(survey.reductions) or ([(run.reduction, run.reconstruction)] if run else [])
    if not reductions:
        return "Stored results"
    rules = f", under {' and '.join(survey.rules)} rules" if survey.rules else ""
    return f"3-Partition to Tetris by {' and '.join(reduction_title(*one) for one in reductions)}{rules}"


def _headline(survey: Survey, grundy: Comparison | None) -> tuple[str, Tone]:
    tally, instances = survey.tally, counted(survey.tally.total, "instance")
    if tally.mismatched:
        return f"{counted(tally.mismatched, 'mismatch', 'mismatches')} in {instances}", "bad"
    if not tally.total:
        return (cutting_conclusion(grundy).text[:-1], TONES[grundy.verdict]) if grundy else ("No results yet", "open")
    if tally.undecided:
        headline = f"{tally.agreed.total():,} of {instances} agreed; {tally.undecided:,} undecided"
    else:
        headline = f"All {instances} agree" if tally.total > 1 else "The one instance agrees"
    if grundy and grundy.verdict != "agree":
        outcome = "failed" if grundy.verdict == "mismatch" else "is undecided"
        return f"{headline}; the Cutting Game's check {outcome}", TONES[grundy.verdict]
    return headline, "open" if tally.undecided else "good"


def _conclusion(survey: Survey, run: Run | None, grundy: Comparison | None) -> Iterator[Block]:
    tally = survey.tally
    if not tally.total:
        yield Text("No 3-Partition instance has been compared with its game in this folder.")
        return
    yield Counts(
        [
            Count("Agreed", tally.agreed.total(), "good"),
            Count("Mismatched", tally.mismatched, "bad"),
            Count("Undecided", tally.undecided, "open"),
            Count("Certified", tally.certified),
        ]
    )
    yield Text(
        "Each instance was solved directly, and its game was decided by a search that knows nothing of 3-Partition. "
        "Certified means that both answers have a certificate that a separate checker accepted."
        + ("" if run is None or run.options.get("certify") else " A NO gets its certificates only with --certify.")
    )
    yield _answers(survey)
    yield _coverage(survey)
    yield from _cautions(survey, run)
    if grundy:
        yield cutting_conclusion(grundy)


def _answers(survey: Survey) -> Table:
    columns = [Column(""), *(Column(f"Tetris {answer}", numeric=True) for answer in ANSWERS.values())]
    rows: list[list[Value]] = [
        [f"3-Partition {name}", *(survey.answers[direct, searched] for searched in ANSWERS)]
        for direct, name in ANSWERS.items()
    ]
    return Table("The two answers", columns, rows)


def _coverage(survey: Survey) -> Table:
    def row(s: int, size: Size) -> list[Value]:
        tally, targets = (
            size.tally,
            " to ".join(clip(str(target), NAME_LENGTH) for target in dict.fromkeys(size.targets)),
        )
        largest = size.largest and "{1:,} x {2:,}, {0:,} pieces".format(*size.largest)
        return [s, targets, tally.agreed_on("yes"), tally.agreed_on("no"), tally.mismatched, tally.undecided, largest]

    counts = [Column(heading, numeric=True) for heading in ("Agreed YES", "Agreed NO", "Mismatched", "Undecided")]
    columns = [Column("s", numeric=True), Column("T"), *counts, Column("Largest game decided")]
    return Table("Sizes covered", columns, [row(s, survey.sizes[s]) for s in sorted(survey.sizes)])


def _cautions(survey: Survey, run: Run | None) -> Iterator[Text]:
    yield EVIDENCE
    yield from reduction_cautions(survey)
    for answer, claim in (("no", "sound"), ("yes", "complete")):
        if not survey.answers[answer, "yes"] + survey.answers[answer, "no"]:
            missing = f"No {ANSWERS[answer]} instance had its game decided"
            yield Text(f"{missing}, so this run does not test whether the reduction is {claim}.", "caution")
    if run and run.options.get("allow_out_of_bounds"):
        yield Text("Numbers outside T/4 < a < T/2 were allowed. A reduction makes no claim about those.", "caution")


def _findings(survey: Survey, verdict: Verdict, total: int) -> Iterator[Block]:
    rows = [(row, entry.result) for row, entry in enumerate(survey.entries) if entry.result.verdict == verdict]
    if not rows:
        return
    if verdict == "mismatch":
        yield Text(f"By kind: {', '.join(f'{count:,} {kind}' for kind, count in survey.kinds.most_common())}.")
    rows.sort(key=lambda pair: (pair[1].s, pair[1].target))
    yield Findings(
        [
            Finding(
                clip(result.name, NAME_LENGTH),
                result.kind or verdict,
                spell_instance(result.target, result.numbers),
                [clip(result.reason or "", TEXT_LENGTH)],
                row,
            )
            for row, result in rows[:MAX_FINDINGS]
        ]
    )
    if total > MAX_FINDINGS:
        yield Text(f"These are the smallest {MAX_FINDINGS} of those listed; there are {total:,} in all.", "small")


def _results(folder: Path, survey: Survey) -> Iterator[Block]:
    if (listed := len(survey.entries)) < survey.tally.total:
        yield Text(
            f"The table and the plots hold {listed:,} of the {survey.tally.total:,} results: mismatches and undecided "
            "ones first, then a sample of the rest. The counts above and report.csv cover all."
        )
    yield listing(folder, survey.entries)


def _reproduce(run: Run | None) -> Iterator[Block]:
    if run is None:
        yield Text("The folder has no run.json, so the command, options and versions are not known.")
        return
    source = f" The reduction's source: {run.source.rstrip('.')}." if run.source else ""
    yield Text(f"The run began at {run.started.replace('T', ' ').replace('+00:00', ' UTC')}.{source}")
    if run.commands:
        yield Code(run.commands)
    options = [(name.replace("_", "-"), spell_option(value)) for name, value in run.options.items()]
    yield Table("Options", [Column("Option"), Column("Value")], options)
    yield Table("Versions", [Column("Software"), Column("Version")], list(run.versions.items()))
