"""`reducer export`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from reducer.cli.common import EntryOption, Force, Hold, LossOption, Rules, Status, claim, warn
from reducer.cli.solve import OutOfBounds
from reducer.compare.models import model_text, read_problems
from reducer.errors import InputError
from reducer.partition import Instance
from reducer.partition.export import MODEL_FORMATS, model_format
from reducer.partition.read import instance_files
from reducer.partition.write import file_stem
from reducer.system.outputs import write_text
from reducer.system.text import counted
from reducer.tetris import Game, Variant

app = typer.Typer()


@app.command()
def export(
    inputs: Annotated[
        list[str], typer.Argument(metavar="INPUT...", help="Files or folders of instances or games, or -.")
    ],
    to: Annotated[
        str | None, typer.Option(metavar="F", help="cnf (DIMACS), lp or mps.  [default: as --out ends, or cnf]")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="A .cnf, .lp or .mps file for one model, or a folder.")
    ] = None,
    assignment: Annotated[bool, typer.Option("--assignment", help="The textbook ILP, not the triple ILP.")] = False,
    allow_out_of_bounds: OutOfBounds = False,
    rules: Rules = None,
    entry: EntryOption = None,
    loss: LossOption = None,
    hold: Hold = None,
    format: Annotated[
        str | None, typer.Option(metavar="F", help="The format of the input, as in `solve`; or the same as --to.")
    ] = None,
    force: Force = False,
) -> None:
    """Write a 3-Partition instance, or a small Tetris game, as a model for other solvers."""
    names = (*MODEL_FORMATS, "dimacs")
    if format is not None and format.lower() in names:
        to, format = to or format, None
    ending = out.suffix[1:].lower() if out is not None and not out.is_dir() else ""
    named = model_format(ending) if ending in names else None
    to = model_format(to or named or "cnf")
    if named not in (None, to):
        raise InputError(f"{out}: the name ends in .{ending}, but the format is {to}")
    variant = Variant.typed(rules, entry, loss, hold)
    status, folder = Status(), None if named else out
    problems = status.good(item for source in inputs for item in read_problems(source, format=format))
    outputs, taken = claim(force, [*instance_files(*inputs), rules], None if folder else out), set[str]()
    files = [
        (problem, folder / f"{file_stem(problem.name, taken)}.{to}" if folder else out)
        for problem in (problems if folder else _only(problems))
    ]
    outputs.claim(*(path for _, path in files))
    written = 0
    for problem, path in files:
        try:
            asked = variant.apply(problem) if isinstance(problem, Game) else problem
            text = model_text(asked, to, assignment=assignment, allow_out_of_bounds=allow_out_of_bounds)
        except InputError as error:
            status.refuse(error)
            continue
        if path is None:
            print(text, end="")
        else:
            write_text(path, [text])
            written += 1
    if folder and written:
        warn(f"wrote {counted(written, 'file')} to {folder}")
    status.exit()


def _only(problems: Iterator[Instance | Game]) -> Iterator[Instance | Game]:
    for first in problems:
        if next(problems, None) is not None:
            raise InputError("the input holds several instances or games, and a model holds one; give --out DIR")
        yield first
