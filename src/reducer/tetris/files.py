"""Games and plays to and from their JSON formats."""

import contextlib
import functools
import itertools
import json
import logging
import secrets
from collections.abc import Iterator
from json.encoder import encode_basestring_ascii
from pathlib import Path
from typing import Any, TypeVar, cast

import msgspec

from reducer.errors import InputError
from reducer.system.records import BLOCK, Record, Source, read_records
from reducer.system.text import nearest
from reducer.tetris.game import Game, Label
from reducer.tetris.play import ArrayPlay, Placement, Play
from reducer.tetris.rotation import SUFFIX, rules_from_dict, rules_to_dict

NOT_A_GAME = "this is an instance, and not a game; `reducer reduce` makes its game"

GAME_FORMATS = ("reducer-game/1", "reducer-game/2")
PLAY_FORMATS = ("reducer-play/1", "reducer-play/2")
"""Both versions are read, and the last is written."""

_GAME_FILES = (".json", ".jsonl", ".json.gz", ".jsonl.gz", ".json.xz", ".jsonl.xz")
_BOTH = '{"cells": [[%d, %d], [%d, %d], [%d, %d], [%d, %d]], "moves": %s}'
_ENTRIES_AT_ONCE = 1000

READ_AHEAD = f"play-{secrets.token_hex(8)}"
"""The field under which `reading` leaves the entries that come before those of "play". No file can name it."""

_log = logging.getLogger(__name__)

T = TypeVar("T")


class _GameRecord(msgspec.Struct):
    width: int
    height: int
    rows: tuple[str, ...]
    pieces: str | list[str]
    k: int
    rules: str | None = None
    objective: str = "rows"
    limit: int | None = None
    name: str | int | None = None
    labels: Any = ()
    entry: str = "centre"
    loss: str = "after-clear"
    hold: bool = False
    rotation: dict[str, Any] | None = None


_FIELDS = ("format", *_GameRecord.__struct_fields__)
_NOTES = ("expected", "reduction", "reconstruction", "scale", "comment", "source")
"""Fields that say something about a game and are no part of it. `reducer reduce` writes some of them."""


class _PlayRecord(msgspec.Struct):
    play: Play
    format: Any = PLAY_FORMATS[0]


def _convert(record: object, kind: type[T], what: str, formats: tuple[str, ...]) -> T:
    if not isinstance(record, dict):
        raise InputError(f"a {what} must be a JSON object")
    if record.get("format", formats[0]) not in formats:
        raise InputError(f"the format is {record['format']!r}, but a {what} is {formats[0]!r} or {formats[1]!r}")
    try:
        return msgspec.convert(record, kind, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"not a {what}: {error}") from None
    except UnicodeEncodeError:
        raise InputError(f"not a {what}: a string holds half of a surrogate pair") from None


def game_from_dict(record: object, name: str | None = None) -> Game:
    """The game in a `reducer-game` record. It is called `name` if it has none. Raises InputError."""
    if isinstance(record, dict) and "numbers" in record and "pieces" not in record:
        raise InputError(NOT_A_GAME)
    fields = msgspec.structs.asdict(_convert(record, _GameRecord, "game", GAME_FORMATS))
    labels: tuple[Label, ...] = ()
    if fields["labels"]:
        with contextlib.suppress(msgspec.ValidationError):  # labels of another shape are an unknown field
            labels = msgspec.convert(fields["labels"], tuple[Label, ...])
    name = name if fields["name"] is None else str(fields["name"])
    pieces = fields["pieces"] if isinstance(fields["pieces"], str) else "".join(fields["pieces"])
    rows = tuple(map(dict[str, str]().setdefault, fields["rows"], fields["rows"]))  # equal rows share one string
    fields.update(pieces="".join(pieces.split()), rows=rows, labels=labels, name=name)
    if fields["rotation"] is not None:
        try:
            fields["rotation"] = rules_from_dict(fields["rotation"], fields["rules"] or "custom")
        except InputError as error:
            raise error.at("rotation") from None
    elif (fields["rules"] or "").lower().endswith(SUFFIX):
        raise InputError('a game cannot name a rule file; give the file to --rules, or its table as "rotation"')
    if fields["rules"] is None:
        fields["rules"] = fields["rotation"].name if fields["rotation"] else "instantaneous"
    return Game(**fields)


def game_to_dict(game: Game) -> dict[str, Any]:
    record = {
        "format": GAME_FORMATS[-1],
        "name": game.name and game.name.encode(errors="backslashreplace").decode(),  # a file's name may not be UTF-8
        "rules": game.rules,
        "width": game.width,
        "height": game.height,
        "rows": list(game.rows),
        "pieces": game.pieces,
        "k": game.k,
        "objective": game.objective,
        "limit": game.limit,
        **variant_fields(game),
        "labels": list(msgspec.to_builtins(game.labels)) or None,
    }
    return {key: value for key, value in record.items() if value is not None}


