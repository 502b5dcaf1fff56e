"""What a report says whether it has one run or several: how far they can be trusted, and how to repeat them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import get_args

from reducer.grundy import Comparison
from reducer.reductions.reduction import BUILT_IN, find_reduction
from reducer.report.cutting import CUTTING, cutting_blocks
from reducer.report.document import Block, Items, Link, Sections, Text, Tone, words
from reducer.report.reproduce import reproduce
from reducer.report.survey import Omission, Survey
from reducer.report.wording import ANSWERS, clip_name, clip_text
from reducer.runs.stored import Batch
from reducer.system.text import counted, series

Runs = Sequence[Survey]

METHOD = (
    "An instance asks whether 3s numbers split into s triples that each sum to T. Each was solved directly. It was "
    "also reduced to a game of Tetris, and that was given to a blind search, which knows nothing of 3-Partition. The "
    "two answers agree if they are equal."
)
CERTIFIED = "Certified means that a separate checker accepted a certificate for each of the two answers."

_WHY: dict[Omission, str] = {
    "refused": "as bad input. Nothing was tested there",
    "skipped": "by a precondition of the reduction, which makes no claim there. That is no fault, and not undecided",
}
_TERMS = (
    "s and T: an instance of 3-Partition is 3s numbers. It is a YES if they split into s triples that each sum to T.",
    "Block and bucket: a reduction turns each number into a block of pieces, and builds a bucket in the board for each "
    "triple.",
    "Blind: the search sees the board, the queue, the rules and the goal, and nothing of the instance.",
    "State: a position that the search holds after some pieces. A game is a NO once no state is left alive.",
    "Forward and backward map: the reduction's own recipes, from triples to a winning play and back.",
    "Wells: the regions of the board that a winning play must fill exactly. The search finds them by itself, and its "
    "method of that name follows each one apart.",
)
_METHODS = {
    "counters": "Counters: the method that keeps only the depth of each deep column.",
    "spare": "Spare: the method that looks for a win with a few cells to spare, or with a hold.",
    "boards": "Boards: the method that follows whole boards, piece by piece.",
    "beam": "Beam: the method that follows only the most promising boards. It never says NO.",
    "plain": "Plain: the method that tries every play, with no pruning.",
}


def headline(opening: str, tone: Tone, runs: Runs, grundy: Comparison | None) -> tuple[str, Tone]:
    """`opening`, and then all that is missing. The `tone` stays good only if nothing is open."""
    clauses, tones, tallies = [opening], [tone], [run.tally for run in runs]
    if settled := sum(tally.settled for tally in tallies):
        clauses.append(f"{settled:,} not found blind")
    if uncertified := sum(tally.uncertified.total() for tally in tallies):
        clauses.append(clip_text(tallies[0].not_certified) if len(runs) == 1 else f"{uncertified:,} NO not certified")
    if uncertified or any(run.partial or run.tally.undecided for run in runs):
        tones.append("open")
    clauses += _gaps(runs)
    if grundy and grundy.verdict != "agree":
        clauses.append(f"the Cutting Game's check {'failed' if grundy.verdict == 'mismatch' else 'is undecided'}")
        tones.append(CUTTING[grundy.verdict][1])
    return "; ".join(clauses), max(tones, key=get_args(Tone).index)


def _gaps(runs: Runs) -> list[str]:
    having: dict[str, list[str]] = {}
    for run in runs:
        gaps, unfinished = [f"{count:,} {how}" for how, count in run.left_out.items()], run.finished is False
        if len(runs) == 1:
            return gaps + ["the run is unfinished"] * unfinished
        if gaps or unfinished:
            having.setdefault(series(gaps + ["unfinished"] * unfinished), []).append(run.label)
    return [f"{gap} in {'every run' if len(who) == len(runs) else series(who)}" for gap, who in having.items()]


def caveats(runs: Runs, proof: Link | None = None) -> Iterator[Text]:
    """Whether each run came to its end, and whether it is evidence or has a proof."""
    for run in runs:
        subject = f"The run {run.label}" if run.label else "This run"
        if run.record and run.finished is False:
            stops = " ".join(_stop(batch) for batch in run.record.batches if not batch.finished)
            unfinished = f"{subject} is unfinished: it was stopped, or is still going."
            yield Text(f"{unfinished} {stops} The same command resumes it.", "caution")
        if run.record and run.finished is None:
            yield Text(f"{subject} has no record of whether it finished, or of any input that it refused.", "caution")
    if proved := [run for run in runs if run.theorem]:
        which = f"In {'; '.join(run.label for run in proved)}, the" if len(runs) > 1 else "The"
        accepted = "the checker accepted its proof as this report was written. No proof assistant has checked it."
        yield Text(f"{which} reduction is proved for every size under these rules: {accepted}", "caution", link=proof)
    if any(run.tally.mismatched for run in proved):
        yield Text(
            "Unless a mismatch is an instance outside the theorem's bounds, or one whose expected answer is wrong, it "
            "contradicts the proof. Then reducer itself is at fault, and neither can be trusted.",
            "caution",
        )
    if any(run.tally.total and not run.theorem for run in runs):
        yield Text(
            "Agreement on instances is evidence for a reduction, not a proof of it: it says nothing about instances "
            "that were not tried. An undecided instance never counts as agreement.",
            "caution",
        )


def _stop(batch: Batch) -> str:
    """Which input it was, how much of it was done, and where it stood."""
    inputs = clip_text(series(Path(each).name or each for each in batch.inputs)) or "its input"
    total = batch.total
    done = counted(batch.done, "instance") if total is None else f"{batch.done:,} of {counted(total, 'instance')}"
    places = "; ".join(map(clip_text, batch.stopped_at))
    return f"Of {inputs}, {done} had a result." + f" It stopped at {places}." * bool(places)


def cautions(runs: Runs, grundy: Comparison | None) -> Iterator[Text]:
    """What a reader must know before holding a mismatch against a paper, or agreement in its favour."""
    yield from (Text(caution, "caution") for caution in dict.fromkeys(_cautions(runs)))
    if grundy:
        yield Text(f"{CUTTING[grundy.verdict][0]}.", "plain" if grundy.verdict == "agree" else "caution")


def _cautions(runs: Runs) -> Iterator[str]:
    for run in runs:
        if run.label and run.tally.not_certified:  # the headline of a single run has the reasons
            yield f"In the run {run.label}: {clip_text(run.tally.not_certified)}."
        if run.doubt:
            yield f"In the run {run.label}, " * bool(run.label) + run.doubt
        for name, reconstructed in run.reductions.items():
            if reconstructed:
                yield (
                    f"{clip_name(name)} is a reconstruction from secondary descriptions, not from the paper's own "
                    "figures. A mismatch speaks against the reconstruction before it speaks against the paper."
                )
            family = name.partition(":")[0]
            own = find_reduction(family).rules if family in BUILT_IN else None
            others = " and ".join(rules for rules in run.played if rules != own)
            if own and others and (len(runs) == 1 or run.tally.mismatched):  # a study varies the rules on purpose
                yield f"{name} was built for {own} rules. A mismatch under {others} does not refute that."
    pairs = {pair for run in runs for pair in run.answers}
    decided = {direct for direct, searched in pairs if searched != "unknown"}
    for answer, claim in (("no", "sound"), ("yes", "complete")):
        if pairs and answer not in decided:
            missing = f"No {ANSWERS[answer]} instance had its game decided"
            yield f"{missing}, so this report does not test whether the reduction is {claim}."
    if any(run.options.get("allow_out_of_bounds") for run in runs):
        yield "Numbers outside T/4 < a < T/2 were allowed, in groups of any size. A reduction makes no claim there."


def left_out(runs: Runs) -> Iterator[Block]:
    for run in runs:
        where = f" in the run {run.label}," * bool(run.label)
        for how, count in run.left_out.items():
            yield Text(f"{counted(count, 'input was', 'inputs were')} {how}{where} {_WHY[how]}.")
            yield Items("", words("Place and cause"), [[clip_text(line)] for line in run.omissions(how)])


def closing(runs: Runs, grundy: Comparison | None, home: Path) -> Sections:
    """`home` is the folder that the report is about: one run's, or a study's."""
    used = {method for run in runs for method in run.methods}
    terms = (*_TERMS, *(text for method, text in _METHODS.items() if method in used)) if used else ()
    return {
        "Sprague-Grundy": cutting_blocks(grundy) if grundy else (),
        "Reproduce": reproduce(runs, grundy, home) if used or any(run.record for run in runs) else (),
        "Terms": [Text(term, "small") for term in terms],
    }
