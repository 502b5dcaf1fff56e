"""What there is to show of a game, read from the file that answers it."""

import msgspec

from reducer.check.files import read_record
from reducer.draw.viewer import Viewer
from reducer.errors import InputError
from reducer.records import Source
from reducer.tetris import Game, play_from_dict


class _Answer(msgspec.Struct):
    """The fields that a play, a line of `search --json` and a result have in common."""

    answer: str = "yes"
    alive: tuple[int, ...] = ()
    play: object = None
    play_file: str | None = None
    tetris: "_Answer | None" = None


def read_viewer(game: Game, source: Source | None) -> Viewer:
    """`game` with the play in `source`, or with the states alive if the answer there is no. Raises InputError."""
    if source is None:
        return Viewer(game)
    record = read_record(source, game.name)
    try:
        whole = msgspec.convert(record.value, _Answer)
        found = whole.tetris or whole
        if found.play is None and found.answer != "yes":
            return Viewer(game, alive=found.alive if found.answer == "no" else ())
        if found.play is None and found.play_file is not None:
            raise InputError(f"the play is in a file of its own; give that one: {found.play_file}")
        return Viewer(game, play_from_dict({"play": found.play} if whole.tetris else record.value))
    except msgspec.ValidationError as error:
        raise InputError(f"{record.place}: not a play: {error}") from None
    except InputError as error:
        raise error.at(record.place) from None
