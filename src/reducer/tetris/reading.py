"""Picking the one game, or the one play, that a command is about."""

import itertools
import re
from collections.abc import Iterator
from typing import BinaryIO, TextIO

import msgspec

from reducer.errors import InputError, TooLarge
from reducer.system.records import BLOCK, MAX_RECORDS_BYTES, Record, Source, opened, records_in, source_name
from reducer.tetris.files import READ_AHEAD, game_from_dict, play_from_dict, read_games
from reducer.tetris.game import MAX_PIECES, Game
from reducer.tetris.play import Play, joined

_PLAY = re.compile(r'[{,] ?"play": ?\[')
_AT_ONCE = 4096
"""Characters. So few entries are gone before the garbage collector looks at them, which would double the time."""


def read_game(source: Source) -> Game:
    """The only game in a file. Raises InputError."""
    games = []
    for game in itertools.islice(read_games(source), 2):
        if isinstance(game, InputError):
            raise game
        games.append(game)
    if len(games) > 1:
        raise InputError(f"{source_name(source)}: there is more than one game; give a file with one")
    return games[0]


def read_stored_game(source: Source) -> Game:
    """The game in a file that reducer wrote, with no name but its own. Raises InputError."""
    record = read_record(source)
    try:
        return game_from_dict(record.value)
    except InputError as error:
        raise error.at(record.place) from None


def read_play(source: Source, name: str | None = None) -> Play:
    """The play in the record that `read_record` picks. Raises InputError."""
    return play_in(read_record(source, name))


def read_record(source: Source, name: str | None = None) -> Record:
    """The only record in a file or, among lines of `search --json`, the one called `name`. Raises InputError."""
    with opened(source, MAX_RECORDS_BYTES) as file:
        return record_in(source, file, name)


def record_in(source: Source, file: BinaryIO, name: str | None) -> Record:
    """The same for an open file. A long play is read into arrays as it comes, for `play_from_dict` to find."""
    place, starts, count, records = source_name(source), list[Play](), 0, list[Record]()

    def abridge(line: str, text: TextIO) -> str:
        if not (opening := _PLAY.search(line)):
            return line
        unread = [line[opening.end() :]]
        starts.append(joined(_blocks(place, unread, text)))
        return f'{line[: opening.start() + 1]}"{READ_AHEAD}": {len(starts) - 1}, "play": [{unread[0]}'

    for count, record in enumerate(records_in(place, file, "neither a refutation nor a play in UTF-8 text", abridge)):
        if isinstance(record, InputError):
            raise record
        if isinstance(fields := record.value, dict) and READ_AHEAD in fields:
            number = fields[READ_AHEAD]
            fields[READ_AHEAD], starts[number] = starts[number], ()
        if count == 0 or (name is not None and _field(record, "name") == name):
            records.append(record)
    if count:
        records = [record for record in records if name is not None and _field(record, "name") == name]
    if len(records) != 1:
        raise InputError(f"{place}: there are several records, and not exactly one is named {name!r}")
    return records[0]


def _blocks(place: str, unread: list[str], text: TextIO) -> Iterator[Play]:
    """Entries from `unread[0]` and the rest of its line, up to the last block or one that is out of the ordinary.

    The text that is left over stays in `unread[0]`, for the general reader to parse or to find fault with.
    """
    count = 0
    while not unread[0].endswith("\n") and (end := unread[0].rfind("},") + 1):
        try:
            entries = msgspec.json.decode(f"[{unread[0][:end]}]", type=Play)
        except (msgspec.DecodeError, RecursionError):
            return
        if any(entry.cells is None and entry.moves is None for entry in entries):
            return
        if (count := count + len(entries)) > MAX_PIECES:
            raise TooLarge(f"{place}: the play has more entries than the limit of {MAX_PIECES:,}")
        unread[0] = unread[0][end + 1 :] + text.readline(_AT_ONCE)
        if "}," not in unread[0] and not unread[0].endswith("\n"):  # a long trajectory
            unread[0] += text.readline(BLOCK)
        yield entries


def play_in(record: Record) -> Play:
    """Raises InputError."""
    if (answer := _field(record, "answer")) in ("no", "unknown") and _field(record, "play") is None:
        hint = "; search --certificate writes its refutation" if answer == "no" else ""
        raise InputError(f"{record.place}: the answer there is {answer}, which has no play{hint}")
    try:
        return play_from_dict(record.value)
    except InputError as error:
        raise error.at(record.place) from None


def _field(record: Record, key: str) -> object:
    return record.value.get(key) if isinstance(record.value, dict) else None
