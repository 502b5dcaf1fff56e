"""The report of one run: the conclusion, then what went wrong, every result, the effort, and how to repeat it."""

from collections.abc import Iterator
from pathlib import Path

from reducer.compare.result import Result, Verdict
from reducer.grundy import Comparison
from reducer.report import plots
from reducer.report.cutting import cutting_conclusion, cutting_section
from reducer.report.document import (
    Block,
    Column,
    Counts,
    Document,
    Finding,
    Findings,
    HeadlineCount,
    Link,
    Section,
    Table,
    Text,
    Tone,
    Value,
)
from reducer.report.listing import listing
from reducer.report.replays import Replays, replays
from reducer.report.reproduce import Recipe, commands
from reducer.report.standing import Standing
from reducer.report.survey import Size, Survey
from reducer.report.terms import terms_section
from reducer.report.theorem.prose import say
from reducer.report.wording import (
    ANSWERS,
    CONTRADICTED,
    EVIDENCE,
    MAX_FINDINGS,
    NAME_LENGTH,
    PROVED,
    SEARCHED,
    TEXT_LENGTH,
    TONES,
    reduction_cautions,
    reduction_title,
    spell_instance,
    spell_option,
)
from reducer.runs.stored import Run
from reducer.system.text import clip, counted


def run_document(
    folder: Path, survey: Survey, standing: Standing, grundy: Comparison | None, proof: Link | None
) -> Document:
    run, results = standing.run, [entry.result for entry in survey.entries]
    found = replays([(folder, entry) for entry in survey.entries])
    sections = [
        Section("Conclusion", [*_conclusion(survey, standing, grundy)]),
        Section("Mismatches", [*_findings(survey, "mismatch", survey.tally.mismatched, found)]),
        Section("Undecided", [*_findings(survey, "undecided", survey.tally.undecided, found)]),
        Section("Left out", [*standing.omissions()]),
    ]
    if results:
        sections += [
            Section("Results", [*_results(survey, found)]),
            Section("Effort", [*plots.effort(results), *plots.engines(results)]),
        ]
    sections += [cutting_section(grundy)] if grundy else []
    sections += (
        [Section("Reproduce", [*_reproduce(Recipe(folder, standing, survey.origins), grundy)])]
        if run or results
        else []
    )
    sections += [terms_section([survey])] if results else []
    caveats = [*standing.warnings(), *_proof(survey, standing, proof)]
    headline, tone = _headline(survey, standing, grundy)
    return Document(_subject(survey, run), headline, tone, caveats, [one for one in sections if one.blocks])


def _subject(survey: Survey, run: Run | None) -> str:
    reductions = list(survey.reductions) or ([(run.reduction, run.reconstruction)] if run else [])
    if not reductions:
        return "Stored results"
    played = dict.fromkeys(_named_rules(entry.result) for entry in survey.entries if entry.result.rules)
    rules = ", under " + " and ".join(played) if played else ""
    return f"3-Partition to Tetris by {' and '.join(reduction_title(*one) for one in reductions)}{rules}"


def _named_rules(result: Result) -> str:
    """Such as "srs rules with a hold"."""
    return f"{result.rules} rules" + f" with {' and '.join(result.variants)}" * bool(result.variants)


def _headline(survey: Survey, standing: Standing, grundy: Comparison | None) -> tuple[str, Tone]:
    """It says "all" only if nothing is missing, and is good only if nothing is open."""
    tally, instances = survey.tally, counted(survey.tally.total, "instance")
    whole = not (standing.partial or standing.left_out)
    tone: Tone = "open" if standing.partial or tally.undecided or not tally.total else "good"
    if tally.mismatched:
        parts, tone = [f"{counted(tally.mismatched, 'mismatch', 'mismatches')} in {instances}"], "bad"
    elif not tally.total and grundy and whole:
        return cutting_conclusion(grundy).text[:-1], TONES[grundy.verdict]
    elif not tally.total:
        parts = ["Nothing was tested" if standing.finished and standing.left_out else "No results yet"]
    elif tally.undecided:
        parts = [f"{tally.agreed.total():,} of {instances} agreed", f"{tally.undecided:,} undecided"]
    elif whole:
        parts = [f"All {instances} agree" if tally.total > 1 else "The one instance agrees"]
    else:
        parts = [f"{instances} agreed"]
    parts += [f"{tally.settled:,} not found blind"] if tally.settled else []
    if tally.not_certified:
        parts.append(clip(tally.not_certified, TEXT_LENGTH))
        tone = tone if tone == "bad" else "open"
    parts += [f"{count:,} {how}" for how, count in standing.left_out.items()]
    parts += ["the run is unfinished"] if standing.finished is False else []
    if grundy and grundy.verdict != "agree":
        parts.append(f"the Cutting Game's check {'failed' if grundy.verdict == 'mismatch' else 'is undecided'}")
        tone = tone if tone == "bad" else TONES[grundy.verdict]
    return "; ".join(parts), tone


