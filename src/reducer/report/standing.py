"""How far a run can be trusted: what it left out, whether it came to its end, and whether its reduction is proved."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from reducer.check.scheme.judge import check_proof, read_proof
from reducer.diagnosis.facts import series
from reducer.errors import InputError
from reducer.report.document import Block, HeadlineCount, Items, Text
from reducer.report.theorem.claim import ProvedScheme
from reducer.report.wording import TEXT_LENGTH
from reducer.runs.stored import Batch, Run, read_run
from reducer.schemes import parse_scheme
from reducer.system.budget import OutOfBudget
from reducer.system.text import clip, counted
from reducer.tetris import Variant

PROOF_FILES = ("proof.json", "proof.json.gz")
"""Where a report looks for the proof of its reduction, in the folder of the run."""

FLAGS = ("run_finished", "proved")
"""The columns of a CSV file for `Standing.flags`."""

_CHECK_SECONDS = 120

Omission = Literal["refused", "skipped"]

_WHY: dict[Omission, str] = {
    "refused": "as bad input. Nothing was tested there",
    "skipped": "by a precondition of the reduction, which makes no claim there. That is no fault, and not undecided",
}


@dataclass(frozen=True)
class Standing:
    """`theorem` is what the checker has just accepted for the run's scheme and rules, and `doubt` why it did not."""

    run: Run | None
    theorem: ProvedScheme | None = None
    doubt: str | None = None

    @property
    def finished(self) -> bool | None:
        return self.run.finished if self.run else None

    @property
    def left_out(self) -> dict[Omission, int]:
        counts: dict[Omission, int] = {"refused": self.run.refused, "skipped": self.run.skipped} if self.run else {}
        return {how: count for how, count in counts.items() if count}

    @property
    def partial(self) -> bool:
        """Whether some of the input that the reduction is for has no result."""
        return self.finished is False or "refused" in self.left_out

    @property
    def counts(self) -> list[HeadlineCount]:
        return [
            HeadlineCount(how.title(), n, "open" if how == "refused" else "plain") for how, n in self.left_out.items()
        ]

    @property
    def flags(self) -> tuple[int | None, int]:
        return None if self.finished is None else int(self.finished), int(self.theorem is not None)

    def lines(self, how: Omission) -> list[str]:
        """The place and cause of each, and a last line for those that the folder only counted."""
        lines = [] if self.run is None else [*(self.run.refusals if how == "refused" else self.run.skips)]
        rest = self.left_out.get(how, 0) - len(lines)
        return lines + [f"and {rest:,} more, which the folder counts but does not list"] * (rest > 0)

    def warnings(self, subject: str = "This run") -> Iterator[Text]:
        if self.run and self.finished is False:
            stops = " ".join(_stop(batch) for batch in self.run.batches if not batch.finished)
            unfinished = f"{subject} is unfinished: it was stopped, or is still going."
            yield Text(f"{unfinished} {stops} The same command resumes it.", "caution")
        if self.run and self.finished is None:
            yield Text(f"{subject} has no record of whether it finished, or of any input that it refused.", "caution")

    def omissions(self, where: str = "") -> Iterator[Block]:
        for how, count in self.left_out.items():
            yield Text(f"{counted(count, 'input')} {'was' if count == 1 else 'were'} {how}{where} {_WHY[how]}.")
            yield Items("Place and cause", [clip(line, TEXT_LENGTH) for line in self.lines(how)])


def _stop(batch: Batch) -> str:
    """Which input it was, how much of it was done, and where it stood."""
    inputs = clip(series(Path(each).name or each for each in batch.inputs), TEXT_LENGTH) or "its input"
    done = (
        counted(batch.done, "instance")
        if batch.total is None
        else f"{batch.done:,} of {counted(batch.total, 'instance')}"
    )
    places = "; ".join(clip(place, TEXT_LENGTH) for place in batch.stopped_at)
    return f"Of {inputs}, {done} had a result." + f" It stopped at {places}." * bool(places)


def read_standing(folder: Path) -> Standing:
    """A stored proof counts for nothing until it has been checked here. Raises InputError for a damaged run."""
    run = read_run(folder)
    proof = next((folder / name for name in PROOF_FILES if (folder / name).exists()), None)
    if run is None or proof is None:
        return Standing(run)
    try:
        return Standing(run, theorem=_theorem(run, proof))
    except (InputError, OutOfBudget) as error:
        cause = clip(str(error).removeprefix(f"{proof}: "), TEXT_LENGTH)
        return Standing(
            run, doubt=f"{proof.name} was not accepted as a proof for this reduction and these rules: {cause}."
        )


def _theorem(run: Run, file: Path) -> ProvedScheme:
    """The scheme is the one that the run recorded, since its file may have been edited since."""
    if run.scheme is None:
        raise InputError("the run recorded no scheme, and only a scheme can be proved")
    if run.rotation is not None:
        raise InputError("a proof covers the built-in rule sets only")
    variant = Variant.typed(*(run.options.get(name) for name in ("rules", "entry", "loss", "hold")))
    scheme, proof = parse_scheme(run.scheme, run.reduction).under(variant), read_proof(file)
    judgement = check_proof(scheme, proof, timeout=_CHECK_SECONDS)
    if not judgement.proves:
        raise InputError(str(judgement.fault))
    return ProvedScheme(scheme, proof, judgement, str(run.options.get("reduction") or run.reduction), file)
