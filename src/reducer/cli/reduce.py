"""`reducer reduce` and `reducer list`."""

from typing import Annotated

import typer

from reducer.cli.common import Json, Rules, Status, print_json, warn
from reducer.cli.solve import good_instances
from reducer.errors import InputError
from reducer.text import chosen

app = typer.Typer()

ReductionName = Annotated[
    str,
    typer.Option("--reduction", metavar="R", help="A built-in reduction (see `reducer list`), FILE.toml or FILE.py."),
]
Scale = Annotated[str, typer.Option(help="Multiply each instance by: minimal, or paper (4s).")]


@app.command()
def reduce(
    inputs: Annotated[list[str], typer.Argument(metavar="INPUT...", help="Instance files or folders, or -.")],
    name: ReductionName = "dhl2002",
    rules: Rules = None,
    scale: Scale = "minimal",
    allow_out_of_bounds: Annotated[
        bool, typer.Option("--allow-out-of-bounds", help="Take numbers outside T/4 < a < T/2.")
    ] = False,
    format: Annotated[str | None, typer.Option(help="The format of a file that fits more than one.")] = None,
    json: Annotated[bool, typer.Option("--json", help="The output is JSON lines with or without this.")] = False,
) -> None:
    """Print the Tetris game of each instance, one per line."""
    from reducer.reductions import MalformedGame, ReductionFailed, load_reduction
    from reducer.reductions.instances import reduced
    from reducer.reductions.reduction import SCALES
    from reducer.tetris import game_to_dict

    scale = chosen("scale", scale, SCALES)
    status, reduction = Status(), load_reduction(name, rules)
    about = {"reduction": reduction.name, "reconstruction": reduction.reconstruction}
    for instance in good_instances(inputs, format, status):
        try:
            game, factor = reduced(instance, reduction, scale, allow_out_of_bounds)
        except InputError as error:
            status.refuse(error)
        except MalformedGame as error:
            warn(instance.fault(f"malformed game: {error}"))
            status.mismatch = True
        except ReductionFailed as error:
            warn(instance.fault(error))
            status.undecided = True
        else:
            print_json(game_to_dict(game) | about | {"scale": factor})
    status.exit()


@app.command("list")
def list_built_ins(json: Json = False) -> None:
    """List the built-in reductions and the rule sets."""
    from reducer.reductions import BUILT_IN, load_reduction
    from reducer.tetris import RULES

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
