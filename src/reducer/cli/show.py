"""`reducer show`: a board, or a moment of a play, as a picture."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from reducer.cli.common import EntryOption, Force, Hold, LossOption, Rules, Status, claim, warn
from reducer.cli.search import games_in
from reducer.draw.files import read_viewer
from reducer.draw.viewer import Viewer
from reducer.errors import InputError
from reducer.system.outputs import write_text
from reducer.system.records import source_name
from reducer.tetris import Variant

app = typer.Typer()


@app.command()
def show(
    source: Annotated[
        str, typer.Argument(metavar="GAME", help="A file of games, - for standard input, or the folder of a run.")
    ],
    play: Annotated[
        str | None, typer.Argument(metavar="[PLAY]", help="A play, or lines of search --json, for yes or for no.")
    ] = None,
    piece: Annotated[
        int | None, typer.Option(metavar="N", help="Show piece N as it is fixed; 0 is the start. [default: fullest]")
    ] = None,
    rows: Annotated[str | None, typer.Option(metavar="LOW:HIGH", help="Draw only these rows; 0 is the bottom.")] = None,
    fold: Annotated[int | None, typer.Option(metavar="N", min=1, help="Rows per strip in SVG and TikZ.")] = None,
    name: Annotated[str | None, typer.Option(help="Which game of the file, or which result of the run.")] = None,
    rules: Rules = None,
    entry: EntryOption = None,
    loss: LossOption = None,
    hold: Hold = None,
    svg: Annotated[str | None, typer.Option(metavar="FILE", help="Write SVG; - is standard output.")] = None,
    tikz: Annotated[str | None, typer.Option(metavar="FILE", help="Write a TikZ picture.")] = None,
    html: Annotated[str | None, typer.Option(metavar="FILE", help="Write a replay viewer that works offline.")] = None,
    force: Force = False,
) -> None:
    """Draw a board, or a moment of a play. Exit 1 if the play has an illegal move."""
    if source == play == "-":
        raise InputError("the game and the play cannot both come from standard input")
    status, shown = Status(), None if rows is None else _span(rows)
    variant = Variant.typed(rules, entry, loss, hold)
    files = [file for file in (svg, tikz, html) if file is not None]
    if files.count("-") > 1:
        raise InputError("-: this is already another output; each needs a file of its own")
    claim(force, _read_from(filter(None, [source, play, rules])), *(Path(file) for file in files if file != "-"))
    for index, viewer in enumerate(_chosen(source, name, status, only_one=bool(files or play))):
        game = variant.apply(viewer.game)
        if play is not None:
            viewer = replace(read_viewer(game, play), numbers=viewer.numbers)
        elif game != viewer.game:  # what was found under the stored rules says nothing of these
            viewer = replace(viewer, game=game, alive=(), finding=None, reason=None)
        viewer = replace(viewer, piece=piece)
        picture = viewer.picture(shown, fold)
        outputs = ((svg, picture.svg), (tikz, picture.tikz), (html, viewer.html))
        _write({file: draw() for file, draw in outputs if file is not None})
        if not files:
            colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
            print("\n" * (index > 0) + picture.text(colour=colour), end="")
            for line in viewer.lines():
                print(line)
        if picture.fault:
            warn(f"{source_name(play or source)}: {picture.fault}")
            status.mismatch = True
    status.exit()


def _chosen(source: str, name: str | None, status: Status, only_one: bool) -> list[Viewer]:
    if Path(source).name == "results.jsonl" or Path(source, "results.jsonl").exists():
        from reducer.report import read_replay

        return [read_replay(source, name)]
    games = [game for game in status.good(games_in(source)) if name in (None, game.name)]
    if not games and not status.bad_input:
        raise InputError(f"{source_name(source)}: no game is named {name!r}")
    if only_one and len(games) > 1:
        advice = f"choose one, as in --name {games[0].name!r}" if name is None else f"all are named {name!r}"
        raise InputError(f"{source_name(source)}: there are {len(games)} games; {advice}")
    return [*map(Viewer, games)]


def _span(text: str) -> range:
    if not (match := re.fullmatch(r"\s*([0-9]{0,9})\s*:\s*([0-9]{0,9})\s*", text)):
        raise InputError(f"--rows is {text!r}; write the lowest and the highest row, as in 0:30")
    return range(int(match[1] or 0), int(match[2] or 10**9) + 1)


def _read_from(sources: Iterable[str]) -> Iterator[str | Path]:
    """A folder is read for its games or its results."""
    for source in sources:
        folder = Path(source).parent if Path(source).name == "results.jsonl" else Path(source)
        yield source
        yield from (*folder.glob("*.[jJ][sS][oO][nN]*"), *folder.glob("witnesses/**/*"))


def _write(texts: dict[str, str]) -> None:
    for file, text in texts.items():
        if file == "-":
            print(text, end="")
        else:
            write_text(file, [text])
