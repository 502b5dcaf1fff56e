"""Picking the one game, or the one play, that a command is about."""

import io
import itertools
from collections.abc import Iterable

from reducer.errors import InputError
from reducer.system.records import Record, Source, parse_records, read_records, source_name, text_lines
from reducer.tetris.files import play_from_dict, play_from_json, read_games
from reducer.tetris.game import Game
from reducer.tetris.play import Play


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
    return _pick(read_records(source), source, name)


def _pick(found: Iterable[Record | InputError], source: Source, name: str | None) -> Record:
    records: list[Record] = []
    for record in found:
        if isinstance(record, InputError):
            raise record
        records.append(record)
    if len(records) > 1:
        records = [record for record in records if name is not None and _field(record, "name") == name]
    if len(records) != 1:
        raise InputError(f"{source_name(source)}: there are several records, and not exactly one is named {name!r}")
    return records[0]


def parse_play(data: bytes, source: Source, name: str | None) -> Play:
    """The play in the bytes read from `source`, in the record that `read_record` would pick. Raises InputError."""
    if (play := play_from_json(data)) is not None:
        return play
    lines = text_lines(source_name(source), io.BytesIO(data), "neither a refutation nor a play in UTF-8 text")
    record = _pick(parse_records(source_name(source), lines), source, name)
    if (answer := _field(record, "answer")) in ("no", "unknown") and _field(record, "play") is None:
        hint = "; search --certificate writes its refutation" if answer == "no" else ""
        raise InputError(f"{record.place}: the answer there is {answer}, which has no play{hint}")
    try:
        return play_from_dict(record.value)
    except InputError as error:
        raise error.at(record.place) from None


def _field(record: Record, key: str) -> object:
    return record.value.get(key) if isinstance(record.value, dict) else None
