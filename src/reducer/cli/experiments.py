"""`reducer climb` and `reducer sweep`."""

import csv
import dataclasses
import io
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from reducer import verify
from reducer.cli.common import (
    EntryOption,
    Force,
    Hold,
    Json,
    LossOption,
    Memory,
    Rules,
    Status,
    Timeout,
    claim,
    print_json,
    warn,
)
from reducer.cli.generate import Seed, names_in, numbers_in
from reducer.cli.reduce import ReductionName, typed_reduction
from reducer.draw.plots import FORMATS
from reducer.draw.sweep import plot_sweep
from reducer.errors import InputError
from reducer.partition.write import instance_to_dict
from reducer.system.budget import DEFAULT_TIMEOUT
from reducer.system.outputs import write_text
from reducer.verify import Climb, Options, SweepRow

app = typer.Typer()


@app.command()
def climb(
    s: Annotated[int, typer.Option("--groups", metavar="S", help="The number of groups; there are 3S numbers.")],
    target: Annotated[int | None, typer.Option(metavar="T", help="Chosen to suit the engine if left out.")] = None,
    engine: Annotated[str, typer.Option(help="ilp (nodes), sat (conflicts) or search (Tetris states).")] = "sat",
    steps: Annotated[int, typer.Option(metavar="N", min=0, help="Changes to try.")] = 1000,
    enough: Annotated[float, typer.Option(metavar="X", min=1, help="End at this many times the median.")] = 100,
    sample: Annotated[int, typer.Option(metavar="N", min=1, help="Random instances behind each median.")] = 15,
    seed: Seed = 0,
    name: ReductionName = "dhl2002",
    rules: Rules = None,
    entry: EntryOption = None,
    loss: LossOption = None,
    hold: Hold = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    memory: Memory = None,
    json: Annotated[bool, typer.Option("--json", help="The output is a JSON line with or without this.")] = False,
) -> None:
    """Search for the instance of one size that costs an engine the most. The timeout is for the whole climb."""
    options = Options(reduction=typed_reduction(name, rules, entry, loss, hold), timeout=timeout, memory=memory)
    gains: list[Climb] = []

    def gained(best: Climb) -> None:
        gains[:] = [best]
        warn(f"instance {best.tried:,}: {best.effort.count:,} {best.unit}")

    try:
        best = verify.climb(
            s,
            target,
            engine=engine,
            steps=steps,
            enough=enough,
            sample=sample,
            seed=seed,
            options=options,
            progress=gained,
        )
    except KeyboardInterrupt:
        for best in gains:
            print_json(instance_to_dict(best.instance) | {"effort": best.effort.count, "stopped": "interrupted"})
        raise
    print_json(
        instance_to_dict(best.instance)
        | {"effort": best.effort.count, "unit": best.unit, "medians": best.medians, "ratio": round(best.ratio, 2)}
        | {"tried": best.tried, "stopped": best.stopped}
    )
    medians = ", ".join(f"{kind} {median:,g}" for kind, median in best.medians.items()) or "none measured"
    warn(f"best: {best.effort.count:,} {best.unit}, {best.ratio:.1f} times the median ({medians})")
    if best.stopped:
        warn(f"stopped at instance {best.tried:,}: {best.stopped}")
    ended = best.stopped is None or (best.out_of_time and best.tried > 2 * sample)
    Status(mismatch=best.effort.mismatch is not None, undecided=not ended).exit()


@app.command()
def sweep(
    groups: Annotated[
        list[str] | None, typer.Option(metavar="S,...", help="Values, or FIRST..LAST[:STEP].  [default: 20,30,40]")
    ] = None,
    target: Annotated[
        list[str] | None, typer.Option("--target", "--targets", metavar="T,...", help="[default: s^2/4 to 8 s^2]")
    ] = None,
    engine: Annotated[
        list[str] | None,
        typer.Option("--engine", "--engines", metavar="E,...", help="ilp, sat, search.  [default: ilp,sat]"),
    ] = None,
    kind: Annotated[list[str] | None, typer.Option(metavar="K,...", help="[default: uniform,planted]")] = None,
    count: Annotated[int, typer.Option(metavar="N", min=1, help="Instances of each kind and size.")] = 11,
    seed: Seed = 0,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Also write sweep.csv and sweep.svg here.")] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the plot to a .svg, .png or .pdf.")] = None,
    name: ReductionName = "dhl2002",
    rules: Rules = None,
    entry: EntryOption = None,
    loss: LossOption = None,
    hold: Hold = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    memory: Memory = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Measure the share of YES and each engine's effort across s and T, as CSV and a plot."""
    if plot is not None and plot.suffix.lower() not in FORMATS:
        raise InputError(f"{plot}: the plot needs a name that ends in {', '.join(FORMATS)}")
    claim(force, [name, rules], plot, out and out / "sweep.csv", out and out / "sweep.svg")
    measured = verify.sweep(
        numbers_in("--groups", groups or ["20,30,40"]),
        numbers_in("--target", target) if target else None,
        engines=names_in("--engine", engine or ["ilp,sat"]),
        kinds=names_in("--kind", kind or ["uniform,planted"]),
        count=count,
        seed=seed,
        options=Options(reduction=typed_reduction(name, rules, entry, loss, hold), timeout=timeout, memory=memory),
    )
    status, rows = Status(), list[SweepRow]()
    lines = [_csv_line(field.name for field in dataclasses.fields(SweepRow))]
    print("" if json else lines[0], end="")
    try:
        for row in measured:
            status.mismatch |= bool(row.mismatched)
            status.undecided |= row.unknown > 0
            rows.append(row)
            record = dataclasses.asdict(row)
            lines.append(_csv_line((record | {"mismatched": " ".join(row.mismatched)}).values()))
            if json:
                print_json(record)
            else:
                print(lines[-1], end="", flush=True)
            for each in row.mismatched:
                warn(f"{each}: mismatch under {row.engine}; `reducer generate` makes it again, for `reducer verify`")
            if out is not None:
                write_text(out / "sweep.csv", lines)
    finally:  # a plot must not be older than the table beside it
        for path in filter(None, (plot, out and out / "sweep.svg") if rows else ()):
            plot_sweep(rows, path)
    status.exit()


def _csv_line(cells: Iterable[object]) -> str:
    csv.writer(line := io.StringIO(), lineterminator="\n").writerow(cells)
    return line.getvalue()
