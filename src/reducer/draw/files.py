"""What there is to show of a game, read from the file that answers it."""

import msgspec

from reducer.draw.marks import blocks
from reducer.draw.viewer import Viewer
from reducer.errors import InputError
from reducer.partition import Instance, solve
from reducer.system.records import Source
from reducer.tetris import Game, play_from_dict
from reducer.tetris.reading import read_record

_SOLVING_SECONDS = 5


class _SearchLine(msgspec.Struct):
    answer: str = "yes"
    alive: tuple[int, ...] | None = None


def read_viewer(game: Game, source: Source) -> Viewer:
    """`game` with the play in `source`, or with the states alive if `search --json` said no. Raises InputError."""
    record = read_record(source, game.name)
    try:
        found = msgspec.convert(record.value, _SearchLine, strict=False)
        if found.answer == "no":
            return Viewer(game, alive=found.alive or (), finding="no")
        if found.answer == "unknown":
            return Viewer(game)
        return Viewer(game, play_from_dict(record.value), finding="no-became-yes" if _is_of_a_no(game) else None)
    except msgspec.ValidationError as error:
        raise InputError(f"{record.place}: not a play: {error}") from None
    except InputError as error:
        raise error.at(record.place) from None


def _is_of_a_no(game: Game) -> bool:
    """Whether the numbers that label the game's blocks are a NO of 3-Partition, so that any win is a cheat."""
    numbers = tuple(blocks(game).values())
    try:
        return bool(numbers) and solve(Instance(numbers), timeout=_SOLVING_SECONDS).answer == "no"
    except InputError:  # they are no instance
        return False
