"""`sg cutting` and `sg verify`: the Cutting Game."""

import sys
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer

from reducer.cli.common import Force, Json, Status, Timeout, claim, print_json, typed_command
from reducer.cli.sg.common import print_lines
from reducer.grundy import Comparison, compare_routes, write_comparison
from reducer.grundy.comparison import FILE_NAME
from reducer.grundy.cutting import Cutting, sheet_wins
from reducer.grundy.game import outcome
from reducer.grundy.sheets import read_sheets
from reducer.system.budget import DEFAULT_TIMEOUT

app = typer.Typer()


@app.command()
def cutting(
    source: Annotated[str, typer.Argument(metavar="[FILE]", help="Default: standard input.", show_default=False)] = "-",
    as_json: Json = False,
) -> None:
    """Print WIN or LOSE for each `W H` (POJ 2311).

    The numbers may be spread over lines in any way.
    Sides may have 100 digits. A 1 x N sheet is a WIN: cut off 1 x 1. A 1 x 1 sheet is a LOSE: the game is over.
    With --json, also gives the value and a winning cut.
    """
    game, status = Cutting(), Status()
    for sheet in status.good(read_sheets(source)):
        if as_json:
            analysis = game.analyse(sheet)
            cut = analysis.moves[0].option if analysis.moves else None
            sides = {"width": sheet[0], "height": sheet[1]}
            print_json(sides | {"outcome": outcome(analysis.wins), "value": analysis.value, "cut": cut})
        else:
            sys.stdout.write(f"{outcome(sheet_wins(sheet))}\n")
    status.exit()


@app.command()
def verify(
    context: typer.Context,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Store DIR/grundy.json for the reports.")] = None,
    minimax_up_to: Annotated[int, typer.Option(metavar="N", help="The largest side played out, at most 12.")] = 7,
    table_up_to: Annotated[int, typer.Option(metavar="N", help="The largest side in the table, at most 5,000.")] = 200,
    allow_strips: Annotated[
        bool, typer.Option("--allow-strips", help="A control that must fail: let the table cut strips of width 1.")
    ] = False,
    force: Force = False,
    timeout: Timeout = DEFAULT_TIMEOUT,
    as_json: Json = False,
) -> None:
    """Check the Cutting Game by three routes.

    Compares the mex table, minimax on the literal rules, and the closed form. A control must be caught.
    """
    if out is not None:
        from reducer.runs.stored import report_files

        claim(force, [], out / FILE_NAME, *report_files(out) if _has_reports(out) else ())
    comparison = compare_routes(
        minimax_up_to=minimax_up_to, table_up_to=table_up_to, allow_strips=allow_strips, timeout=timeout
    )
    if as_json:
        for check in comparison.checks:
            print_json(asdict(check) | {"verdict": check.verdict, "failed": check.failed})
    else:
        print_lines(_comparison_lines(comparison))
    status = Status(mismatch=comparison.verdict == "mismatch", undecided=comparison.verdict == "undecided")
    if out is not None:
        from reducer.report import renew_reports

        for error in renew_reports([write_comparison(replace(comparison, command=typed_command(context)), out)]):
            status.refuse(error)
    status.exit()


def _has_reports(folder: Path) -> bool:
    return (folder / "results.jsonl").exists() or (folder / "study.json").exists()


def _comparison_lines(comparison: Comparison) -> Iterator[str]:
    rows = [("Cutting Game", "on", "agreed", "verdict")]
    for check in comparison.checks:
        total = check.agreed + check.mismatched + check.undecided
        rows.append((" vs ".join(check.routes), check.scope, f"{check.agreed:,} of {total:,}", check.summary))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for routes, scope, agreed, verdict in rows:
        yield f"{routes:{widths[0]}}  {scope:{widths[1]}}  {agreed:>{widths[2]}}  {verdict}"
    yield {
        "agree": "The three routes agree, and the control was caught.",
        "mismatch": "MISMATCH: a check failed.",
        "undecided": "No mismatch, but some positions are undecided.",
    }[comparison.verdict]
