"""The one game and the one certificate that a check is about."""

import io
import itertools
import re
import sys
from collections.abc import Iterable

from reducer.budget import Budget
from reducer.check.refutation.judge import Ruling, judge
from reducer.check.refutation.lines import GZIP, MAX_BYTES
from reducer.errors import InputError, TooLarge
from reducer.records import Record, Source, parse_records, read_records, source_name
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


def check_refutation(game: Game, path: Source, *, timeout: float | None = None, memory: float | None = None) -> Ruling:
    """Whether the refutation in a file proves that no play wins `game`.

    Raises InputError if the file cannot be read as a refutation, and OutOfBudget past `timeout` seconds or `memory` MB.
    """
    return rule_on(game, read_certificate(path), path, Budget(timeout, memory))


def rule_on(game: Game, data: bytes, source: Source, budget: Budget) -> Ruling:
    """The same for the bytes that were read from `source`."""
    try:
        return judge(game, data, budget)
    except InputError as error:
        raise error.at(source_name(source)) from None


def read_certificate(source: Source) -> bytes:
    """A play or a refutation. Only its first bytes tell which, and a pipe cannot be read twice. Raises InputError."""
    piped = str(source) == "-"
    try:
        with open(sys.stdin.fileno() if piped else source, "rb", closefd=not piped) as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{source_name(source)}: {(error.strerror or 'cannot be read').lower()}") from None
    if len(data) > MAX_BYTES:
        raise TooLarge(f"{source_name(source)}: larger than the limit of {MAX_BYTES >> 20} MB")
    return data


def is_refutation(data: bytes) -> bool:
    """Whether a certificate is packed, or names the format of refutations on its first line."""
    return data.startswith(GZIP) or re.match(rb'.*?"format"\s*:\s*"reducer-refutation/', data) is not None


def parse_play(data: bytes, source: Source, name: str | None) -> Play:
    """The play in the bytes read from `source`, in the record that `read_record` would pick. Raises InputError."""
    lines = (line.removesuffix("\n") for line in io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig"))
    try:
        record = _pick(parse_records(source_name(source), lines), source, name)
    except UnicodeDecodeError:
        raise InputError(f"{source_name(source)}: neither a refutation nor a play in UTF-8 text") from None
    if (answer := _field(record, "answer")) in ("no", "unknown") and _field(record, "play") is None:
        hint = "; search --certificate writes its refutation" if answer == "no" else ""
        raise InputError(f"{record.place}: the answer there is {answer}, which has no play{hint}")
    try:
        return play_from_dict(record.value)
    except InputError as error:
        raise error.at(record.place) from None


def _field(record: Record, key: str) -> object:
    return record.value.get(key) if isinstance(record.value, dict) else None
