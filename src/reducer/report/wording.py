"""Words that the report of a run and the comparison of runs share."""

from collections.abc import Iterable, Iterator

from reducer.compare.result import GroupedNumbers, TetrisSide, Verdict
from reducer.partition.numbers import Number
from reducer.reductions.reduction import BUILT_IN, find_reduction, title
from reducer.report.document import Text, Tone
from reducer.report.survey import Survey
from reducer.system.text import clip

MAX_FINDINGS = 8
NAME_LENGTH = 120
TEXT_LENGTH = 400

ANSWERS = {"yes": "YES", "no": "NO", "unknown": "unknown"}
SEARCHED = ANSWERS | {"settled": "YES, not blind"}
TONES: dict[Verdict, Tone] = {"agree": "good", "mismatch": "bad", "undecided": "open"}

EVIDENCE = Text(
    "Agreement on instances is evidence for a reduction, not a proof of it: it says nothing about instances that were "
    "not tried. An undecided instance never counts as agreement.",
    "caution",
)
PROVED = "proved for every size under these rules: the checker accepted its proof as this report was written."
CONTRADICTED = Text(
    "Unless a mismatch is an instance outside the theorem's bounds, or one whose expected answer is wrong, it "
    "contradicts the proof. Then reducer itself is at fault, and neither can be trusted.",
    "caution",
)


def reduction_cautions(survey: Survey, *, of_rules: bool = True) -> Iterator[Text]:
    """What a reader must know before holding a mismatch against a paper."""
    for name, reconstructed in survey.reductions:
        if reconstructed:
            yield Text(
                f"{clip(name, NAME_LENGTH)} is a reconstruction from secondary descriptions, not from the paper's own "
                "figures. A mismatch speaks against the reconstruction before it speaks against the paper.",
                "caution",
            )
        family = name.partition(":")[0]
        own = find_reduction(family).rules if family in BUILT_IN else None
        if of_rules and own and (others := [rules for rules in survey.rules if rules != own]):
            played = " and ".join(others)
            yield Text(f"{name} was built for {own} rules. A mismatch under {played} does not refute that.", "caution")


def reduction_title(name: str, reconstructed: bool) -> str:
    return title(clip(name, NAME_LENGTH), reconstructed)


def searched(tetris: TetrisSide) -> str:
    return SEARCHED["settled" if tetris.settled else tetris.answer]


def spell_instance(target: Number, numbers: Iterable[Number]) -> str:
    """As the text format writes it."""
    return clip(f"{target}: {' '.join(map(str, numbers))}", TEXT_LENGTH)


def spell_groups(groups: GroupedNumbers | None) -> str:
    return clip(" | ".join(" ".join(map(str, group)) for group in groups or ()), TEXT_LENGTH)


def spell_option(name: str, value: object) -> str:
    if value is None and name in ("rules", "entry", "loss", "hold"):
        return "the reduction's own"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value)) or "none"
    return "none" if value is None else f"{value:g}" if isinstance(value, float) else str(value)