def _proof(survey: Survey, standing: Standing, link: Link | None) -> Iterator[Text]:
    if standing.theorem:
        yield Text(f"The reduction is {PROVED} No proof assistant has checked it.", "caution", link=link)
        if survey.tally.mismatched:
            yield CONTRADICTED
    elif survey.tally.total:
        yield EVIDENCE


def _conclusion(survey: Survey, standing: Standing, grundy: Comparison | None) -> Iterator[Block]:
    tally, run = survey.tally, standing.run
    if tally.total or standing.left_out:
        yield Counts(
            [
                HeadlineCount("Agreed", tally.agreed.total(), "open" if standing.partial else "good"),
                HeadlineCount("Mismatched", tally.mismatched, "bad"),
                HeadlineCount("Undecided", tally.undecided, "open"),
                HeadlineCount("Certified", tally.certified),
                *standing.counts,
            ]
        )
    if standing.theorem:
        yield standing.theorem.statement
        if scaling := standing.theorem.scaling:
            scaled = sum(entry.result.scale != 1 for entry in survey.entries)
            yield Text(say("{}{}", scaling, f" That was done to {scaled:,} of the instances listed." * bool(scaled)))
    if standing.doubt:
        yield Text(standing.doubt, "caution")
    if not tally.total:
        yield Text("No 3-Partition instance has been compared with its game in this folder.")
        return
    yield Text(
        "An instance asks whether 3s numbers split into s triples that each sum to T. Each was solved directly, and "
        "its game was given to a blind search, which knows nothing of 3-Partition. "
        "Certified means that both answers have a certificate that a separate checker accepted."
        + ("" if run is None or run.options.get("certify") else " This run asked for none for a NO.")
    )
    if tally.settled:
        yield Text(
            f"The search left {counted(tally.settled, 'game')} unknown that the reduction's own forward map then won. "
            "The checker replayed that play, so the answer is YES, but it was not found blind.",
            "caution",
        )
    yield _answers(survey)
    yield _coverage(survey)
    yield from _cautions(survey, run)
    if grundy:
        yield cutting_conclusion(grundy)


def _answers(survey: Survey) -> Table:
    found = SEARCHED if survey.tally.settled else ANSWERS
    columns = [Column(""), *(Column(f"Tetris {answer}", numeric=True) for answer in found.values())]
    rows: list[list[Value]] = [
        [f"3-Partition {name}", *(survey.answers[direct, searched] for searched in found)]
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
    columns = [Column("s", numeric=True), Column("T"), *counts, Column("Largest decided blind")]
    return Table("Sizes covered", columns, [row(s, survey.sizes[s]) for s in sorted(survey.sizes)])


def _cautions(survey: Survey, run: Run | None) -> Iterator[Text]:
    yield from reduction_cautions(survey)
    for answer, claim in (("no", "sound"), ("yes", "complete")):
        if not any(survey.answers[answer, found] for found in ("yes", "no", "settled")):
            missing = f"No {ANSWERS[answer]} instance had its game decided"
            yield Text(f"{missing}, so this run does not test whether the reduction is {claim}.", "caution")
    if run and run.options.get("allow_out_of_bounds"):
        yield Text("Numbers outside T/4 < a < T/2 were allowed. A reduction makes no claim about those.", "caution")


def _findings(survey: Survey, verdict: Verdict, total: int, found: Replays) -> Iterator[Block]:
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
                [clip(line, TEXT_LENGTH) for line in (result.reason, found.causes.get(row)) if line],
                row,
            )
            for row, result in rows[:MAX_FINDINGS]
        ]
    )
    if total > MAX_FINDINGS:
        yield Text(f"These are the smallest {MAX_FINDINGS} of those listed; there are {total:,} in all.", "small")


def _results(survey: Survey, found: Replays) -> Iterator[Block]:
    if (listed := len(survey.entries)) < survey.tally.total:
        yield Text(
            f"The table and the plots hold {listed:,} of the {survey.tally.total:,} results: mismatches and undecided "
            "ones first, then a sample of the rest. The counts above and report.csv cover all."
        )
    yield from listing(survey.entries, found)


def _reproduce(recipe: Recipe, grundy: Comparison | None) -> Iterator[Block]:
    if (run := recipe.standing.run) is None:
        yield Text("The folder has no run.json, so the command, options and versions are not known.")
        return
    source = f" The reduction's source: {run.source.rstrip('.')}." if run.source else ""
    yield Text(f"The run began at {run.started.replace('T', ' ').replace('+00:00', ' UTC')}.{source}")
    yield from commands([recipe], grundy, recipe.folder)
    options = [(name.replace("_", "-"), spell_option(name, value)) for name, value in run.options.items()]
    yield Table("Options", [Column("Option"), Column("Value")], options)
    yield Table("Versions", [Column("Software"), Column("Version")], list(run.versions.items()))
