"""`reducer matrix`."""

from collections.abc import Iterator
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from reducer import verify
from reducer.cli.common import EntryOption, Hold, Json, LossOption, Memory, Status, Timeout, print_json, print_lines
from reducer.cli.solve import good_instances
from reducer.reductions import BUILT_IN
from reducer.reductions.reduction import title
from reducer.tetris import Variant
from reducer.verify.findings import cell_to_dict
from reducer.verify.matrices import INSTANCES, MatrixCell, columns

app = typer.Typer()


@app.command()
def matrix(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(metavar="[INPUT]...", help="Instance files or folders. Without any: five small instances."),
    ] = None,
    reductions: Annotated[
        list[str] | None,
        typer.Option("--reduction", metavar="R", help="Only this built-in, FILE.toml or FILE.py. May be repeated."),
    ] = None,
    rules: Annotated[list[str] | None, typer.Option(help="Only this rule set or FILE.toml. May be repeated.")] = None,
    entry: EntryOption = None,
    loss: LossOption = None,
    hold: Hold = None,
    prove: Annotated[bool, typer.Option(help="Try to prove each scheme that shows no fault.")] = True,
    timeout: Timeout = 20.0,
    memory: Memory = 2000,
    jobs: Annotated[int, typer.Option(metavar="N", min=1, max=1000, help="Instances at once.")] = 1,
    json: Json = False,
) -> None:
    """Try every reduction under every rule set. Exit 1 if any is unsound or incomplete under any of them."""
    status, cells = Status(), []
    instances = list(good_instances(inputs or [], None, status))
    if inputs and not instances:
        status.exit()
    typed = Variant.typed(None, entry, loss, hold)
    options = verify.Options(entry=typed.entry, loss=typed.loss, hold=hold, timeout=timeout, memory=memory)
    names, rules = dict.fromkeys(reductions or BUILT_IN), rules or None
    total = len(names) * len(columns(options, rules))
    run = verify.matrix(instances or INSTANCES, options, reductions=names, rules=rules, prove=prove, jobs=jobs)
    try:
        with Console(stderr=True).status("comparing") as spinner:
            for found in run:
                cells.append(found)
                spinner.update(Text(f"comparing: {len(cells)} of {total} done"))
                status.undecided |= found.finding == "undecided"
                status.mismatch |= found.finding not in ("proved", "agrees", "undecided") or found.rejected
    finally:  # the finished cells outlast Ctrl-C
        if json:
            for found in cells:
                print_json(cell_to_dict(found))
        elif cells:
            print_lines(_lines(cells))
    status.exit()


def _lines(cells: list[MatrixCell]) -> Iterator[str]:
    """A table that reads as text and as Markdown, then the evidence for each of its cells."""
    rows: dict[str, list[str]] = {"reduction": list(dict.fromkeys(cell.column for cell in cells))}
    evidence = []
    for cell in cells:
        name = title(cell.example.reduction, cell.example.reconstruction)
        rows.setdefault(name, []).append(cell.finding)
        evidence.append(f"- {name} under {cell.example.played or cell.column}: {cell.evidence}")
    table = [[text.replace("|", r"\|") for text in (name, *findings)] for name, findings in rows.items()]
    table = [row + [""] * (len(table[0]) - len(row)) for row in table]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    table.insert(1, ["-" * width for width in widths])
    yield from ("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in table)
    yield from ("", *evidence)
