"""`sg value` and `sg graph`: one position, or a sum."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from reducer.cli.common import Force, Json, Status, Timeout, print_json, warn
from reducer.cli.sg.common import (
    NEGATIVE_NUMBERS,
    Misere,
    PlotFile,
    check_outputs,
    misere_note,
    no_options,
    print_lines,
)
from reducer.grundy import Analysis, ImpartialGame, game_graph, load_game, write_graph
from reducer.grundy.exports import GRAPH_FORMATS, graphml_lines
from reducer.grundy.game import outcome
from reducer.grundy.loader import GAMES
from reducer.system.budget import DEFAULT_TIMEOUT, OutOfBudget
from reducer.system.text import printable

app = typer.Typer()

_GameName = Annotated[str, typer.Argument(metavar="GAME", help=f"{GAMES}.")]
_PositionWords = Annotated[
    list[str], typer.Argument(metavar="POSITION...", help="Such as 7, 4x2 or 3,5. Several are played side by side.")
]


@app.command(context_settings=NEGATIVE_NUMBERS)
def value(
    name: _GameName,
    words: _PositionWords,
    all_moves: Annotated[bool, typer.Option("--all-moves", help="List every winning move, not only one.")] = False,
    check: Annotated[bool, typer.Option("--check", help="Also play the game out by minimax, and compare.")] = False,
    misere: Misere = False,
    timeout: Timeout = DEFAULT_TIMEOUT,
    as_json: Json = False,
) -> None:
    """The value of a position or a sum, with its working: who wins, and how."""
    minimax, reason = None, None
    game, positions = _load(name, words)
    if check and misere and game.misere_method == "minimax":
        warn("--check has nothing to compare: this misère outcome comes from minimax alone")
        check = False
    analysis = (game.analyse_misere if misere else game.analyse)(*positions, all_moves=all_moves, timeout=timeout)
    try:
        minimax = game.minimax(*positions, misere=misere, timeout=timeout) if check else None
    except OutOfBudget as limit:
        reason = str(limit)
    verdict = "undecided" if minimax is None else "agree" if minimax == analysis.wins else "mismatch"
    if as_json:
        checked = {"minimax": None if minimax is None else outcome(minimax), "verdict": verdict, "reason": reason}
        noted = {"misere": True, "note": misere_note(game)} if misere else {}
        print_json(_analysis_record(game, positions, analysis) | noted | (checked if check else {}))
    else:
        print_lines(map(printable, _analysis_lines(game, positions, analysis, misere)))
        if check:
            print(f"minimax: {reason if minimax is None else outcome(minimax)} ({verdict})")
    Status(mismatch=verdict == "mismatch", undecided=reason is not None).exit()


@app.command(context_settings=NEGATIVE_NUMBERS)
def graph(
    name: _GameName,
    words: _PositionWords,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a .graphml or .dot file, or a picture.")
    ] = None,
    plot: PlotFile = None,
    force: Force = False,
    misere: Misere = False,
    timeout: Timeout = DEFAULT_TIMEOUT,
) -> None:
    """A game's graph, with values: GraphML, DOT or a picture."""
    from reducer.draw.game_graph import plot_graph
    from reducer.draw.plots import FORMATS

    check_outputs(out, plot, force, name, GRAPH_FORMATS + FORMATS)
    game, positions = _load(name, words)
    reachable = game_graph(game, *positions, misere=misere, timeout=timeout)
    if misere:
        warn(misere_note(game))
    for path in filter(None, [out, plot]):
        (plot_graph if path.suffix.lower() in FORMATS else write_graph)(reachable, path)
    if not (out or plot):
        print_lines(graphml_lines(reachable))


def _load(name: str, words: list[str]) -> tuple[ImpartialGame[Any], list[Any]]:
    no_options([name, *words])
    game = load_game(name)
    return game, [game.parse(word) for word in words]


def _analysis_record(game: ImpartialGame[Any], positions: list[Any], analysis: Analysis[Any]) -> dict[str, object]:
    moves = [
        {"index": move.index, "position": game.label(move.position), "option": list(map(game.label, move.option))}
        for move in analysis.moves
    ]
    given = {"game": game.name, "positions": list(map(game.label, positions))}
    return given | {"outcome": outcome(analysis.wins), "value": analysis.value, "parts": analysis.parts, "moves": moves}


def _analysis_lines(
    game: ImpartialGame[Any], positions: list[Any], analysis: Analysis[Any], misere: bool
) -> Iterator[str]:
    worth = "no value: a side of 1 decides the game" if analysis.value is None else f"value {analysis.value}"
    yield f"{game.label_sum(positions)}: {outcome(analysis.wins)}" + (" in misère play" if misere else f", {worth}")
    if analysis.value is not None:
        yield from _working([*map(game.label, positions)], analysis)
    for move in analysis.moves:
        yield f"winning move: {game.label(move.position)} -> {game.label_sum(move.option)}"
    if misere and analysis.wins and not analysis.moves:
        yield "no move is left, so the opponent made the last"
    if misere:
        yield misere_note(game)


def _working(labels: list[str], analysis: Analysis[Any]) -> Iterator[str]:
    """Each part's value and their xor, in binary too, and how the first winning move follows from them."""
    total, parts = analysis.value or 0, analysis.parts
    if len(parts) > 1:
        digits = max(*parts, 1).bit_length()
        rows = [
            (name, str(value), f"{value:0{digits}b}")
            for name, value in zip([*labels, "xor"], [*parts, total], strict=True)
        ]
        rows.insert(0, ("part", "value", "binary"))
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        yield from ("  " + "  ".join(map(str.rjust, row, widths)) for row in rows)
    if not analysis.moves:
        yield "No move leaves a value of 0."
    elif len(parts) == 1:
        yield "To win, leave a value of 0."
    else:
        index = analysis.moves[0].index
        change = f"from the value {parts[index]} to {parts[index]} xor {total} = {parts[index] ^ total}"
        yield f"To win, leave a xor of 0: take the part {labels[index]} {change}."
