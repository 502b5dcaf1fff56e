"""A result as a row of facts: for report.csv, and for a comparison to hold many of."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, TextIO, get_args

from reducer.compare.result import Result, TimedStage
from reducer.report.spreadsheet import Field, csv_writer
from reducer.report.survey import Survey

FLAGS = ("run_finished", "proved")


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


def run_rows(file: TextIO, run: Survey) -> Iterator[Result]:
    """Write report.csv while passing the results on. After them comes a row for each input that was left out."""
    add, ending = csv_writer(file, [*FIELDS, *FLAGS]), flags(run)
    for result in run.results():
        add([*(field(result) for field in FIELDS.values()), *ending])
        yield result
    for fields in left_out(run, FIELDS):
        add([*fields, *ending])


def flags(run: Survey) -> tuple[bool | None, bool]:
    return run.finished, run.theorem is not None


def left_out(run: Survey, names: Iterable[str]) -> Iterator[Sequence[Field]]:
    for how in run.left_out:
        yield from ([*map({"verdict": how, "reason": line}.get, names)] for line in run.omissions(how))
