"""`reducer matrix`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from reducer.cli.common import EntryOption, Hold, Json, LossOption, Memory, Status, Timeout, print_json
from reducer.cli.experiments import options_of
from reducer.cli.solve import good_instances
from reducer.system.text import printable

if TYPE_CHECKING:
    from reducer.verify.matrices import MatrixCell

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
    from rich.console import Console
    from rich.text import Text

    from reducer.reductions import BUILT_IN
    from reducer.verify.findings import cell_to_dict
    from reducer.verify.matrices import INSTANCES, columns
    from reducer.verify.matrices import matrix as run_matrix

    status, entries = Status(), []
    instances = list(good_instances(inputs or [], None, status))
    if inputs and not instances:
        status.exit()
    options = options_of(BUILT_IN[0], None, entry, loss, hold, timeout=timeout, memory=memory)
    names, rules = dict.fromkeys(reductions or BUILT_IN), rules or None
    total = len(names) * len(columns(options, rules))
    try:
        with Console(stderr=True).status("comparing") as spinner:
            for found in run_matrix(
                instances or INSTANCES, options, reductions=names, rules=rules, prove=prove, jobs=jobs
            ):
                entries.append(found)
                spinner.update(Text(f"comparing: {len(entries)} of {total} done"))
                status.undecided |= found.finding == "undecided"
                status.mismatch |= found.finding not in ("proved", "agrees", "undecided") or found.rejected
    finally:  # the finished cells outlast Ctrl-C
        if json:
            for found in entries:
                print_json(cell_to_dict(found))
        elif entries:
            print("\n".join(map(printable, _lines(entries))))
    status.exit()


def _lines(entries: list["MatrixCell"]) -> Iterator[str]:
    """A table that reads as text and as Markdown, then the evidence for each of its cells."""
    rows: dict[str, list[str]] = {"reduction": list(dict.fromkeys(entry.column for entry in entries))}
    for entry in entries:
        rows.setdefault(entry.title, []).append(entry.finding)
    table = [[cell.replace("|", r"\|") for cell in (title, *cells)] for title, cells in rows.items()]
    table = [row + [""] * (len(table[0]) - len(row)) for row in table]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    table.insert(1, ["-" * width for width in widths])
    yield from ("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in table)
    yield ""
    yield from (f"- {entry.title} under {entry.played}: {entry.evidence}" for entry in entries)
