"""An instance as a file for other solvers: DIMACS CNF, LP or MPS. Comments record the instance and the version."""

import itertools
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

from reducer.errors import InputError
from reducer.partition import ilp, sat
from reducer.partition.instance import Instance, Prepared, prepare
from reducer.partition.patterns import find_patterns
from reducer.partition.read.lines import UnreadLines
from reducer.partition.read.plain import instance_from_record, read_json
from reducer.partition.write import instance_to_dict, json_text
from reducer.system.budget import Budget
from reducer.system.records import read_lines, read_text
from reducer.system.text import chosen
from reducer.version import __version__

MODEL_FORMATS = ("cnf", "lp", "mps")

_COMMENT_WIDTH = 200
"""Some LP and MPS readers fail on longer lines, comments included."""


def model_format(typed: str) -> str:
    """One of MODEL_FORMATS. Raises InputError."""
    return "cnf" if typed.strip().lower() == "dimacs" else chosen("model format", typed, MODEL_FORMATS)


def export_model(
    instance: Instance, format: str, *, assignment: bool = False, allow_out_of_bounds: bool = False
) -> str:
    """The text of a model that is feasible exactly when the instance is a YES. Raises InputError.

    `assignment` chooses the textbook ILP over the triple ILP. Outside the bounds it is the only one.
    """
    format = model_format(format)
    if assignment and format == "cnf":
        raise InputError("the assignment model is an ILP; export it as lp or mps")
    prepared, budget = prepare(instance, allow_out_of_bounds=allow_out_of_bounds), Budget()
    try:
        if format == "cnf":
            return dimacs_text(instance, prepared, sat.encode(prepared, find_patterns(prepared, budget), budget))
        program = ilp.build_program("assignment" if assignment else "ilp", prepared, budget)
    except InputError as error:
        raise instance.fault(error) from None
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"model.{format}")
        (program.problem.writeLP if format == "lp" else program.problem.writeMPS)(str(path))
        body = read_text(path)
    if format == "lp":
        return _head("\\", instance, prepared, program.legend) + body
    # PuLP's long floats overrun the columns of fixed MPS. They are all whole, and written so they suit free MPS too.
    body = re.sub(r"-?[0-9]\.[0-9]+e\+?[0-9]+", lambda number: str(int(float(number[0]))), body)
    return _head("*", instance, prepared, program.legend) + body


def dimacs_text(instance: Instance, prepared: Prepared, formula: sat.Formula) -> str:
    legend = [
        f"each true variable up to {len(formula.meaning)} is one group; later variables belong to counters",
        *(f"var {variable} = {' '.join(map(str, pattern))}" for variable, pattern in enumerate(formula.meaning, 1)),
    ]
    return _head("c", instance, prepared, legend) + "".join(
        f"{line}\n" for line in sat.dimacs_lines(formula.variables, formula.clauses)
    )


def _head(mark: str, instance: Instance, prepared: Prepared, legend: Iterable[str]) -> str:
    """The expected answer is left out, as solvers read this file."""
    record = {key: value for key, value in instance_to_dict(instance).items() if key in ("name", "target", "numbers")}
    lines = [
        f"instance {json_text(record)}",
        *(f"prepared: {step}" for step in prepared.steps),
        "groups are triples" if prepared.bounded else "groups may have any size",
        *legend,
    ]
    return comments(mark, lines)


def comments(mark: str, lines: Iterable[str]) -> str:
    """The head of a model. A line that is too long goes on in the next, after a `+`."""
    return "".join(
        f"{mark} {'+' * bool(start)}{line[start : start + _COMMENT_WIDTH]}\n"
        for line in [f"reducer-model/1 written by reducer {__version__}", *lines]
        for start in range(0, len(line), _COMMENT_WIDTH)
    )


def recorded_instance(model: str | Path) -> Instance | None:
    """The instance that a model's comments name, if they are intact."""
    comments = itertools.takewhile(lambda line: line.startswith(("c ", "\\ ", "* ")), read_lines(model))
    text = "\n".join(line[2:] for line in comments).replace("\n+", "")
    if found := re.search("^instance (.*)", text, re.MULTILINE):
        claim = next(read_json(UnreadLines(str(model), enumerate([found[1]], 1)), instance_from_record))
        return claim if isinstance(claim, Instance) else None
    return None
