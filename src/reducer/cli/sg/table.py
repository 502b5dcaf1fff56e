"""`sg table`."""

import re
from typing import Annotated

import typer

from reducer.cli.common import Force, Json, Timeout, print_json, warn
from reducer.cli.sg.common import (
    NEGATIVE_NUMBERS,
    Misere,
    Out,
    PlotFile,
    check_outputs,
    misere_note,
    no_options,
    print_lines,
    store_values,
)
from reducer.grundy import game_table, load_game
from reducer.grundy.loader import GAMES
from reducer.grundy.numbers import parse_whole, split_numbers
from reducer.system.budget import DEFAULT_TIMEOUT

app = typer.Typer()

_GAME = re.compile(r"[^\W\dxX]|\.[0-9]*[1-9]")
"""A letter, or an octal code: no side has either."""


@app.command(context_settings=NEGATIVE_NUMBERS)
def table(
    size: Annotated[list[str], typer.Argument(metavar="[GAME] W [H]", help="The largest numbers. H defaults to W.")],
    game: Annotated[str | None, typer.Option("--game", metavar="GAME", help=f"{GAMES}.  [default: cutting]")] = None,
    first: Annotated[
        int | None, typer.Option("--from", metavar="N", help="The smallest number.  [default: 0, or 2 for cutting]")
    ] = None,
    misere: Misere = False,
    csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    out: Out = None,
    plot: PlotFile = None,
    force: Force = False,
    timeout: Timeout = DEFAULT_TIMEOUT,
    as_json: Json = False,
) -> None:
    """A game's values as text, CSV, NumPy, LaTeX, Markdown or a heat map.

    A position is one number or two. Sides go up to 5,000 in the Cutting Game and 2,000 in Wythoff's; other tables
    have up to 1,000,000 cells. With --out or --plot, nothing else is printed.
    """
    if game is None and len(no_options(size)) > 1 and _GAME.search(size[0]):
        game, *size = size
    sides = [parse_whole(word, "a side") for word in split_numbers(" ".join(no_options(size)))]
    check_outputs(out, plot, force, game)
    loaded = load_game(game or "cutting")
    values = game_table(loaded, *sides, first=first, misere=misere, timeout=timeout)
    store_values(values, out, plot)
    head = {"game": values.game, "first": values.first}
    if as_json and misere:
        outcomes = values.body.choose(["LOSE", "WIN"]).tolist()
        print_json(head | {"misere": True, "note": misere_note(loaded), "outcomes": outcomes})
    elif as_json:
        print_json(head | {"values": values.body.tolist()})
    elif csv or not (out or plot):
        print_lines(values.csv_lines() if csv else values.text_lines())
    if misere and not as_json:
        (warn if csv or out or plot else print)(misere_note(loaded))
