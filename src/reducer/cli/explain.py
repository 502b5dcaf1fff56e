"""`reducer explain`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reducer.budget import DEFAULT_TIMEOUT, OutOfBudget
from reducer.cli.common import Json, Rules, Status, Timeout, print_json, warn
from reducer.cli.reduce import ReductionName
from reducer.errors import InputError
from reducer.text import printable

if TYPE_CHECKING:
    from reducer.tetris import Game

app = typer.Typer()


@app.command()
def explain(
    source: Annotated[
        str | None, typer.Argument(metavar="[INPUT]", help="A file with one instance. Without it: 16: 5 6 5 5 5 6.")
    ] = None,
    name: ReductionName = "dhl2002",
    rules: Rules = None,
    game_file: Annotated[str | None, typer.Option("--game", metavar="GAME", help="Explain this game instead.")] = None,
    out: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Also write .graphml, .svg, .png or .pdf. May be repeated."),
    ] = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    json: Json = False,
) -> None:
    """Show a gadget's automaton as the search discovers it: well shapes, pieces and dead ends."""
    import networkx as nx

    from reducer.draw.automaton import automaton_text, write_automaton
    from reducer.reductions import MalformedGame, ReductionFailed
    from reducer.search import explain

    if source and game_file:
        raise InputError("give an instance or --game, not both")
    try:
        game, title = _stored(game_file, rules) if game_file else _reduced(source, name, rules)
        graph = explain(game, timeout=timeout)
    except (MalformedGame, ReductionFailed, OutOfBudget) as error:
        warn(error)
        Status(mismatch=isinstance(error, MalformedGame), undecided=True).exit()
    graph.graph["name"] = title = printable(title)
    for path in out or ():
        write_automaton(graph, path, f"{title} under {game.rules}")
    if json:
        print_json(nx.node_link_data(graph, edges="edges"))
    else:
        print("\n".join([title, "", *automaton_text(graph)]))


def _stored(source: str, rules: str | None) -> tuple["Game", str]:
    from dataclasses import replace

    from reducer.tetris.reading import read_game

    game = read_game(source)
    return replace(game, rules=rules or game.rules), str(game.name)


def _reduced(source: str | None, name: str, rules: str | None) -> tuple["Game", str]:
    from itertools import islice

    from reducer.partition import Instance, read_instances
    from reducer.reductions import load_reduction
    from reducer.reductions.instances import reduced

    instance, *others = islice(read_instances(source), 2) if source else [Instance((5, 6, 5, 5, 5, 6))]
    if isinstance(instance, InputError):
        raise instance
    if others:
        raise InputError(f"{source}: there is more than one instance; give a file with one")
    reduction = load_reduction(name, rules)
    return reduced(instance, reduction, "minimal", False)[0], reduction.title
