"""`reducer verify`."""

import contextlib
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import typer

from reducer.cli.common import (
    EntryOption,
    Force,
    Hold,
    Json,
    LossOption,
    Status,
    Timeout,
    Without,
    WorkerMemory,
    claim,
    typed_command,
    warn,
)
from reducer.cli.reduce import Scale
from reducer.cli.solve import Format, OutOfBounds, read_inputs
from reducer.cli.watch import Watch
from reducer.compare.options import Options
from reducer.compare.result import Result, result_to_json
from reducer.compare.tally import Tally
from reducer.errors import InputError, Skipped
from reducer.partition import bundled_instances
from reducer.partition.read import instance_files
from reducer.reductions.reduction import title
from reducer.runs.folder import locked, refuse_a_file
from reducer.runs.stored import OTHER_OPTIONS, RESULTS_FILE, RUN_FILE, WITNESSES, report_files
from reducer.runs.study import combinations, study
from reducer.system.budget import DEFAULT_TIMEOUT
from reducer.system.text import counted, listed, printable
from reducer.tetris import Variant

app = typer.Typer()

_ROW = "{:<26} {:>3} {:>6}  {:<11}  {:<8} {:>7} {:>10} {:>8}  {}"
_HEADER = _ROW.format("instance", "s", "T", "3-Partition", "Tetris", "pieces", "states", "seconds", "verdict")

