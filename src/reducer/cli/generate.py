"""`reducer generate` and `reducer convert`."""

import itertools
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from reducer.cli.common import Force, Status, Timeout, claim, warn
from reducer.cli.solve import Format, Inputs, good_instances
from reducer.system.budget import DEFAULT_TIMEOUT, OutOfBudget
from reducer.system.text import chosen, counted

if TYPE_CHECKING:
    from reducer.partition import Instance

app = typer.Typer()

_KINDS = ("planted", "uniform", "all", "hard-yes", "hard-no", "pairs")

Groups = Annotated[int, typer.Option("--groups", metavar="S", help="The number of groups; there are 3S numbers.")]
Seed = Annotated[int, typer.Option(metavar="X", help="The same seed gives the same output.")]
_To = Annotated[str, typer.Option(metavar="F", help="Write as: json, text, csv, bpplib or cutting-stock.")]
_Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Write one file for each instance into this folder.")]


@app.command()
def generate(
    kind: Annotated[str, typer.Argument(metavar="KIND", help=", ".join(_KINDS))],
    s: Groups,
    target: Annotated[
        int | None, typer.Option(metavar="T", help="Chosen to suit the kind if left out; for `all`, each T up to 40.")
    ] = None,
    count: Annotated[int | None, typer.Option(metavar="N", min=1, help="How many.  [default: 1, or all]")] = None,
    seed: Seed = 0,
    distinct: Annotated[bool, typer.Option("--distinct", help="No number twice in an instance.")] = False,
    timeout: Timeout = DEFAULT_TIMEOUT,
    to: _To = "json",
    out: _Out = None,
    force: Force = False,
    json: Annotated[bool, typer.Option("--json", help="JSON lines, as by default.")] = False,
) -> None:
    """Make 3-Partition instances: random, exhaustive, hard, or a YES and a NO that are nearly the same."""
    from reducer import partition

    kind = chosen("kind", "pairs" if kind.lower() == "pair" else kind, _KINDS)
    drawn = {"planted": partition.planted, "uniform": partition.uniform, "hard-yes": partition.hard_yes}
    draws: dict[str, Any] = {"count": count or 1, "seed": seed, "distinct": distinct}
    instances: Iterable[Instance]
    if kind in drawn:
        instances = drawn[kind](s, target, **draws)
    elif kind == "all":
        up_to = max(40, 18 * s + 12) if distinct else 40  # different numbers need a T of about 18 s
        instances = itertools.islice(partition.all_instances(s, target, up_to=up_to, distinct=distinct), count)
    elif kind == "hard-no":
        instances = partition.hard_no(s, target, timeout=timeout, **draws)
    else:
        instances = itertools.chain.from_iterable(partition.pairs(s, target, timeout=timeout, **draws))
    try:
        _write(instances, "json" if json else to, out, [], force)
    except OutOfBudget as stop:
        warn(f"{stop} before a NO was confirmed; allow a longer --timeout, or use a larger --target or fewer groups")
        Status(undecided=True).exit()


@app.command()
def convert(inputs: Inputs, to: _To = "json", out: _Out = None, format: Format = None, force: Force = False) -> None:
    """Write instances in another format."""
    status = Status()
    _write(good_instances(inputs, format, status), to, out, inputs, force)
    status.exit()


def _write(instances: Iterable["Instance"], format: str, out: Path | None, inputs: list[str], force: bool) -> None:
    """A folder gets all its files or none. If the instances stop coming, it gets those that came."""
    from reducer.partition import format_instances, write_instances
    from reducer.partition.read import instance_files
    from reducer.partition.write import instance_paths

    if out is None:
        for text in format_instances(instances, format):
            print(text, end="", flush=True)
        return
    outputs, made = claim(force, instance_files(*inputs)), []
    outputs.claim_folder(out)
    try:
        for path, instance in instance_paths(instances, out, format):
            outputs.claim(path)
            made.append(instance)
    except (OutOfBudget, KeyboardInterrupt):
        write_instances(made, out, format)
        raise
    warn(f"wrote {counted(len(write_instances(made, out, format)), 'file')} to {out}")
