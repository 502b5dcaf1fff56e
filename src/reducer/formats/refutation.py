"""A refutation's file: JSON lines, mostly in gzip, under a header. docs/refutations.md describes the lines."""

import codecs
import functools
import gzip
import hashlib
import io
import json
import re
import zlib
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, BinaryIO, NamedTuple, TypeVar, cast

import msgspec

from reducer.errors import InputError, TooLarge
from reducer.formats.gzipped import GZIP
from reducer.tetris import Cell, Game
from reducer.tetris.files import variant_fields

FORMAT = "reducer-refutation/2"
SUFFIX = ".refutation.gz"

MAX_BYTES = 256 * 2**20
MAX_LINE_BYTES = 16 * 2**20
MAX_LINES = 4_000_000
"""So that a flood of blank or tiny lines ends within seconds. So many windows would not fit in MAX_BYTES."""

MAX_PICTURE = 500_000

Count = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
WindowText = Annotated[str, msgspec.Meta(max_length=MAX_PICTURE, pattern=r"\A[.#o*][.#o* ]* \Z")]

T = TypeVar("T")


class Split(msgspec.Struct, frozen=True):
    """Some piece must cover `cell`. Each case gives such a piece, and goes on with another cell."""

    cell: Cell
    cases: "tuple[tuple[tuple[Cell, ...], Split], ...]"


class DeadWindow(msgspec.Struct, frozen=True, tag="window"):
    """The piece "*" cannot get to its place or, given a `split`, leaves a cell that no piece can cover.

    The `picture` has rows, top first, each ended by a space. "." is a cell of the well, "o" one outside it, "#" a wall.
    """

    letter: Annotated[str, msgspec.Meta(pattern=r"\A[IJLOSTZ]\Z")]
    picture: WindowText
    leaks: bool
    split: Split | None


class RefutationLine(NamedTuple):
    number: int
    text: bytes

    def read(self, kind: type[T]) -> T:
        """Raises InputError."""
        try:
            return msgspec.json.decode(self.text, type=kind)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise InputError(f"line {self.number}: not a line of a refutation: {str(error)[:200]}") from None

    def field(self, name: str, kind: object) -> Any:
        """The value of one field, which must be a `kind`. Raises InputError."""
        return getattr(self.read(_with_field(name, kind)), name)


@functools.cache
def _with_field(name: str, kind: Any) -> type[msgspec.Struct]:
    return msgspec.defstruct("Line", [(name, kind)])


def read_lines(file: BinaryIO) -> Iterator[RefutationLine]:
    """The lines that are not blank, unpacked as they are asked for. Raises InputError."""
    source = io.BufferedReader(cast(io.RawIOBase, file))
    unpacked = gzip.GzipFile(fileobj=source) if source.peek().startswith(GZIP) else source
    number = size = 0
    try:
        while text := unpacked.readline(MAX_LINE_BYTES + 1):
            number, size = number + 1, size + len(text)
            if size > MAX_BYTES:
                raise TooLarge(f"the refutation unpacks to more than the limit of {MAX_BYTES >> 20} MB")
            if number > MAX_LINES:
                raise TooLarge(f"the refutation has more than the limit of {MAX_LINES:,} lines")
            if len(text) > MAX_LINE_BYTES:
                raise TooLarge(f"line {number}: longer than the limit of {MAX_LINE_BYTES >> 20} MB")
            if not text.isspace():
                yield RefutationLine(number, text.removeprefix(codecs.BOM_UTF8))
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError("the refutation is cut short or damaged") from None


def is_refutation(head: bytes) -> bool:
    """Whether a file that starts so, packed or not, names the format of refutations on its first line.

    A packed file of which nothing can be read counts as one, so that it is called damaged.
    """
    if head.startswith(GZIP):
        try:
            head = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(head[: 2**16], 2**12)
        except zlib.error:
            return True
    return re.match(rb'\s*.*?"format"\s*:\s*"reducer-refutation/', head) is not None


def binding(game: Game) -> dict[str, str | int | None]:
    """What a header says about its game. No argument rests on it: it tells the user that two files were mixed up."""
    texts = {"queue": game.pieces}
    if game.rotation is not None:
        texts["rotation"] = json.dumps(variant_fields(game)["rotation"], sort_keys=True)
    names = ("rules", "objective", "k", "limit", "width", "height", "entry", "loss", "hold")
    hashes = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in texts.items()}
    return {name: getattr(game, name) for name in names} | {"board": _board_hash(game.rows)} | hashes


@functools.lru_cache(maxsize=1)
def _board_hash(rows: tuple[str, ...]) -> str:
    """Of the rows that are not empty, with spaces between. A board can have 250 MB, and is asked about thrice."""
    digest = hashlib.sha256()
    for number, row in enumerate(row for row in rows if "#" in row):
        digest.update(f" {row}".encode() if number else row.encode())
    return digest.hexdigest()


def other_game(game: Game, stated: Mapping[str, object]) -> str | None:
    """In words, what the game of a `stated` binding has and this one has not."""
    for field, value in binding(game).items():
        if stated.get(field) != value:
            hashed = field in ("board", "queue", "rotation")
            return f"another {field}" if hashed else f"{field} {stated.get(field)!r:.40}, not {value!r}"
    return None
