"""`sg octal`, `sg subtraction` and `sg grundy`: the values of heaps, and their period."""

import contextlib
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from reducer.cli.common import Force, Json, Status, Timeout, print_json
from reducer.cli.sg.common import NEGATIVE_NUMBERS, Out, PlotFile, check_outputs, no_options, print_lines, store_values
from reducer.grundy import HeapRules, heap_values
from reducer.grundy.loader import parse_subtraction
from reducer.grundy.sequence import HeapProgress
from reducer.system.budget import DEFAULT_TIMEOUT

app = typer.Typer()

_HEAPS_SHOWN = 100

UpTo = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        help="The last heap, at most 30,000,000. Without it, go on until a period is proved, "
        "or for 1,000,000 heaps or 30 billion options.",
    ),
]
_MethodOption = Annotated[
    Literal["sparse", "quadratic"], typer.Option(case_sensitive=False, help="Quadratic looks at every option.")
]


@app.command(context_settings=NEGATIVE_NUMBERS)
def octal(
    code: Annotated[str, typer.Argument(metavar="CODE", help="Such as 0.77 or 4.3.")],
    up_to: UpTo = None,
    method: _MethodOption = "sparse",
    out: Out = None,
    plot: PlotFile = None,
    force: Force = False,
    timeout: Timeout = DEFAULT_TIMEOUT,
    as_json: Json = False,
) -> None:
    """An octal game's values, and its period if proved."""
    _heaps(HeapRules.octal(code), up_to, method, out, plot, force, timeout, as_json)


@app.command(context_settings=NEGATIVE_NUMBERS)
def subtraction(
    amounts: Annotated[list[str], typer.Argument(metavar="AMOUNT...", help="What a move may take, such as 2 5 7.")],
    up_to: UpTo = None,
    out: Out = None,
    plot: PlotFile = None,
    force: Force = False,
    timeout: Timeout = DEFAULT_TIMEOUT,
    as_json: Json = False,
) -> None:
    """A subtraction game's values, and its period if proved."""
    _heaps(parse_subtraction(" ".join(no_options(amounts))), up_to, "quadratic", out, plot, force, timeout, as_json)


@app.command()
def grundy(
    up_to: Annotated[int, typer.Option(metavar="N", help="The last heap.")] = _HEAPS_SHOWN - 1,
    method: _MethodOption = "sparse",
    out: Out = None,
    plot: PlotFile = None,
    force: Force = False,
    timeout: Timeout = DEFAULT_TIMEOUT,
    as_json: Json = False,
) -> None:
    """The values of Grundy's game: split a heap unequally."""
    _heaps(HeapRules.grundy(), up_to, method, out, plot, force, timeout, as_json)


def _heaps(
    rules: HeapRules,
    up_to: int | None,
    method: _MethodOption,
    out: Path | None,
    plot: Path | None,
    force: bool,
    timeout: float,
    as_json: bool,
) -> None:
    check_outputs(out, plot, force)
    with _progress_bar() as progress:
        found = heap_values(rules, up_to, method=method, timeout=timeout, progress=progress)
    store_values(found, out, plot)
    if as_json:
        proof = {"period": found.period, "preperiod": found.preperiod, "last_heap": len(found.values) - 1}
        print_json({"game": found.game, **proof, "reason": found.reason, "values": found.values.tolist()})
    else:
        everything = up_to is not None and not (out or plot)
        print_lines((found if everything else replace(found, values=found.values[:_HEAPS_SHOWN])).text_lines())
        print(found.summary)
    Status(undecided=found.reason is not None).exit()


@contextlib.contextmanager
def _progress_bar() -> Iterator[HeapProgress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich import console, progress

    columns = "heap", progress.MofNCompleteColumn(), progress.BarColumn(), progress.TimeElapsedColumn()
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda heap, last: bar.update(task, completed=heap, total=last)
