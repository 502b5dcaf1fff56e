"""The instances of several runs, matched up."""

import string
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from reducer.report.spreadsheet import Field
from reducer.report.survey import Survey
from reducer.verify.result import Number, Run, read_results, read_run

LETTERS = string.ascii_uppercase

Change = Literal["answer", "verdict", "undecided", "none", "not shared"]
"""YES against NO; the same answers judged otherwise; some run left it open; no change; only one run has it."""


class Brief(NamedTuple):
    """What a comparison needs of a result."""

    verdict: str
    partition_answer: str
    tetris_answer: str
    partition_seconds: float
    tetris_seconds: float
    tetris_states: int


@dataclass(frozen=True)
class Compared:
    """One run. `survey` has its counts."""

    letter: str
    folder: Path
    run: Run | None
    survey: Survey


@dataclass(frozen=True)
class Row:
    """One instance, with its result in each run that has it, by the run's letter."""

    name: str
    target: Number
    numbers: tuple[Number, ...]
    briefs: dict[str, Brief]

    @property
    def change(self) -> Change:
        if len(self.briefs) < 2:
            return "not shared"
        briefs = self.briefs.values()
        verdicts = {brief.verdict for brief in briefs}
        direct, searched = {brief.partition_answer for brief in briefs}, {brief.tetris_answer for brief in briefs}
        if {"yes", "no"} <= direct or {"yes", "no"} <= searched:
            return "answer"
        if len(verdicts - {"undecided"}) > 1:
            return "verdict"
        return "undecided" if "undecided" in verdicts else "none"


def match_runs(folders: Sequence[Path]) -> tuple[list[Compared], list[Row]]:
    """The runs, and their instances with the changed ones first. Names and the order of numbers do not matter."""
    runs = [
        Compared(letter, folder, read_run(folder), Survey()) for letter, folder in zip(LETTERS, folders, strict=False)
    ]
    rows: dict[object, Row] = {}
    for run in runs:
        seen: Counter[object] = Counter()
        for result in map(run.survey.count, read_results(run.folder)):
            seen[instance := (result.target, tuple(sorted(result.numbers)))] += 1
            row = rows.setdefault((instance, seen[instance]), Row(result.name, result.target, result.numbers, {}))
            direct, searched = result.partition, result.tetris
            row.briefs[run.letter] = Brief(
                result.kind or result.verdict,
                direct.answer,
                searched.answer,
                direct.seconds,
                searched.seconds,
                searched.states,
            )
    return runs, sorted(rows.values(), key=lambda row: get_args(Change).index(row.change))


def csv_headings(runs: Sequence[Compared]) -> list[str]:
    return ["name", "target", "numbers", "change", *(f"{run.letter}_{name}" for run in runs for name in Brief._fields)]


def csv_row(runs: Sequence[Compared], row: Row) -> list[Field]:
    briefs = (row.briefs.get(run.letter, [None] * len(Brief._fields)) for run in runs)
    numbers = f"[{', '.join(map(str, row.numbers))}]"
    return [row.name, row.target, numbers, row.change, *(field for brief in briefs for field in brief)]
