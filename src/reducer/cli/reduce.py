"""`reducer reduce` and `reducer list`."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

import typer

from reducer.cli.common import (
    EntryOption,
    Hold,
    Json,
    LossOption,
    Memory,
    Rules,
    Status,
    Timeout,
    print_json,
    read_within,
    warn,
)
from reducer.cli.solve import OutOfBounds, good_instances
from reducer.errors import InputError
from reducer.reductions import BUILT_IN, MalformedGame, ReductionFailed, load_reduction
from reducer.reductions.reduction import SCALES, Reduction, find_reduction, reduced
from reducer.runs.job import REDUCING_ERRORS
from reducer.runs.provenance import describe_in
from reducer.runs.workers import Failure, Job, Pool
from reducer.system.budget import DEFAULT_TIMEOUT
from reducer.system.text import chosen, counted
from reducer.tetris import RULES, Game, Variant, game_to_dict

app = typer.Typer()

ReductionName = Annotated[
    str,
    typer.Option("--reduction", metavar="R", help="A built-in reduction (see `reducer list`), FILE.toml or FILE.py."),
]
Scale = Annotated[str, typer.Option(help="Multiply each instance by: minimal, or paper (4s).")]


def typed_reduction(name: str, rules: str | None, entry: str | None, loss: str | None, hold: bool | None) -> Reduction:
    return find_reduction(name).under(Variant.typed(rules, entry, loss, hold))


def reduce_in(
    pool: Pool, task: Callable[[], tuple[Game, int]], timeout: float, memory: float | None
) -> tuple[Game, int]:
    """In a worker, so that the limits hold even if a plug-in hangs. Raises as `Reduction.reduce` does."""
    built = pool.run(Job(task, timeout, memory, raises=REDUCING_ERRORS))
    if isinstance(built, Failure):
        raise ReductionFailed(f"{built.reason} while reducing")
    return built


@app.command()
def reduce(
    inputs: Annotated[list[str], typer.Argument(metavar="INPUT...", help="Instance files or folders, or -.")],
    name: ReductionName = "dhl2002",
    rules: Rules = None,
    entry: EntryOption = None,
    loss: LossOption = None,
    hold: Hold = None,
    scale: Scale = "minimal",
    timeout: Timeout = DEFAULT_TIMEOUT,
    memory: Memory = None,
    allow_out_of_bounds: OutOfBounds = False,
    format: Annotated[str | None, typer.Option(help="The format of a file that fits more than one.")] = None,
    json: Annotated[bool, typer.Option("--json", help="The output is JSON lines with or without this.")] = False,
) -> None:
    """Print the Tetris game of each instance, one per line."""
    status, scale = Status(), chosen("scale", scale, SCALES)
    reduction = typed_reduction(name, rules, entry, loss, hold)
    in_worker = reduction.plugin or memory or timeout < DEFAULT_TIMEOUT  # the largest built-in game takes seconds
    with Pool(1) as pool:
        reconstruction = describe_in(pool, reduction, timeout, memory).reconstruction
        about = {"reduction": reduction.name, "reconstruction": reconstruction}
        for instance in read_within(good_instances(inputs, format, status), inputs, timeout, memory):
            task = partial(reduced, instance, reduction, scale, allow_out_of_bounds)
            try:
                game, factor = reduce_in(pool, task, timeout, memory) if in_worker else task()
            except InputError as error:
                status.refuse(error)
            except MalformedGame as error:
                status.mismatch = True
                warn(instance.fault(f"malformed game: {error}"))
            except ReductionFailed as error:
                status.undecided = True
                warn(instance.fault(error))
            else:
                print_json(game_to_dict(game) | about | {"scale": factor})
    if status.skipped:
        warn(f"{counted(status.skipped, 'instance')} skipped")
    status.exit()


@app.command("list")
def list_built_ins(json: Json = False) -> None:
    """List the built-in reductions and the rule sets."""
    reductions = [load_reduction(name) for name in BUILT_IN]
    if json:
        fields = ("name", "rules", "target_multiple", "reconstruction", "source")
        for reduction in reductions:
            print_json({"kind": "reduction"} | {field: getattr(reduction, field) for field in fields})
        for rules in RULES.values():
            print_json({"kind": "rules", "name": rules.name, "summary": rules.summary})
        return
    print("Reductions (--reduction), each with its own rule set:")
    for reduction in reductions:
        print(f"  {reduction.title:<33} {reduction.rules:<14} {reduction.source}")
    print("A reconstruction was rebuilt from secondary descriptions, without the paper's figures.")
    print("dhl2002-gap:R has a reservoir of R rows. FILE.toml or FILE.py is a reduction of your own.")
    print("\nRule sets (--rules):")
    for rules in RULES.values():
        print(f"  {rules.name:<14} {rules.summary}")
    print("FILE.toml is a rotation system of your own.")