def variant_fields(game: Game) -> dict[str, Any]:
    """The fields of a game's record that only version 2 has, where they differ from their defaults."""
    fields = {
        name: value for name in ("entry", "loss", "hold") if (value := getattr(game, name)) != getattr(Game, name)
    }
    return fields if game.rotation is None else fields | {"rotation": rules_to_dict(game.rotation)}


def rules_record(game: Game) -> dict[str, Any]:
    """What an answer says of the rules under which it holds."""
    return {"rules": game.rules} | variant_fields(game)


def play_from_dict(record: object) -> Play:
    """The play in a `reducer-play` record, or in a line of `search --json`. Raises InputError."""
    start: Play = record.get(READ_AHEAD, ()) if isinstance(record, dict) else ()
    play = _convert(record, _PlayRecord, "play", PLAY_FORMATS).play
    for number, placement in enumerate(play, len(start) + 1):
        if placement.cells is None and placement.moves is None:
            raise InputError(f"entry {number} of the play has neither cells nor moves")
    return start + play


def play_to_dict(play: Play) -> dict[str, Any]:
    return {"format": PLAY_FORMATS[-1], "play": [_entry(placement) for placement in play]}


def play_json(play: Play, fields: dict[str, Any] | None = None) -> Iterator[str]:
    """One line of JSON, a little at a time: the record of `play_to_dict`, or else `fields` and then the play."""
    yield json.dumps((fields or {"format": PLAY_FORMATS[-1]}) | {"play": []}).removesuffix("]}")
    yield from entries_json(play)
    yield "]}\n"


def entries_json(play: Play) -> Iterator[str]:
    """The entries of a play, with commas between them."""
    if isinstance(play, ArrayPlay) and play.moves and not any(play.holds):  # ten times as quick
        numbers = [iter(play.cells.numbers)] * 8
        texts = map(_BOTH.__mod__, zip(*numbers, map(encode_basestring_ascii, play.moves), strict=True))
    else:
        texts = map(_entry_json, play)
    for start in range(0, len(play), _ENTRIES_AT_ONCE):
        yield ", " * (start > 0) + ", ".join(itertools.islice(texts, _ENTRIES_AT_ONCE))


def game_json(game: Game) -> Iterator[str]:
    """One line of JSON, a little at a time: the record of `game_to_dict`."""
    encoder = json.JSONEncoder(separators=(",", ":"))
    record = game_to_dict(game)
    yield from [encoder.encode(record)] if len(game.rows) * game.width < BLOCK else encoder.iterencode(record)
    yield "\n"


def _entry_json(entry: Placement) -> str:
    if entry.moves is None or entry.cells is None or len(entry.cells) != 4:
        return json.dumps(_entry(entry))
    text = _BOTH % (*itertools.chain(*entry.cells), encode_basestring_ascii(entry.moves))
    return text[:-1] + ', "hold": true}' if entry.hold else text


def _entry(placement: Placement) -> dict[str, Any]:
    entry: dict[str, Any] = {}
    if placement.cells is not None:
        entry["cells"] = [list(cell) for cell in placement.cells]
    if placement.moves is not None:
        entry["moves"] = placement.moves
    if placement.hold:
        entry["hold"] = True
    return entry


def game_files(source: Source) -> list[Source]:
    """The files that `read_games` reads."""
    if str(source) == "-" or not Path(source).is_dir():
        return [source]
    return [path for path in sorted(Path(source).iterdir()) if path.name.lower().endswith(_GAME_FILES)]


def read_games(source: Source) -> Iterator[Game | InputError]:
    """Every game in a file, a folder of .json and .jsonl files, packed or not, or "-". Faults are yielded, not raised.

    A game without a name is named after its place. A field that games do not have is ignored, with one warning.
    """
    known = {*_FIELDS, *_NOTES}
    if not (sources := game_files(source)):
        yield InputError(f"{source}: the folder holds no .json or .jsonl file")
    for file in sources:
        yield from map(functools.partial(_game_in, known), read_records(file))


def _game_in(known: set[str], record: Record | InputError) -> Game | InputError:
    if isinstance(record, InputError):
        return record
    try:
        game = game_from_dict(record.value, record.place)
    except InputError as error:
        return error.at(record.place)
    _warn_of_strangers(record, known)
    cast(dict[str, Any], record.value).clear()  # the reader still holds it, and it may be most of the memory in use
    return game


def _warn_of_strangers(record: Record, known: set[str]) -> None:
    for field in record.value if isinstance(record.value, dict) else ():
        if field not in known:
            known.add(field)
            like = nearest(field, _FIELDS)
            _log.warning(f"{record.place}: the field {field[:60]!r} is ignored; the nearest real one is {like!r}")
