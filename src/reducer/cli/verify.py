"""`reducer verify`."""

import contextlib
import os
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reducer.cli.common import (
    EntryOption,
    Force,
    Hold,
    Json,
    LossOption,
    Rules,
    Status,
    Timeout,
    Without,
    WorkerMemory,
    claim,
    warn,
)
from reducer.cli.reduce import ReductionName, Scale
from reducer.errors import InputError
from reducer.system.budget import DEFAULT_TIMEOUT
from reducer.system.text import counted, printable

if TYPE_CHECKING:
    from reducer.cli.watch import Watch
    from reducer.compare.result import Result
    from reducer.compare.tally import Tally
    from reducer.partition import Instance

app = typer.Typer()

_ROW = "{:<26} {:>3} {:>6}  {:<11}  {:<8} {:>7} {:>10} {:>8}  {}"
_HEADER = _ROW.format("instance", "s", "T", "3-Partition", "Tetris", "pieces", "states", "seconds", "verdict")


@app.command()
def verify(
    context: typer.Context,
    inputs: Annotated[
        list[str] | None,
        typer.Argument(metavar="[INPUT]...", help="Instance files, folders, or -. Without any: the bundled instances."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Store results and reports here, and resume from what is there.")
    ] = None,
    reduction: ReductionName = "dhl2002",
    rules: Rules = None,
    entry: EntryOption = None,
    loss: LossOption = None,
    hold: Hold = None,
    scale: Scale = "minimal",
    timeout: Timeout = DEFAULT_TIMEOUT,
    memory: WorkerMemory = None,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=100_000, help="Instances at once.  [default: one per core]")
    ] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    method: Annotated[str, typer.Option(help="Solve 3-Partition by: auto, ilp, sat or assignment.")] = "auto",
    cross_check: Annotated[bool, typer.Option("--cross-check", help="Also run both the ILP and SAT.")] = False,
    engine: Annotated[str, typer.Option(help="Decide the game by this engine, as in `reducer search`.")] = "auto",
    without: Without = None,
    settle: Annotated[
        bool, typer.Option("--settle/--no-settle", help="Let the forward map win a YES that the search left unknown.")
    ] = True,
    certify: Annotated[
        bool, typer.Option("--certify/--no-certify", help="Write and check certificates for each NO, on both sides.")
    ] = True,
    allow_out_of_bounds: Annotated[
        bool, typer.Option("--allow-out-of-bounds", help="Accept numbers outside T/4 < a < T/2.")
    ] = False,
    format: Annotated[
        str | None, typer.Option(help="Read the files as: json, text, csv, orlib, bpplib or cutting-stock.")
    ] = None,
    force: Force = False,
    quiet: Annotated[bool, typer.Option("--quiet", help="Leave out the instances that agree.")] = False,
    json: Json = False,
) -> None:
    """Solve each instance directly and as a Tetris game, and compare the answers."""
    from reducer.cli.watch import Watch
    from reducer.compare.options import Options
    from reducer.partition import bundled_instances
    from reducer.runs import batch
    from reducer.tetris import Variant

    variant = Variant.typed(None, entry, loss, hold)
    options = Options(
        reduction=reduction,
        rules=rules,
        entry=variant.entry,
        loss=variant.loss,
        hold=hold,
        scale=scale,
        timeout=timeout,
        memory=memory,
        method=method,
        engine=engine,
        certify=certify,
        cross_check=cross_check,
        allow_out_of_bounds=allow_out_of_bounds,
        without=tuple(without or ()),
        settle=settle,
    )
    sources = inputs or [str(bundled_instances())]
    if out is not None:
        _keep_apart(sources, [reduction, rules or ""], out, force)
    rereadable = all(source != "-" and (Path(source).is_file() or Path(source).is_dir()) for source in sources)
    watch, command = Watch(), _command(context)
    instances = _read(sources, format)
    results = batch.verify(
        instances, options, jobs=jobs, out=out, scheduler=scheduler, command=command, watcher=watch, sources=sources
    )
    table = _Table(watch, json=json, quiet=quiet, certify=certify)
    try:
        with watch.shown(_read(sources, format) if rereadable else None), contextlib.closing(results):
            for result in table.status.good(results):
                table.add(result)
        table.finish(out)
    except KeyboardInterrupt:
        if out is not None:
            warn(f"interrupted; the results so far are kept in {out}, and the same command resumes")
        raise
    table.status.exit()


