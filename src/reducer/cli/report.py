"""`reducer report`: the reports of a stored run, or a comparison of several."""

from pathlib import Path
from typing import Annotated

import typer

from reducer.cli.common import Force, Status, claim
from reducer.errors import InputError
from reducer.report.files import compare_runs, run_folders, write_reports
from reducer.system.text import printable

app = typer.Typer()


@app.command()
def report(
    folders: Annotated[
        list[Path], typer.Argument(metavar="DIR...", help="Runs or studies: folders that verify --out wrote.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where to write. [default: the run's folder; for several, ./comparison]"),
    ] = None,
    force: Force = False,
) -> None:
    """Write report.html, with Markdown, CSV and LaTeX beside it. Several runs are compared with the first."""
    claim(force, [])
    status, good = Status(), []
    for folder in folders:
        try:
            good += run_folders(folder) if len(folders) > 1 else [folder]
        except InputError as error:
            status.refuse(error)
    if good:
        paths = compare_runs(good, out or "comparison") if len(good) > 1 else write_reports(good[0], out)
        print("\n".join(map(printable, paths)))
    status.exit()
