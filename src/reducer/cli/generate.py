"""`reducer generate` and `reducer convert`."""

import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from reducer.cli.common import Force, Status, Timeout, claim, warn
from reducer.cli.solve import Format, Inputs, good_instances
from reducer.errors import InputError
from reducer.partition import Instance, format_instances, prepare
from reducer.partition import kinds as by_kind
from reducer.partition.read import instance_files
from reducer.partition.write import instance_paths
from reducer.system.budget import DEFAULT_TIMEOUT, OutOfBudget
from reducer.system.outputs import write_bytes
from reducer.system.text import counted

app = typer.Typer()

_MAX_VALUES = 10_000

Seed = Annotated[int, typer.Option(metavar="X", help="The same seed gives the same output.")]
_To = Annotated[str, typer.Option(metavar="F", help="Write as: json, text, csv, bpplib or cutting-stock.")]
_Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Write one file for each instance into this folder.")]


@app.command()
def generate(
    kinds: Annotated[
        list[str], typer.Argument(metavar="KIND,...", help="planted, uniform, all, pairs, hard-yes or hard-no.")
    ],
    groups: Annotated[
        list[str], typer.Option(metavar="S,...", help="Numbers of groups, or FIRST..LAST[:STEP]. S means 3S numbers.")
    ],
    target: Annotated[
        list[str] | None,
        typer.Option(metavar="T,...", help="Likewise. Chosen to suit the kind if left out; for `all`, each up to 40."),
    ] = None,
    count: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="How many of each.  [default: 1, or all]")
    ] = None,
    seed: Seed = 0,
    distinct: Annotated[bool, typer.Option("--distinct", help="No number twice in an instance.")] = False,
    timeout: Timeout = DEFAULT_TIMEOUT,
    to: _To = "json",
    out: _Out = None,
    force: Force = False,
    json: Annotated[bool, typer.Option("--json", help="JSON lines, as by default.")] = False,
) -> None:
    """Make 3-Partition instances: random, exhaustive, hard, or a YES and a NO that are nearly the same.

    With lists, every combination is made. One that cannot be made gets a line, and the others are still written.
    """
    names = list(dict.fromkeys(map(by_kind.kind_named, names_in("KIND", kinds))))
    sizes, targets = numbers_in("--groups", groups), numbers_in("--target", target) if target else [None]
    status, several = Status(), len(names) * len(sizes) * len(targets) > 1

    def instances() -> Iterator[Instance]:
        for kind, s, total in itertools.product(names, sizes, targets):
            which = f"{kind} with s = {s}{'' if total is None else f', T = {total}'}: " * several
            try:
                yield from by_kind.generate(kind, s, total, count=count, seed=seed, distinct=distinct, timeout=timeout)
            except InputError as error:
                status.refuse(InputError(f"{which}{error}"))
            except OutOfBudget as stop:
                advice = "allow a longer --timeout, or use a larger --target or fewer groups"
                status.undecided = True
                warn(f"{which}{stop} before a NO was confirmed; {advice}")

    _write(instances(), "json" if json else to, out, [], force)
    status.exit()


def names_in(option: str, given: list[str]) -> list[str]:
    items = list(dict.fromkeys(re.findall(r"[^\s,]+", " ".join(given))))
    if not items:
        raise InputError(f"{option} is empty")
    return items


def numbers_in(option: str, given: list[str]) -> list[int]:
    values: list[int] = []
    for item in names_in(option, given):
        found = re.fullmatch(r"([0-9]{1,18})(?:(?:\.\.|-)([0-9]{1,18})(?::([1-9][0-9]{0,17}))?)?", item)
        span = found and range(int(found[1]), int(found[2] or found[1]) + 1, int(found[3] or 1))
        if not span:
            raise InputError(f"{option}: {item!r} is neither a whole number nor a rising range such as 10..40:10")
        if len(values) + len(span) > _MAX_VALUES:
            raise InputError(f"{option}: more than the limit of {_MAX_VALUES:,} values")
        values += span
    return list(dict.fromkeys(values))


@app.command()
def convert(inputs: Inputs, to: _To = "json", out: _Out = None, format: Format = None, force: Force = False) -> None:
    """Write instances in another format."""
    status = Status()
    instances = status.good(_kept_whole(each, to) for each in good_instances(inputs, format, status))
    _write(instances, to, out, inputs, force)
    status.exit()


def _kept_whole(instance: Instance, format: str) -> Instance | InputError:
    """Outside the bounds, bin packing and 3-Partition differ, and these formats cannot say that it is bin packing."""
    if instance.is_bin_packing and format.strip().lower() in ("text", "csv"):
        try:
            prepare(instance)
        except InputError:
            return instance.fault(f"outside the bounds, {format} would turn bin packing into triples; use --to json")
    return instance


def _write(instances: Iterable[Instance], format: str, out: Path | None, inputs: list[str], force: bool) -> None:
    """A folder gets all its files or none. If the instances stop coming, it gets those that came."""
    if out is None:
        for text in format_instances(instances, format):
            print(text, end="", flush=True)
        return
    outputs, files, kept = claim(force, instance_files(*inputs)), dict[Path, bytes](), 0
    outputs.claim_folder(out)

    def store() -> None:
        for path, data in files.items():
            write_bytes(path, data)

    try:
        for path, instance in instance_paths(instances, out, format):
            data = "".join(format_instances([instance], format)).encode()
            if _holds(path, data) and not outputs.owns(path):  # such as a bundled instance that is made again
                kept += 1
            else:
                outputs.claim(path)
                files[path] = data
    except KeyboardInterrupt:
        store()
        raise
    store()
    if files or kept:
        warn(f"wrote {counted(len(files), 'file')} to {out}" + f"; {kept:,} already there" * bool(kept))


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data
