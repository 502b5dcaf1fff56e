"""The instances of several runs, matched up."""

import string
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, TextIO, get_args

from reducer.compare.result import Number, read_results
from reducer.report.spreadsheet import Field, csv_writer
from reducer.report.standing import FLAGS, Standing, read_standing
from reducer.report.survey import Survey

LETTERS = string.ascii_uppercase

Change = Literal["answer", "verdict", "undecided", "none", "not shared"]
"""YES against NO; the same answers judged otherwise; some run left it open; no change; only one run has it."""


class Brief(NamedTuple):
    """What a comparison needs of a result. A yes that is `tetris_settled` came from the forward map."""

    verdict: str
    partition_answer: str
    tetris_answer: str
    partition_seconds: float
    tetris_seconds: float
    tetris_states: int
    tetris_settled: int
    tetris_method: str | None
    reason: str | None
    id: str


@dataclass(frozen=True)
class Compared:
    """One run. `survey` has its counts."""

    letter: str
    folder: Path
    standing: Standing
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
        Compared(letter, folder, read_standing(folder), Survey())
        for letter, folder in zip(LETTERS, folders, strict=False)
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
                int(searched.settled),
                searched.method,
                result.reason,
                result.id,
            )
    return runs, sorted(rows.values(), key=lambda row: get_args(Change).index(row.change))


def write_table(file: TextIO, runs: Sequence[Compared], rows: Sequence[Row]) -> None:
    """report.csv: the instances, and then a row for each input that a run left out."""
    names = (*Brief._fields, *FLAGS)
    add = csv_writer(file, ["name", "target", "numbers", "change", *(f"{r.letter}_{n}" for r in runs for n in names)])

    def by_run(known: Mapping[str, Mapping[str, Field]]) -> Iterator[Field]:
        for run in runs:
            yield from (*map(known.get(run.letter, {}).get, Brief._fields), *run.standing.flags)

    for row in rows:
        briefs = {letter: brief._asdict() for letter, brief in row.briefs.items()}
        add([row.name, row.target, f"[{', '.join(map(str, row.numbers))}]", row.change, *by_run(briefs)])
    for run in runs:
        for how in run.standing.left_out:
            for line in run.standing.lines(how):
                add([None, None, None, "left out", *by_run({run.letter: {"verdict": how, "reason": line}})])
