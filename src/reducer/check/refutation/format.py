"""The refutation format: JSON lines in gzip. A header comes first, then dead windows, then a line for each piece."""

import codecs
import gzip
import hashlib
import io
import zlib
from collections.abc import Iterator
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from reducer.check.moves import Cells
from reducer.errors import InputError, TooLarge
from reducer.tetris import Cell, Game

FORMAT = "reducer-refutation/1"
SUFFIX = ".refutation.gz"
GZIP = b"\x1f\x8b"

MAX_BYTES = 256 * 2**20
MAX_LINE_BYTES = 16 * 2**20
MAX_PICTURE = 500_000

Count = Annotated[int, Meta(ge=0, lt=2**31)]
Coordinate = Annotated[int, Meta(gt=-(2**31), lt=2**31)]

Picture = Annotated[str, Meta(max_length=MAX_PICTURE, pattern=r"\A[.#o*][.#o* ]* \Z")]
"""Rows, top first, each ended by a space: "." an empty cell of a well, "o" one outside it, "#" a wall, "*" a piece."""


class Rejected(Exception):
    """The refutation does not prove no for this game. The message names the step that fails."""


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
    game: dict[str, str | int | None]
    structure: Structure | None = None
    writer: str = ""


class Split(Struct, frozen=True):
    """Some piece must cover `cell`. Each case gives such a piece, and goes on with another cell."""

    cell: Cell
    cases: "tuple[tuple[Cells, Split], ...]"


class DeadWindow(Struct, frozen=True, tag="window"):
    """The piece "*" cannot get to its place or, given a `split`, leaves a cell that no piece can cover."""

    letter: Annotated[str, Meta(pattern=r"\A[IJLOSTZ]\Z")]
    picture: Picture
    leaks: bool
    split: Split | None


class Multisets(Struct, frozen=True, tag="multisets"):
    """The multisets alive after the next piece. Well states are numbered from 0, in the order of all `states`."""

    states: tuple[str, ...]
    alive: frozenset[tuple[Count, ...]]


class Boards(Struct, frozen=True, tag="boards"):
    """The boards alive after the next piece: each a score, and the columns in hexadecimal."""

    alive: frozenset[tuple[Count, str]]


Line = DeadWindow | Multisets | Boards


def binding(game: Game) -> dict[str, str | int | None]:
    """What a header says about its game. No argument rests on it: it tells the user that two files were mixed up."""
    texts = {"board": " ".join(row for row in game.rows if "#" in row), "queue": game.pieces}
    fields = {field: getattr(game, field) for field in ("rules", "objective", "k", "limit", "width", "height")}
    return fields | {field: hashlib.sha256(text.encode()).hexdigest() for field, text in texts.items()}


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


def read(data: bytes) -> tuple[Header, Iterator[tuple[int, Line]]]:
    """The header, and the other lines with their numbers. Both raise InputError."""
    try:
        text = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1) if data.startswith(GZIP) else data
    except (OSError, EOFError, zlib.error):
        raise InputError("the refutation is cut short or damaged") from None
    if len(text) > MAX_BYTES:
        raise TooLarge(f"the refutation unpacks to more than the limit of {MAX_BYTES >> 20} MB")
    file = io.BytesIO(text.removeprefix(codecs.BOM_UTF8).rstrip())
    if not (first := file.readline(MAX_LINE_BYTES + 1)):
        raise InputError("the refutation is empty")
    if (found := _decode(1, first, _Versioned).format) != FORMAT:
        raise InputError(f"line 1: the format is {found[:40]!r}, but a refutation is {FORMAT!r}")
    lines = enumerate(iter(lambda: file.readline(MAX_LINE_BYTES + 1), b""), 2)
    return _decode(1, first, Header), ((number, _decode(number, line, Line)) for number, line in lines)


class _Versioned(Struct):
    format: str


def _decode(number: int, line: bytes, kind: Any) -> Any:
    if len(line) > MAX_LINE_BYTES:
        raise TooLarge(f"line {number}: longer than the limit of {MAX_LINE_BYTES >> 20} MB")
    try:
        return msgspec.json.decode(line, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"line {number}: not a line of a refutation: {str(error)[:200]}") from None
