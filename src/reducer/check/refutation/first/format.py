"""The lines of the format. A header comes first, then dead windows, then a line for each piece."""

from typing import Annotated

from msgspec import Meta, Struct

from reducer.check.refutation.lines import Count
from reducer.check.refutation.pictures import Picture
from reducer.check.refutation.windows import DeadWindow

Coordinate = Annotated[int, Meta(gt=-(2**31), lt=2**31)]


class Well(Struct, frozen=True):
    """The bottom left cell of `picture` is the cell (x, y) of the board."""

    x: Coordinate
    y: Coordinate
    picture: Picture


class Structure(Struct, frozen=True):
    """The claim that every cell must land in `rows`, and that the first `prefix` pieces must fill `wells` exactly."""

    rows: tuple[int, ...]
    prefix: int
    wells: tuple[Well, ...]
    margins: Annotated[tuple[Annotated[int, Meta(ge=0, le=100)], ...], Meta(max_length=10)]
    lookahead: Annotated[int, Meta(ge=0, le=4)]


class Header(Struct, frozen=True):
    format: str
    game: dict[str, str | int | bool | None]
    structure: Structure | None = None
    writer: str = ""


class Multisets(Struct, frozen=True, tag="multisets"):
    """The multisets alive after the next piece. Well states are numbered from 0, in the order of all `states`."""

    states: tuple[str, ...]
    alive: frozenset[tuple[Count, ...]]


class Boards(Struct, frozen=True, tag="boards"):
    """The boards alive after the next piece: each a score, and the columns in hexadecimal."""

    alive: frozenset[tuple[Count, str]]


Line = DeadWindow | Multisets | Boards
