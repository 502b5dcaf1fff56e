"""The instances of several runs, matched up."""

import string
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from reducer.compare.result import Result, TimedStage
from reducer.partition import Instance, prepare
from reducer.partition.numbers import Number
from reducer.report.survey import Survey
from reducer.report.wording import spell_option
from reducer.system.text import clip

Change = Literal["answer", "verdict", "undecided", "none", "not shared"]
"""YES against NO; the same answers judged otherwise; some run left it open; no change; only one run has it."""

_LABEL_LENGTH = 40


def _cpu_seconds(stage: TimedStage, result: Result) -> float | None:
    return result.cpu_seconds[stage]


FIELDS: dict[str, Callable[[Result], Any]] = {
    "name": lambda result: result.name,
    "s": lambda result: result.s,
    "target": lambda result: result.target,
    "numbers": lambda result: result.numbers,
    "expected": lambda result: result.expected,
    "reduction": lambda result: result.reduction,
    "reconstruction": lambda result: result.reconstruction,
    "rules": lambda result: result.rules,
    "scale": lambda result: result.scale,
    "verdict": lambda result: result.verdict,
    "kind": lambda result: result.kind,
    "reason": lambda result: result.reason,
    "partition_answer": lambda result: result.partition.answer,
    "partition_method": lambda result: result.partition.method,
    "partition_effort": lambda result: result.partition.effort,
    "partition_seconds": lambda result: result.partition.seconds,
    "partition_certified": lambda result: result.partition.certified,
    "tetris_answer": lambda result: result.tetris.answer,
    "tetris_method": lambda result: result.tetris.method,
    "tetris_states": lambda result: result.tetris.states,
    "tetris_seconds": lambda result: result.tetris.seconds,
    "tetris_certified": lambda result: result.tetris.certified,
    "width": lambda result: result.tetris.width,
    "height": lambda result: result.tetris.height,
    "pieces": lambda result: result.tetris.pieces,
    "entry": lambda result: result.entry,
    "loss": lambda result: result.loss,
    "hold": lambda result: result.hold,
    "own_rotation": lambda result: result.rotation is not None,
    "tetris_settled": lambda result: result.tetris.settled,
    "family": lambda result: result.family,
    **{f"{stage}_cpu_seconds": partial(_cpu_seconds, stage) for stage in get_args(TimedStage)},
}
"""The facts of a result, by their headings in the CSV of a run."""


class Measured(NamedTuple):
    """What a comparison needs of a result: its columns in the CSV. Plain `seconds` went by on the clock."""

    verdict: str
    partition_answer: str
    tetris_answer: str
    partition_seconds: float
    tetris_seconds: float
    tetris_states: int
    tetris_settled: bool
    tetris_method: str | None
    reason: str | None
    id: str
    partition_method: str | None
    partition_effort: int
    partition_certified: bool
    tetris_certified: bool
    scale: int
    pieces: int | None
    width: int | None
    height: int | None
    reducing_cpu_seconds: float | None
    solving_cpu_seconds: float | None
    searching_cpu_seconds: float | None
    mapping_cpu_seconds: float | None
    certifying_partition_cpu_seconds: float | None
    certifying_tetris_cpu_seconds: float | None

    @classmethod
    def of(cls, result: Result) -> "Measured":
        own = {"verdict": result.kind or result.verdict, "id": result.id}
        return cls._make([own[name] if name in own else FIELDS[name](result) for name in cls._fields])

    @property
    def blind_answer(self) -> str:
        return "unknown" if self.tetris_settled else self.tetris_answer

    @property
    def is_mismatch(self) -> bool:
        return self.verdict not in ("agree", "undecided")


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
