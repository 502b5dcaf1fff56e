"""What the `sg` commands share. Pictures are slow to load, so `reducer.draw` is imported only to draw one."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from reducer.cli.common import claim
from reducer.errors import InputError
from reducer.grundy import HeapValues, ImpartialGame, Table, write_values
from reducer.grundy.exports import VALUE_FORMATS, suffix_among

NEGATIVE_NUMBERS = {"ignore_unknown_options": True}
"""Lets -3 reach the command, which says what is wrong with it better than "no such option" does."""

Misere = Annotated[bool, typer.Option("--misere", help="The last move loses. Gives outcomes, and no values.")]
Out = Annotated[Path | None, typer.Option(metavar="FILE", help="Write the values as .txt, .csv, .npy, .tex or .md.")]
PlotFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Draw it to an .svg, .png or .pdf file.")]


def misere_note(game: ImpartialGame[Any]) -> str:
    rule = "whoever makes the last move loses. Sprague-Grundy values do not apply"
    return f"Misère play, by {game.misere_method}: {rule}."


def no_options(words: list[str]) -> list[str]:
    for word in words:
        if word.startswith("--"):
            raise InputError(f"No such option: {word}")
    return words


def check_outputs(
    out: Path | None, plot: Path | None, force: bool, game: str | None = None, formats: tuple[str, ...] = VALUE_FORMATS
) -> None:
    """Before the work: `out` has one of the `formats`, and `plot` is a picture."""
    if out is not None:
        suffix_among(out, formats)
    if plot is not None:
        from reducer.draw.plots import FORMATS

        suffix_among(plot, FORMATS)
    claim(force, [game], out, plot)


def store_values(values: Table | HeapValues, out: Path | None, plot: Path | None) -> None:
    if out is not None:
        write_values(values, out)
    if plot is not None:
        from reducer.draw.grundy import heat_map, plot_values

        if isinstance(values, Table):
            heat_map(values, plot)
        else:
            plot_values(values, plot)


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        print(line)
