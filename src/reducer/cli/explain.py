"""`reducer explain`."""

import functools
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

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
    print_lines,
    warn,
    withdraw,
)
from reducer.cli.reduce import ReductionName, Scale, reduce_in, typed_reduction
from reducer.diagnosis.explanation import Explanation, examine, explanation_to_dict
from reducer.draw.automaton import automaton_text, check_suffix, write_automaton
from reducer.draw.causes import piece_lines, region_lines, share_lines
from reducer.draw.moment import describe_game
from reducer.errors import InputError
from reducer.partition import Instance, prepare, read_instances
from reducer.reductions import MalformedGame, ReductionFailed
from reducer.reductions.reduction import SCALES, Reduction, reduced, title
from reducer.runs.provenance import describe_in
from reducer.runs.workers import Failure, Job, Pool
from reducer.system.budget import Budget, OutOfBudget
from reducer.system.text import chosen, counted, printable
from reducer.tetris import Game, Variant
from reducer.tetris.files import rules_record
from reducer.tetris.reading import read_game

if TYPE_CHECKING:
    from reducer.draw.automaton import Graph

app = typer.Typer()

_USUAL, _DISTINCT = Instance((5, 6, 5, 5, 5, 6)), Instance((11, 15, 12, 13, 14, 17))
"""Small YES instances, for when none is given."""


@app.command()
def explain(
    source: Annotated[
        str | None, typer.Argument(metavar="[INPUT]", help="A file with one instance. Without it: 16: 5 6 5 5 5 6.")
    ] = None,
    name: ReductionName = "dhl2002",
    rules: Rules = None,
    entry: EntryOption = None,
    loss: LossOption = None,
    hold: Hold = None,
    scale: Scale = "minimal",
    game_file: Annotated[str | None, typer.Option("--game", metavar="GAME", help="Explain this game instead.")] = None,
    automaton: Annotated[bool, typer.Option(help="Look for the automaton, which takes longer than the rest.")] = True,
    out: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE", help="Write the automaton as .graphml, .tex, .svg, .png or .pdf. May be repeated."
        ),
    ] = None,
    force: Force = False,
    timeout: Timeout = 60.0,
    memory: Memory = 2000,
    json: Json = False,
) -> None:
    """Show a game's regions, its counts of cells, its lock and, where it has wells, its automaton."""
    if source and game_file:
        raise InputError("give an instance or --game, not both")
    if out and not automaton:
        raise InputError("--out writes the automaton, so it cannot go with --no-automaton")
    claim(force, [source, game_file, name, rules], *map(check_suffix, out or ()))
    status, numbers = Status(), list[int]()
    try:
        if game_file:
            with Budget(timeout, memory).enforced(reading=True):
                stored = read_game(game_file)
            heading, game = str(stored.name), Variant.typed(rules, entry, loss, hold).apply(stored)
        else:
            reduction, scale = typed_reduction(name, rules, entry, loss, hold), chosen("scale", scale, SCALES)
            heading, game, numbers = _built(_instance(source) if source else None, reduction, scale, timeout, memory)
        with (budget := Budget(timeout, memory)).enforced():
            found = examine(game, numbers, budget)
    except (MalformedGame, ReductionFailed, OutOfBudget, MemoryError) as error:
        status.mismatch, status.undecided = isinstance(error, MalformedGame), True
        warn(str(error) or "the system has no more memory")
        status.exit()
    if not json:
        print_lines([heading, *_lines(found), ""])
    graph = _automaton(game, Budget(timeout, memory), status) if automaton else "it was not asked for"
    if isinstance(graph, str):
        for path in out or ():
            warn(f"{path} was not written, as there is no automaton")
            status.undecided = True
        withdraw(*out or ())
    else:
        graph.graph["name"] = printable(heading)
    if json:
        about = {"format": "reducer-explanation/1", "name": heading} | rules_record(game)
        print_json(about | explanation_to_dict(found) | _graph_record(graph))
    elif isinstance(graph, str):
        print_lines([f"No automaton: {graph}."])
    else:
        print_lines(["The automaton:", *automaton_text(graph)])
    if not isinstance(graph, str):
        for path in out or ():
            write_automaton(graph, path, printable(f"{heading} under {game.rules_in_words}"))
    status.exit()


def _instance(source: str) -> Instance:
    instance, *others = itertools.islice(read_instances(source), 2)
    if isinstance(instance, InputError):
        raise instance
    if others:
        raise InputError(f"{source}: there is more than one instance; give a file with one")
    return instance


def _built(
    instance: Instance | None, reduction: Reduction, scale: str, timeout: float, memory: float | None
) -> tuple[str, Game, list[int]]:
    """The reduction's title, its game, and the instance's numbers as the game has them: prepared and scaled."""
    with Pool() as pool:
        about = describe_in(pool, reduction, timeout, memory)
        instance = instance or (_DISTINCT if about.distinct else _USUAL)
        task = functools.partial(reduced, instance, reduction, scale, False)
        game, factor = reduce_in(pool, task, timeout, memory) if reduction.plugin else task()
    return title(reduction.name, about.reconstruction), game, [factor * number for number in prepare(instance).numbers]


def _automaton(game: Game, budget: Budget, status: Status) -> "Graph | str":
    """The graph, or why there is none. It is found in a worker, which the limits can stop at any point."""
    from reducer.search.wells.automaton import explain, lacks_automaton

    try:
        if reason := lacks_automaton(game, budget):
            return reason
        with Pool() as pool:
            found = pool.run(Job(functools.partial(explain, game), budget.timeout, budget.memory))
    except (OutOfBudget, MemoryError) as stop:
        found = Failure(str(stop) or "the system has no more memory")
    if isinstance(found, Failure):
        status.undecided = True
        return found.reason
    return str(found) if isinstance(found, InputError) else found


def _graph_record(graph: "Graph | str") -> dict[str, Any]:
    if isinstance(graph, str):
        return {"no_automaton": graph, "nodes": [], "edges": []}
    import networkx as nx

    return {"no_automaton": None, **nx.node_link_data(graph, edges="edges")}


def _lines(found: Explanation) -> Iterator[str]:
    game, spare = found.game, found.spare_cells
    marks = {cell: "*" for leak in found.leaks for cell in leak.cells}
    yield from (describe_game(game), "")
    yield "The regions, with a number for each bucket" + ", and * where a piece leaks" * bool(marks) + ":"
    yield from (*region_lines(game, found.layout, marks), "", *share_lines(found.layout), "")
    if found.paved:
        yield "Rows above the stack can clear and take cells too, so an excess need not be a fault."
    if spare is None:
        yield "Spare cells: no count applies, since the aim is to survive, and rows may clear or there is no limit."
    elif spare >= 0:
        yield f"Spare cells: {spare:,}." + " Every cell counts." * (not spare)
    else:
        yield f"Spare cells: {spare:,}. The game lacks {counted(-spare, 'cell')}, and cannot be won."
    yield from (fact.text for fact in found.miscounts)
    yield found.clearing
    yield from (leak.fact(game).text for leak in found.leaks)
    if found.layout.buckets and not found.leaks:
        yield "On the starting board, no piece of a block can lie in a region that is no bucket."
    if play := found.first_clear.play:
        yield from ("", "The first clear found:", *piece_lines(game, play, len(play)))
