"""report.csv: a row for each result of a run or instance of a comparison, then for each input that was left out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TextIO

from reducer.compare.result import Result
from reducer.report.matching import FIELDS, MatchedInstance, Measured
from reducer.report.spreadsheet import Field, csv_writer
from reducer.report.survey import Survey

_FLAGS = ("run_finished", "proved")


def run_rows(file: TextIO, run: Survey) -> Iterator[Result]:
    """Write the file while passing the run's results on."""
    add, flags = csv_writer(file, [*FIELDS, *_FLAGS]), _flags(run)
    for result in run.results():
        add([*(field(result) for field in FIELDS.values()), *flags])
        yield result
    for fields in _left_out(run, FIELDS):
        add([*fields, *flags])


def comparison_rows(file: TextIO, runs: Sequence[Survey], instances: Sequence[MatchedInstance]) -> None:
    names = (*Measured._fields, *_FLAGS, "reduction", "rules")
    headings = ("name", "target", "numbers", "change", "family", "s", "size")
    add = csv_writer(file, [*headings, *(f"{run.letter}_{name}" for run in runs for name in names)])
    constant = {run: (*_flags(run), run.reduction, run.rules) for run in runs}
    absent = (None,) * len(Measured._fields)

    def by_run(known: Mapping[Survey, Sequence[Field]]) -> Iterator[Field]:
        for run in runs:
            yield from (*known.get(run, absent), *constant[run])

    for each in instances:
        add([each.name, each.target, each.numbers, each.change, each.family, each.s, each.size, *by_run(each.measured)])
    for run in runs:
        for fields in _left_out(run, Measured._fields):
            add([None, None, None, "left out", None, None, None, *by_run({run: fields})])


def _flags(run: Survey) -> tuple[bool | None, bool]:
    return run.finished, run.theorem is not None


def _left_out(run: Survey, names: Iterable[str]) -> Iterator[Sequence[Field]]:
    for how in run.left_out:
        yield from ([*map({"verdict": how, "reason": line}.get, names)] for line in run.omissions(how))
