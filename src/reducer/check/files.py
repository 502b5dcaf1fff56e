"""The one game and the one play that a check is about."""

import itertools

from reducer.errors import InputError
from reducer.records import Record, Source, read_records, source_name
from reducer.tetris import Game, Play, play_from_dict, read_games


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


def read_record(source: Source, name: str | None = None) -> Record:
    """The only record in a file or, among lines of `search --json`, the one called `name`. Raises InputError."""
    records: list[Record] = []
    for record in read_records(source):
        if isinstance(record, InputError):
            raise record
        records.append(record)
    if len(records) > 1:
        records = [record for record in records if name is not None and _field(record, "name") == name]
    if len(records) != 1:
        raise InputError(f"{source_name(source)}: there are several records, and not exactly one is named {name!r}")
    return records[0]


def read_play(source: Source, name: str | None = None) -> Play:
    """The play in the record that `read_record` picks. Raises InputError."""
    record = read_record(source, name)
    if (answer := _field(record, "answer")) in ("no", "unknown") and _field(record, "play") is None:
        raise InputError(f"{record.place}: the answer there is {answer}, which has no play")
    try:
        return play_from_dict(record.value)
    except InputError as error:
        raise error.at(record.place) from None


def _field(record: Record, key: str) -> object:
    return record.value.get(key) if isinstance(record.value, dict) else None
