"""The report of one run: the conclusion, then what went wrong, every result, and the effort."""

from collections.abc import Iterator, Sequence

from reducer.compare.result import Result, Verdict
from reducer.grundy import Comparison
from reducer.reductions.reduction import title
from reducer.report import frame, plots
from reducer.report.cutting import CUTTING
from reducer.report.document import Block, Counts, Document, Link, Table, Text, Tone, Value, figures, words
from reducer.report.listing import listing
from reducer.report.replays import Replays
from reducer.report.survey import ListedResult, Size, Survey
from reducer.report.wording import (
    ANSWERS,
    MAX_FINDINGS,
    SEARCHED,
    clip_name,
    clip_text,
    findings,
    spell_instance,
    spell_range,
)
from reducer.system.text import counted


def run_document(run: Survey, entries: list[ListedResult], grundy: Comparison | None, proof: Link | None) -> Document:
    results, found = [entry.result for entry in entries], Replays({(row, run): one for row, one in enumerate(entries)})
    sections = {
        "Conclusion": [*_conclusion(run, results), *frame.cautions([run], grundy if results else None)],
        "Mismatches": _findings(run, results, "mismatch", found),
        "Undecided": _findings(run, results, "undecided", found),
        "Left out": frame.left_out([run]),
        "Results": listing(run, entries, found) if entries else (),
        "Effort": [*plots.effort(results), *plots.engines(results)],
        **frame.closing([run], grundy, run.folder),
    }
    return Document(_subject(run, results), *_headline(run, grundy), frame.caveats([run], proof), sections)


def _subject(run: Survey, results: Sequence[Result]) -> str:
    reductions = run.reductions or ({run.record.reduction: run.record.reconstruction} if run.record else {})
    if not reductions:
        return "Stored results"
    by = " and ".join(title(clip_name(name), reconstructed) for name, reconstructed in reductions.items())
    played = dict.fromkeys((result.rules, " and ".join(result.variants)) for result in results if result.rules)
    under = " and ".join(f"{rules} rules" + f" with {variants}" * bool(variants) for rules, variants in played)
    return f"3-Partition to Tetris by {by}" + f", under {under}" * bool(under)


def _headline(run: Survey, grundy: Comparison | None) -> tuple[str, Tone]:
    """It says "all" only if nothing is missing."""
    tally, instances = run.tally, counted(run.tally.total, "instance")
    whole = not (run.partial or run.left_out)
    if tally.mismatched:
        opening = f"{counted(tally.mismatched, 'mismatch', 'mismatches')} in {instances}"
    elif not tally.total and grundy and whole:
        return CUTTING[grundy.verdict]
    elif not tally.total:
        opening = "Nothing was tested" if run.finished and run.left_out else "No results yet"
    elif tally.undecided:
        opening = f"{tally.agreed.total():,} of {instances} agreed; {tally.undecided:,} undecided"
    elif whole:
        opening = f"All {instances} agree" if tally.total > 1 else "The one instance agrees"
    else:
        opening = f"{instances} agreed"
    return frame.headline(opening, "bad" if tally.mismatched else "good" if tally.total else "open", [run], grundy)


def _conclusion(run: Survey, results: Sequence[Result]) -> Iterator[Block]:
    tally = run.tally
    if tally.total or run.left_out:
        yield Counts.of(
            [
                ("Agreed", tally.agreed.total(), "open" if run.partial else "good"),
                ("Mismatched", tally.mismatched, "bad"),
                ("Undecided", tally.undecided, "open"),
                ("Certified", tally.certified, "plain"),
                *((how.title(), count, "open" if how == "refused" else "plain") for how, count in run.left_out.items()),
            ]
        )
    if run.theorem:
        yield run.theorem.statement
        if scaling := run.theorem.scaling:
            scaled = sum(result.scale != 1 for result in results)
            yield Text(scaling + f" That was done to {scaled:,} of the instances listed." * bool(scaled))
    if not tally.total:
        yield Text("No 3-Partition instance has been compared with its game in this folder.")
        return
    unasked = " This run asked for none for a NO." * bool(run.record and not run.options.get("certify"))
    yield Text(f"{frame.METHOD} {frame.CERTIFIED}{unasked}")
    if tally.settled:
        yield Text(
            f"The search left {counted(tally.settled, 'game')} unknown that the reduction's own forward map then won. "
            "The checker replayed that play, so the answer is YES, but it was not found blind.",
            "caution",
        )
    found = SEARCHED if tally.settled else ANSWERS
    rows: list[list[Value]] = [
        [f"3-Partition {name}", *(run.answers[direct, searched] for searched in found)]
        for direct, name in ANSWERS.items()
    ]
    yield Table("The two answers", words("") + figures(*(f"Tetris {name}" for name in found.values())), rows)
    counts = figures("Agreed YES", "Agreed NO", "Mismatched", "Undecided")
    columns = figures("s") + words("T") + counts + words("Largest decided blind")
    yield Table("Sizes covered", columns, [_covered(s, run.sizes[s]) for s in sorted(run.sizes)])


def _covered(s: int, size: Size) -> list[Value]:
    counts = size.tally.agreed_on("yes"), size.tally.agreed_on("no"), size.tally.mismatched, size.tally.undecided
    return [s, spell_range(size.targets), *counts, size.largest and "{1:,} x {2:,}, {0:,} pieces".format(*size.largest)]


def _findings(run: Survey, results: Sequence[Result], verdict: Verdict, found: Replays) -> Iterator[Block]:
    def card(row: int, result: Result) -> list[Value]:
        lines = tuple(clip_text(line) for line in (result.reason, found.causes.get((row, run))) if line)
        return [clip_name(result.name), result.kind or verdict, spell_instance(result.target, result.numbers), lines]

    rows = sorted((result.s, result.target, row) for row, result in enumerate(results) if result.verdict == verdict)
    if rows and verdict == "mismatch":
        yield Text(f"By kind: {', '.join(f'{count:,} {kind}' for kind, count in run.kinds.most_common())}.")
    cards = {row: card(row, results[row]) for _, _, row in rows[:MAX_FINDINGS]}
    yield from findings(cards, run.tally.mismatched if verdict == "mismatch" else run.tally.undecided, "smallest")
