"""What the `sg` commands share."""

import contextlib
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from reducer.cli.common import UNDECIDED, claim, warn
from reducer.errors import InputError
from reducer.system.budget import OutOfBudget

if TYPE_CHECKING:
    from reducer.grundy import ImpartialGame

NEGATIVE_NUMBERS = {"ignore_unknown_options": True}
"""Lets -3 reach the command, which says what is wrong with it better than "no such option" does."""

GAMES = "cutting, nim, wythoff, grundy, subtraction:2,5,7, an octal code, FILE.py or FILE.graphml"


Misere = Annotated[bool, typer.Option("--misere", help="The last move loses. Gives outcomes, and no values.")]
Out = Annotated[Path | None, typer.Option(metavar="FILE", help="Write the values as .txt, .csv, .npy, .tex or .md.")]
PlotFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the values to an .svg, .png or .pdf file.")]


@contextlib.contextmanager
def running_a_game() -> Iterator[None]:
    """Keeps what a user's game prints out of the results, and makes a limit exit as undecided."""
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    except OutOfBudget as limit:
        warn(f"undecided: {limit}")
        raise typer.Exit(UNDECIDED) from None


def misere_note(game: "ImpartialGame[Any]") -> str:
    rule = "whoever makes the last move loses. Sprague-Grundy values do not apply"
    return f"Misère play, by {game.misere_method}: {rule}."


def no_options(words: list[str]) -> list[str]:
    for word in words:
        if word.startswith("--"):
            raise InputError(f"No such option: {word}")
    return words


def check_outputs(
    out: Path | None, plot: Path | None, force: bool, game: str | None = None, formats: tuple[str, ...] = ()
) -> None:
    """Before the work: `out` has one of the `formats`, which default to those of values, and `plot` is a picture."""
    from reducer.draw.plots import FORMATS
    from reducer.grundy.exports import VALUE_FORMATS, suffix_among

    for path, suffixes in ((out, formats or VALUE_FORMATS), (plot, FORMATS)):
        if path is not None:
            suffix_among(path, suffixes)
    claim(force, [game], out, plot)


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        print(line)
