"""The instances of several runs, matched up."""

import string
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal, TextIO, get_args

from reducer.compare.result import Result
from reducer.partition import Instance, prepare
from reducer.partition.numbers import Number
from reducer.report.rows import FLAGS, Measured, flags, left_out
from reducer.report.spreadsheet import Field, csv_writer
from reducer.report.survey import Survey
from reducer.report.wording import spell_option
from reducer.system.text import clip

Change = Literal["answer", "verdict", "undecided", "none", "not shared"]
"""YES against NO; the same answers judged otherwise; some run left it open; no change; only one run has it."""

_LABEL_LENGTH = 40


@dataclass(frozen=True, slots=True)
class MatchedInstance:
    """One instance, with what each run that has it made of it. `size` is the sum of its prepared numbers."""

    name: str
    family: str
    target: Number
    numbers: tuple[Number, ...]
    size: int
    measured: dict[Survey, Measured]

    @property
    def s(self) -> int:
        return len(self.numbers) // 3

    @property
    def answer(self) -> str:
        """To 3-Partition, if the runs that have one share it."""
        known = {each.partition_answer for each in self.measured.values()} - {"unknown"}
        return known.pop() if len(known) == 1 else "unknown"

    @property
    def change(self) -> Change:
        if len(self.measured) < 2:
            return "not shared"
        every = self.measured.values()
        verdicts = {each.verdict for each in every}
        direct, searched = {each.partition_answer for each in every}, {each.tetris_answer for each in every}
        if {"yes", "no"} <= direct or {"yes", "no"} <= searched:
            return "answer"
        if len(verdicts - {"undecided"}) > 1:
            return "verdict"
        return "undecided" if "undecided" in verdicts else "none"

    @property
    def stands_out(self) -> bool:
        return self.change in ("answer", "verdict", "undecided") or any(m.is_mismatch for m in self.measured.values())


def match_runs(runs: Sequence[Survey]) -> list[MatchedInstance]:
    """Read and label the runs. Instances that stand out come first. Names and the order of numbers do not matter."""
    matched: dict[object, MatchedInstance] = {}
    for run, letter in zip(runs, string.ascii_uppercase, strict=False):
        run.letter, seen = letter, Counter[object]()
        for result in run.results():
            if result.tetris.game_file:
                run.smallest = min(run.smallest or result, result, key=_shortness)
            seen[instance := (result.target, tuple(sorted(result.numbers)))] += 1
            if (key := (instance, seen[instance])) not in matched:
                size = _size(result, run)
                matched[key] = MatchedInstance(result.name, result.family, result.target, result.numbers, size, {})
            matched[key].measured[run] = Measured.of(result)
    _label(runs)
    return sorted(matched.values(), key=_order)


def _shortness(result: Result) -> tuple[bool, int, str]:
    """One group shows too little of a construction."""
    return result.s == 1, result.tetris.pieces or 0, result.name


def _size(result: Result, run: Survey) -> int:
    if not result.steps:
        return int(result.s * result.target)
    bounds = bool(run.options.get("allow_out_of_bounds"))
    return sum(prepare(Instance(result.numbers, result.target), allow_out_of_bounds=bounds).numbers)


def _order(instance: MatchedInstance) -> tuple[object, ...]:
    change = get_args(Change).index(instance.change)
    name = "" if instance.family == "other" else instance.name
    return not instance.stands_out, change, instance.family, instance.s, instance.target, name


def _label(runs: Sequence[Survey]) -> None:
    """The reduction and the rules. Where those are the same: the options that differ, or else the folder."""
    plain = {
        run: ", ".join(clip(each, _LABEL_LENGTH) for each in (Path(run.reduction).name, run.rules) if each)
        for run in runs
    }
    for run in runs:
        twins = [other for other in runs if plain[other] == plain[run]]
        names = [name for name in run.options if len({repr(other.options.get(name)) for other in twins}) > 1]
        ways: tuple[Callable[[Survey], str], ...] = (
            partial(_options, [name for name in names if name not in ("timeout", "memory")]),
            partial(_options, names),
            lambda each: clip(each.folder.resolve().name, _LABEL_LENGTH),
            lambda each: each.letter,
        )
        telling = next(way for way in ways if len(set(map(way, twins))) == len(twins))
        run.label = plain[run] if len(twins) == 1 else f"{plain[run]}, {telling(run)}"


def _options(names: Sequence[str], run: Survey) -> str:
    return ", ".join(_option(name, run.options.get(name)) for name in names[:2])


def _option(name: str, value: object) -> str:
    """As it is typed, without the dashes in front."""
    typed = name.replace("_", "-")
    if isinstance(value, bool):
        return typed if value else f"no-{typed}"
    return f"{typed} {clip(spell_option(name, value), _LABEL_LENGTH)}"


def comparison_rows(file: TextIO, runs: Sequence[Survey], instances: Sequence[MatchedInstance]) -> None:
    """report.csv: the instances, and then a row for each input that a run left out."""
    names = (*Measured._fields, *FLAGS, "reduction", "rules")
    headings = ("name", "target", "numbers", "change", "family", "s", "size")
    add = csv_writer(file, [*headings, *(f"{run.letter}_{name}" for run in runs for name in names)])
    constant = {run: (*flags(run), run.reduction, run.rules) for run in runs}
    absent = (None,) * len(Measured._fields)

    def by_run(known: Mapping[Survey, Sequence[Field]]) -> Iterator[Field]:
        for run in runs:
            yield from (*known.get(run, absent), *constant[run])

    for each in instances:
        add([each.name, each.target, each.numbers, each.change, each.family, each.s, each.size, *by_run(each.measured)])
    for run in runs:
        for fields in left_out(run, Measured._fields):
            add([None, None, None, "left out", None, None, None, *by_run({run: fields})])