class _Table:
    """Prints each result as it comes, then the summary."""

    def __init__(self, watch: "Watch", *, json: bool, quiet: bool, certify: bool) -> None:
        from reducer.compare.tally import Tally

        self.status = Status()
        self._watch, self._json, self._quiet, self._certify = watch, json, quiet, certify
        self._tally = Tally()
        self._title = ""
        self._headed = False

    def add(self, result: "Result") -> None:
        from reducer.compare.result import result_to_json
        from reducer.reductions.reduction import title

        self._tally.add(result)
        self.status.mismatch |= result.verdict == "mismatch" or result.partition.rejected or result.tetris.rejected
        self.status.undecided |= result.verdict == "undecided"
        if result.rules or not self._title:
            self._title = title(result.reduction, result.reconstruction)
            self._title += f" under {result.played}" if result.rules else ""
        if self._quiet and result.verdict == "agree":
            return
        if not (self._json or self._headed):
            self._watch.print(_HEADER)
            self._headed = True
        self._watch.print(result_to_json(result) if self._json else _row(result, self._certify))

    def finish(self, out: Path | None) -> None:
        """The reports are written even if the summary cannot be."""
        try:
            self._summarise()
        finally:
            if out is not None:
                from reducer.report import write_reports
                from reducer.runs.folder import locked

                with locked(out):
                    write_reports(out)
        if out is not None and self._tally.total and not self._json:
            from reducer.compare.result import RESULTS_FILE

            print(printable(f"Results: {out / RESULTS_FILE}  Report: {out / 'report.html'}"))

    def _summarise(self) -> None:
        skipped = counted(self.status.skipped, "instance")
        if self._tally.total and not self._json:
            summary = _summary(self._tally, self.status, self._watch.reused, self._certify)
            print("\n" * self._headed + printable(f"{self._title}: {summary}"), flush=True)
        elif self.status.skipped:
            warn(f"{skipped} skipped" + ("" if self._tally.total else ", so nothing was tested"))


def _keep_apart(sources: list[str], others: list[str], out: Path, force: bool) -> None:
    """Refuse, before any work, a folder where the run would read its own results or replace a file of the user's."""
    from reducer.compare.result import RESULTS_FILE, RUN_FILE, report_files
    from reducer.partition.read import instance_files
    from reducer.runs.folder import OTHER_OPTIONS, WITNESSES

    home = Path(os.path.realpath(out))
    for source in (source for source in (*sources, *filter(os.path.exists, others)) if source != "-"):
        path = Path(os.path.realpath(source))
        if path in (home, home / RESULTS_FILE) or any(
            path.is_relative_to(home / name) for name in (WITNESSES, OTHER_OPTIONS)
        ):
            raise InputError(f"{source}: this is both an input and where results go; choose another --out")
    if out.exists() and not out.is_dir():
        raise InputError(f"{out}: this is a file, and results need a folder")
    outputs = claim(force, [*instance_files(*sources), *others], *report_files(out))
    outputs.keep_inputs(out / RESULTS_FILE, out / RUN_FILE)


def _read(sources: list[str], format: str | None) -> "Iterator[Instance | InputError]":
    from reducer.partition import read_instances

    for source in sources:
        yield from read_instances(source, format=format)


def _command(context: typer.Context) -> str:
    """The command line, rebuilt from the options that differ from their defaults."""
    words = ["reducer", "verify", *(context.params["inputs"] or ())]
    for parameter in context.command.params:
        value = context.params[parameter.name or ""]
        if value is False and parameter.default is not False:
            words += parameter.secondary_opts[:1]
        elif parameter.name not in ("inputs", "force") and value and value != parameter.default:
            for item in value if isinstance(value, list | tuple) else [value]:
                words += [parameter.opts[0]] if item is True else [parameter.opts[0], str(item)]
    return shlex.join(words)


def _row(result: "Result", certify: bool) -> str:
    partition, tetris = result.partition, result.tetris
    verdict = f"MISMATCH {result.kind}" if result.verdict == "mismatch" else result.verdict
    if result.reason:
        verdict += f": {result.reason}"
    if tetris.settled:
        verdict += f", settled by the forward map and not found blind ({tetris.reason})"
    if certify and result.verdict != "undecided":
        lacking = result.uncertified
        verdict += ", certified" if result.certified else f", not certified: {lacking}" if lacking else ""
    size = ("-", "-") if tetris.pieces is None else (f"{tetris.pieces:,}", f"{tetris.states:,}")
    cells = (result.s, str(result.target), partition.answer, tetris.answer, *size, f"{result.seconds:.2f}")
    return _ROW.format(printable(result.name), *cells, printable(verdict))


def _summary(tally: "Tally", status: Status, reused: int, certify: bool) -> str:
    yes, no = tally.agreed_on("yes"), tally.agreed_on("no")
    counts = [
        f"{tally.agreed.total():,} of {tally.total:,} agreed ({yes:,} yes, {no:,} no)",
        f"{tally.mismatched:,} mismatched",
        f"{tally.undecided:,} undecided",
        *([f"{status.refused:,} refused"] if status.refused else []),
        *([f"{status.skipped:,} skipped"] if status.skipped else []),
        *([f"{tally.certified:,} certified on both sides"] if certify else []),
    ]
    earlier = f" {reused:,} came from an earlier run." if reused else ""
    settled = f" {tally.settled:,} yes not found blind, but settled by the forward map." if tally.settled else ""
    lacking = f" {tally.not_certified}." if tally.not_certified else ""
    return f"{', '.join(counts)}.{lacking}{settled}{earlier}"
