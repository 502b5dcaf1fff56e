"""The files of games and plays: plain JSON while they are small, and packed from about a megabyte on.

A game is runs of equal text, which gzip packs as well as xz and far sooner. A play's numbers creep, and xz packs it
to less than half of what gzip does.
"""

import lzma
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from reducer.system.outputs import replacing
from reducer.tetris.files import game_json, play_json
from reducer.tetris.game import Game
from reducer.tetris.play import LONG, Play

PLAY_ENDINGS = ("play.json", "play.json.xz")

_LARGE = 2**20


def game_file(game: Game) -> tuple[str, Iterator[bytes]]:
    """The ending of the file's name, and its contents."""
    is_large = len(game.rows) * game.width + len(game.pieces) > _LARGE
    ending = "game.json.gz" if is_large else "game.json"
    return ending, _as_named(ending, game_json(game))


def play_file(play: Play) -> tuple[str, Iterator[bytes]]:
    """The ending of the file's name, and its contents."""
    ending = PLAY_ENDINGS[len(play) > LONG]
    return ending, _as_named(ending, play_json(play))


def write_play(path: Path, play: Play) -> None:
    """A long play is packed if its name ends in .gz or .xz."""
    with replacing(path) as file:
        file.writelines(_as_named(path.name if len(play) > LONG else "", play_json(play)))


def _as_named(name: str, text: Iterable[str]) -> Iterator[bytes]:
    data = map(str.encode, text)
    if name.endswith((".gz", ".xz")):
        packer = lzma.LZMACompressor(preset=0) if name.endswith(".xz") else zlib.compressobj(4, wbits=16 + 15)
        yield from map(packer.compress, data)
        yield packer.flush()
    else:
        yield from data
