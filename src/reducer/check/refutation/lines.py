"""A refutation's file: JSON lines, mostly in gzip. Each argument takes the lines that it needs, in order."""

import codecs
import gzip
import hashlib
import io
import json
import zlib
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta

from reducer.errors import InputError, TooLarge
from reducer.tetris import Game
from reducer.tetris.files import variant_fields

FORMAT = "reducer-refutation/2"
SUFFIX = ".refutation.gz"
GZIP = b"\x1f\x8b"

MAX_BYTES = 256 * 2**20
MAX_LINE_BYTES = 16 * 2**20

Count = Annotated[int, Meta(ge=0, lt=2**31)]

T = TypeVar("T")


class Rejected(Exception):
    """The proof does not show what it claims. The message names the step that fails."""


class Lines:
    """The lines of a file, and the `number` of the last one taken. Raises InputError for one that cannot be read.

    `arguments`, `alive` and `windows` are tallies for the user, which no argument rests on.
    """

    def __init__(self, data: bytes) -> None:
        try:
            text = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1) if data.startswith(GZIP) else data
        except (OSError, EOFError, zlib.error):
            raise InputError("the refutation is cut short or damaged") from None
        if len(text) > MAX_BYTES:
            raise TooLarge(f"the refutation unpacks to more than the limit of {MAX_BYTES >> 20} MB")
        self._file = io.BytesIO(text.removeprefix(codecs.BOM_UTF8).rstrip())
        self._next = self._file.readline(MAX_LINE_BYTES + 1)
        if not self._next:
            raise InputError("the refutation is empty")
        self.number = 0
        self.arguments: list[str] = []
        self.alive: list[int] = []
        self.windows = 0

    def __bool__(self) -> bool:
        return bool(self._next)

    def peek(self, kind: type[T]) -> T:
        """The next line as a `kind`. Raises Rejected if there is none."""
        if not self._next:
            raise Rejected("the refutation ends before its argument does")
        if len(self._next) > MAX_LINE_BYTES:
            raise TooLarge(f"line {self.number + 1}: longer than the limit of {MAX_LINE_BYTES >> 20} MB")
        try:
            return msgspec.json.decode(self._next, type=kind)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise InputError(f"line {self.number + 1}: not a line of a refutation: {str(error)[:200]}") from None

    def take(self, kind: type[T]) -> T:
        """As `peek`, and move on."""
        line = self.peek(kind)
        self._next, self.number = self._file.readline(MAX_LINE_BYTES + 1), self.number + 1
        return line


def binding(game: Game) -> dict[str, str | int | None]:
    """What a header says about its game. No argument rests on it: it tells the user that two files were mixed up."""
    texts = {"board": " ".join(row for row in game.rows if "#" in row), "queue": game.pieces}
    if game.rotation is not None:
        texts["rotation"] = json.dumps(variant_fields(game)["rotation"], sort_keys=True)
    names = ("rules", "objective", "k", "limit", "width", "height", "entry", "loss", "hold")
    hashes = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in texts.items()}
    return {name: getattr(game, name) for name in names} | hashes


def check_binding(game: Game, stated: dict[str, Any]) -> None:
    for field, value in binding(game).items():
        if stated.get(field) != value:
            other = f"{field} {stated.get(field)!r:.40}, not {value!r}"
            other = f"another {field}" if field in ("board", "queue", "rotation") else other
            raise Rejected(f"the binding: it was written for a game with {other}")
