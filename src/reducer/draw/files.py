"""What there is to show of a game, read from the file that answers it."""

import msgspec

from reducer.draw.viewer import Viewer
from reducer.errors import InputError
from reducer.system.records import Source
from reducer.tetris import Game, play_from_dict
from reducer.tetris.reading import read_record


class _Answer(msgspec.Struct):
    answer: str = "yes"
    alive: tuple[int, ...] | None = None


def read_viewer(game: Game, source: Source) -> Viewer:
    """`game` with the play in `source`, or with the states alive if `search --json` said no. Raises InputError."""
    record = read_record(source, game.name)
    try:
        found = msgspec.convert(record.value, _Answer, strict=False)
        if found.answer == "no":
            return Viewer(game, alive=found.alive or (), finding="no")
        return Viewer(game) if found.answer == "unknown" else Viewer(game, play_from_dict(record.value))
    except msgspec.ValidationError as error:
        raise InputError(f"{record.place}: not a play: {error}") from None
    except InputError as error:
        raise error.at(record.place) from None
