"""The instances of several runs, matched up."""

import string
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple, TextIO, get_args

from reducer.compare.result import Result
from reducer.partition import Instance, prepare
from reducer.partition.numbers import Number
from reducer.report.spreadsheet import Field, csv_writer
from reducer.report.standing import FLAGS, Standing, read_standing
from reducer.report.survey import Survey
from reducer.report.wording import spell_option
from reducer.runs.stored import read_results
from reducer.system.text import clip

Change = Literal["answer", "verdict", "undecided", "none", "not shared"]
"""YES against NO; the same answers judged otherwise; some run left it open; no change; only one run has it."""

_LABEL_LENGTH = 40


class Measured(NamedTuple):
    """What a comparison needs of a result: its columns in the CSV. Plain `seconds` went by on the clock."""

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
    partition_method: str | None
    partition_effort: int
    partition_certified: int
    tetris_certified: int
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
        direct, game = result.partition, result.tetris
        return cls(
            verdict=result.kind or result.verdict,
            partition_answer=direct.answer,
            tetris_answer=game.answer,
            partition_seconds=direct.seconds,
            tetris_seconds=game.seconds,
            tetris_states=game.states,
            tetris_settled=int(game.settled),
            tetris_method=game.method,
            reason=result.reason,
            id=result.id,
            partition_method=direct.method,
            partition_effort=direct.effort,
            partition_certified=int(direct.certified),
            tetris_certified=int(game.certified),
            scale=result.scale,
            pieces=game.pieces,
            width=game.width,
            height=game.height,
            **{f"{stage}_cpu_seconds": seconds for stage, seconds in result.cpu_seconds.items()},
        )

    @property
    def blind_answer(self) -> str:
        return "unknown" if self.tetris_settled else self.tetris_answer

    @property
    def is_mismatch(self) -> bool:
        return self.verdict not in ("agree", "undecided")


@dataclass(eq=False)
class ComparedRun:
    """`letter` names it in the CSV, and `label` to a reader. `smallest` is the result with the shortest game."""

    letter: str
    folder: Path
    standing: Standing
    survey: Survey = field(default_factory=Survey)
    smallest: Result | None = None
    label: str = ""

    @property
    def options(self) -> Mapping[str, object]:
        return self.standing.run.options if self.standing.run else {}

    @property
    def reduction(self) -> str:
        names = [name for name, _ in self.survey.reductions]
        return " and ".join(names) or (self.standing.run.reduction if self.standing.run else self.folder.name)

    @property
    def rules(self) -> str:
        return " and ".join(self.survey.rules) or str(self.options.get("rules") or "")


@dataclass(frozen=True, slots=True)
class MatchedInstance:
    """One instance, with what each run that has it made of it. `size` is the sum of its prepared numbers."""

    name: str
    family: str
    target: Number
    numbers: tuple[Number, ...]
    size: int
    measured: dict[ComparedRun, Measured]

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


def match_runs(folders: Sequence[Path]) -> tuple[list[ComparedRun], list[MatchedInstance]]:
    """The runs, and their instances with those that stand out first. Names and the order of numbers do not matter."""
    letters = zip(string.ascii_uppercase, folders, strict=False)
    runs = [ComparedRun(letter, folder, read_standing(folder)) for letter, folder in letters]
    matched: dict[object, MatchedInstance] = {}
    for run in runs:
        seen: Counter[object] = Counter()
        for result in map(run.survey.count, read_results(run.folder)):
            if result.tetris.game_file and (run.smallest is None or _shortness(result) < _shortness(run.smallest)):
                run.smallest = result
            seen[instance := (result.target, tuple(sorted(result.numbers)))] += 1
            if (key := (instance, seen[instance])) not in matched:
                size = _size(result, run)
                matched[key] = MatchedInstance(result.name, result.family, result.target, result.numbers, size, {})
            matched[key].measured[run] = Measured.of(result)
    _label(runs)
    return runs, sorted(matched.values(), key=_order)


def _shortness(result: Result) -> tuple[bool, int, str]:
    """One group shows too little of a construction."""
    return result.s == 1, result.tetris.pieces or 0, result.name


def _size(result: Result, run: ComparedRun) -> int:
    if not result.steps:
        return int(result.s * result.target)
    bounds = bool(run.options.get("allow_out_of_bounds"))
    return sum(prepare(Instance(result.numbers, result.target), allow_out_of_bounds=bounds).numbers)


def _order(instance: MatchedInstance) -> tuple[object, ...]:
    change = get_args(Change).index(instance.change)
    name = "" if instance.family == "other" else instance.name
    return not instance.stands_out, change, instance.family, instance.s, instance.target, name


def _label(runs: Sequence[ComparedRun]) -> None:
    """The reduction and the rules. Where those are the same: the options that differ, or else the folder."""
    plain = {
        run: ", ".join(clip(each, _LABEL_LENGTH) for each in (Path(run.reduction).name, run.rules) if each)
        for run in runs
    }
    for run in runs:
        twins = [other for other in runs if plain[other] == plain[run]]
        names = [name for name in run.options if len({repr(other.options.get(name)) for other in twins}) > 1]
        ways: tuple[Callable[[ComparedRun], str], ...] = (
            partial(_options, [name for name in names if name not in ("timeout", "memory")]),
            partial(_options, names),
            lambda each: clip(each.folder.resolve().name, _LABEL_LENGTH),
            lambda each: each.letter,
        )
        telling = next(way for way in ways if len(set(map(way, twins))) == len(twins))
        run.label = plain[run] if len(twins) == 1 else f"{plain[run]}, {telling(run)}"


def _options(names: Sequence[str], run: ComparedRun) -> str:
    return ", ".join(_option(name, run.options.get(name)) for name in names[:2])


def _option(name: str, value: object) -> str:
    """As it is typed, without the dashes in front."""
    typed = name.replace("_", "-")
    if isinstance(value, bool):
        return typed if value else f"no-{typed}"
    return f"{typed} {clip(spell_option(name, value), _LABEL_LENGTH)}"


def write_table(file: TextIO, runs: Sequence[ComparedRun], instances: Sequence[MatchedInstance]) -> None:
    """report.csv: the instances, and then a row for each input that a run left out."""
    names = (*Measured._fields, *FLAGS, "reduction", "rules")
    headings = ("name", "target", "numbers", "change", "family", "s", "size")
    add = csv_writer(file, [*headings, *(f"{run.letter}_{name}" for run in runs for name in names)])
    constant = {run: (*run.standing.flags, run.reduction, run.rules) for run in runs}
    absent = (None,) * len(Measured._fields)

    def by_run(known: Mapping[ComparedRun, Sequence[Field]]) -> Iterator[Field]:
        for run in runs:
            yield from (*known.get(run, absent), *constant[run])

    for each in instances:
        numbers = f"[{', '.join(map(str, each.numbers))}]"
        add([each.name, each.target, numbers, each.change, each.family, each.s, each.size, *by_run(each.measured)])
    for run in runs:
        for how in run.standing.left_out:
            for line in run.standing.lines(how):
                fields = [*map({"verdict": how, "reason": line}.get, Measured._fields)]
                add([None, None, None, "left out", None, None, None, *by_run({run: fields})])