_PATIENCE_SECONDS = 5.0
"""How long finished rows wait for an earlier one. JSON lines wait longer, since a program may count on their order."""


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
    reduction: Annotated[
        list[str] | None,
        typer.Option(
            metavar="R", help="A built-in reduction, FILE.toml or FILE.py. May be repeated.  [default: dhl2002]"
        ),
    ] = None,
    rules: Annotated[
        list[str] | None,
        typer.Option(metavar="R", help="Play by instantaneous, hard-drop, srs, 20g or FILE.toml. May be repeated."),
    ] = None,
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
    allow_out_of_bounds: OutOfBounds = False,
    format: Format = None,
    force: Force = False,
    quiet: Annotated[bool, typer.Option("--quiet", help="Leave out the instances that agree.")] = False,
    json: Json = False,
) -> None:
    """Solve each instance directly and as a Tetris game, and compare the answers.

    With several reductions or rule sets, run every combination, and write their comparison to --out.
    """
    reductions, rule_sets, variant = _names(reduction), _names(rules), Variant.typed(None, entry, loss, hold)
    options = Options(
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
    runs = combinations(options, reductions, rule_sets)
    sources = inputs or [str(bundled_instances())]
    folders = [] if out is None else [*(out / name for name in runs if len(runs) > 1), out]
    _keep_apart(sources, [*reductions, *rule_sets], folders, force)
    rereadable = all(source != "-" and (Path(source).is_file() or Path(source).is_dir()) for source in sources)
    watch = Watch(list(runs))
    results = study(
        read_inputs(sources, format),
        runs,
        jobs=jobs,
        out=out,
        scheduler=scheduler,
        command=typed_command(context),
        watcher=watch,
        sources=sources,
        patience=None if json else _PATIENCE_SECONDS,
    )
    table = _ResultTable(list(runs), watch, json=json, quiet=quiet, certify=certify)
    try:
        with watch.shown(read_inputs(sources, format) if rereadable else None), contextlib.closing(results):
            for run, result in results:
                table.add(run, result)
    except KeyboardInterrupt:
        if out is not None:
            warn(f"interrupted; the results so far are kept in {out}, and the same command resumes")
            with contextlib.suppress(InputError):  # as when it came before the folder was made
                _write_reports(folders)
                warn(f"{out / 'report.html'} reports on them")
        raise
    try:
        table.summarise()
    finally:  # the reports are written even if the summary cannot be
        _write_reports(folders)
    if out is not None and table.has_results and not json:
        stored = f"Results: {out / RESULTS_FILE}  Report" if len(runs) == 1 else f"Runs: {out / '*'}/  Comparison"
        print(printable(f"{stored}: {out / 'report.html'}"))
    table.status.exit()


def _names(typed: list[str] | None) -> list[str]:
    """Names may stand between commas, but so may the parts of a file's name."""
    return [name for each in typed or () for name in ([each] if os.path.isfile(each) else listed(each) or [each])]


def _write_reports(folders: list[Path]) -> None:
    for folder in folders:
        from reducer.report import write_reports  # slow to load

        if folder.is_dir():
            with locked(folder):
                write_reports(folder)


@dataclass
class _RunSummary:
    title: str
    tally: Tally = field(default_factory=Tally)
    refused: int = 0
    skipped: int = 0


class _ResultTable:
    """Prints each result as it comes, then a summary of each run."""

    def __init__(self, runs: list[str], watch: Watch, *, json: bool, quiet: bool, certify: bool) -> None:
        self.status = Status()
        self._watch, self._json, self._quiet, self._certify = watch, json, quiet, certify
        self._runs = {run: _RunSummary(run) for run in runs}
        self._headed = False
        self._told: InputError | None = None

    @property
    def has_results(self) -> bool:
        return any(run.tally.total for run in self._runs.values())

    def add(self, name: str, result: Result | InputError) -> None:
        run = self._runs[name]
        if isinstance(result, InputError):
            run.skipped += isinstance(result, Skipped)
            run.refused += not isinstance(result, Skipped)
            if result is not self._told:  # bad input is the same in every run
                self.status.refuse(result)
            self._told = result
            return
        if result.rules or not run.tally.total:
            run.title = title(result.reduction, result.reconstruction) + f" under {result.played}" * bool(result.rules)
        run.tally.add(result)
        self.status.mismatch |= result.verdict == "mismatch" or result.rejected
        self.status.undecided |= result.verdict == "undecided"
        if self._quiet and result.verdict == "agree":
            return
        if self._json:
            self._watch.print(result_to_json(result))
            return
        if not self._headed:
            self._print("run", _HEADER)
            self._headed = True
        self._print(name, _row(result, self._certify))

    def _print(self, run: str, row: str) -> None:
        self._watch.print(f"{run:<{max(map(len, self._runs))}}  {row}" if len(self._runs) > 1 else row)

    def summarise(self) -> None:
        if self.has_results and not self._json:
            print("\n" * self._headed, end="")
            for name, run in self._runs.items():
                print(printable(f"{run.title}: {_summary(run, self._watch.reused[name], self._certify)}"), flush=True)
        elif self.status.skipped:
            skipped = counted(self.status.skipped, "instance")
            warn(f"{skipped} skipped" + ("" if self.has_results else ", so nothing was tested"))


def _keep_apart(sources: list[str], others: list[str], folders: list[Path], force: bool) -> None:
    """Refuse, before any work, a folder where the run would read its own results or replace a file of the user's."""
    outputs = claim(force, [*instance_files(*sources), *others] if folders else [])
    for out in reversed(folders):
        home = Path(os.path.realpath(out))
        for source in (source for source in (*sources, *filter(os.path.exists, others)) if source != "-"):
            path = Path(os.path.realpath(source))
            if path in (home, home / RESULTS_FILE) or any(
                path.is_relative_to(home / name) for name in (WITNESSES, OTHER_OPTIONS)
            ):
                raise InputError(f"{source}: this is both an input and where results go; choose another --out")
        refuse_a_file(out)
        outputs.claim(*report_files(out))
        outputs.keep_inputs(out / RESULTS_FILE, out / RUN_FILE)


def _row(result: Result, certify: bool) -> str:
    partition, tetris = result.partition, result.tetris
    verdict = f"MISMATCH {result.kind}" if result.verdict == "mismatch" else result.verdict
    if result.reason:
        verdict += f": {result.reason}"
    if tetris.settled:
        verdict += f", settled by the forward map and not found blind ({tetris.reason})"
    if certify and result.verdict != "undecided":
        lacking = result.uncertified
        verdict += ", certified" if result.certified else f", not certified: {lacking}" if lacking else ""
    verdict += "".join(f"; {step}" for step in result.steps)
    size = ("-", "-") if tetris.pieces is None else (f"{tetris.pieces:,}", f"{tetris.states:,}")
    cells = (result.s, str(result.target), partition.answer, tetris.answer, *size, f"{result.seconds:.2f}")
    return _ROW.format(printable(result.name), *cells, printable(verdict))


def _summary(run: _RunSummary, reused: int, certify: bool) -> str:
    tally = run.tally
    yes, no = tally.agreed_on("yes"), tally.agreed_on("no")
    counts = [
        f"{tally.agreed.total():,} of {tally.total:,} agreed ({yes:,} yes, {no:,} no)",
        f"{tally.mismatched:,} mismatched",
        f"{tally.undecided:,} undecided",
        *([f"{run.refused:,} refused"] if run.refused else []),
        *([f"{run.skipped:,} skipped"] if run.skipped else []),
        *([f"{tally.certified:,} certified on both sides"] if certify else []),
    ]
    earlier = f" {reused:,} came from an earlier run." if reused else ""
    settled = f" {tally.settled:,} yes not found blind, but settled by the forward map." if tally.settled else ""
    lacking = f" {tally.not_certified}." if tally.not_certified else ""
    return f"{', '.join(counts)}.{lacking}{settled}{earlier}"
