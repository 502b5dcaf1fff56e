"""Games and plays to and from their JSON formats."""

import contextlib
import json
import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from reducer.errors import InputError
from reducer.system.records import Record, Source, read_records
from reducer.system.text import nearest
from reducer.tetris.game import Game, Label
from reducer.tetris.play import Placement, Play
from reducer.tetris.rotation import SUFFIX, rules_from_dict, rules_to_dict

NOT_A_GAME = "this is an instance, and not a game; `reducer reduce` makes its game"

GAME_FORMATS = ("reducer-game/1", "reducer-game/2")
PLAY_FORMATS = ("reducer-play/1", "reducer-play/2")
"""Version 2 is written only where a variant is used, so that a reader that would ignore the variant refuses it."""


_ENTRIES_AT_ONCE = 1000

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


def game_from_dict(record: object) -> Game:
    """The game in a `reducer-game` record. Raises InputError."""
    if isinstance(record, dict) and "numbers" in record and "pieces" not in record:
        raise InputError(NOT_A_GAME)
    fields = msgspec.structs.asdict(_convert(record, _GameRecord, "game", GAME_FORMATS))
    labels: tuple[Label, ...] = ()
    with contextlib.suppress(msgspec.ValidationError):  # labels of another shape are an unknown field
        labels = msgspec.convert(fields["labels"], tuple[Label, ...])
    name = None if fields["name"] is None else str(fields["name"])
    fields.update(pieces="".join("".join(fields["pieces"]).split()), labels=labels, name=name)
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
        "name": game.name,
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
    return _whole(_convert(record, _PlayRecord, "play", PLAY_FORMATS).play)


def play_from_json(data: bytes) -> Play | None:
    """The play in a text that is one faultless record, or else None. It needs no room but the play's own."""
    try:
        record = msgspec.json.decode(data, type=_PlayRecord)
        return _whole(record.play) if record.format in PLAY_FORMATS else None
    except (ValueError, msgspec.DecodeError, RecursionError):
        return None


def _whole(play: Play) -> Play:
    for number, placement in enumerate(play, 1):
        if placement.cells is None and placement.moves is None:
            raise InputError(f"entry {number} of the play has neither cells nor moves")
    return play


def play_to_dict(play: Play) -> dict[str, Any]:
    return {"format": PLAY_FORMATS[-1], "play": [_entry(placement) for placement in play]}


def play_json(play: Play, fields: dict[str, Any] | None = None) -> Iterator[str]:
    """One line of JSON, a little at a time: the record of `play_to_dict`, or else `fields` and then the play."""
    yield json.dumps((fields or {"format": PLAY_FORMATS[-1]}) | {"play": []}).removesuffix("]}")
    for start in range(0, len(play), _ENTRIES_AT_ONCE):
        entries = json.dumps([_entry(placement) for placement in play[start : start + _ENTRIES_AT_ONCE]])
        yield (", " if start else "") + entries[1:-1]
    yield "]}\n"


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
    return [path for path in sorted(Path(source).iterdir()) if path.suffix.lower() in (".json", ".jsonl")]


def read_games(source: Source) -> Iterator[Game | InputError]:
    """Every game in a file, a folder of .json and .jsonl files, or "-". Faults are yielded, not raised.

    A game without a name is named after its place. A field that games do not have is ignored, with one warning.
    """
    known = {*_FIELDS, *_NOTES}
    if not (sources := game_files(source)):
        yield InputError(f"{source}: the folder holds no .json or .jsonl file")
    for record in (record for file in sources for record in read_records(file)):
        if isinstance(record, InputError):
            yield record
            continue
        try:
            game = game_from_dict(record.value)
        except InputError as error:
            yield error.at(record.place)
        else:
            _warn_of_strangers(record, known)
            yield game if game.name is not None else replace(game, name=record.place)


def _warn_of_strangers(record: Record, known: set[str]) -> None:
    for field in record.value if isinstance(record.value, dict) else ():
        if field not in known:
            known.add(field)
            like = nearest(field, _FIELDS)
            _log.warning(f"{record.place}: the field {field[:60]!r} is ignored; the nearest real one is {like!r}")
