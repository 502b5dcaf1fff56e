"""Parts of a board as text."""

from typing import Annotated

from msgspec import Meta

from reducer.check.refutation.lines import Rejected
from reducer.tetris import Cell

MAX_PICTURE = 500_000

Picture = Annotated[str, Meta(max_length=MAX_PICTURE, pattern=r"\A[.#o*][.#o* ]* \Z")]
"""Rows, top first, each ended by a space: "." an empty cell of a well, "o" one outside it, "#" a wall, "*" a piece."""


def cell_at(picture: str, index: int) -> Cell:
    """The cell of a character, counted from the bottom left of the picture."""
    stride = picture.index(" ") + 1
    return index % stride, (len(picture) - 1 - index) // stride


def marked(picture: str, marks: str, x: int, y: int) -> set[Cell]:
    """The cells that hold one of `marks`, if the bottom left one is (x, y)."""
    rows = picture.split(" ")[:-1]
    if len(set(map(len, rows))) > 1:
        raise Rejected("the rows of a picture differ in length")
    return {(u, v) for v, row in enumerate(reversed(rows), y) for u, mark in enumerate(row, x) if mark in marks}
