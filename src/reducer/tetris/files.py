"""Games and plays to and from their JSON formats."""

import contextlib
import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from reducer.errors import InputError
from reducer.records import Source, read_records
from reducer.tetris.game import Game, Label
from reducer.tetris.names import nearest
from reducer.tetris.play import Placement, Play
from reducer.tetris.rotation import SUFFIX, rules_from_dict, rules_to_dict

GAME_FORMATS = ("reducer-game/1", "reducer-game/2")
PLAY_FORMATS = ("reducer-play/1", "reducer-play/2")
"""Version 2 is written only where a variant is used, so that a reader that would ignore the variant refuses it."""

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


class _PlayRecord(msgspec.Struct):
    play: Play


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
        "format": GAME_FORMATS[bool(game.variants)],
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


def play_from_dict(record: object) -> Play:
    """The play in a `reducer-play` record, or in a line of `search --json`. Raises InputError."""
    play = _convert(record, _PlayRecord, "play", PLAY_FORMATS).play
    for number, placement in enumerate(play, 1):
        if placement.cells is None and placement.moves is None:
            raise InputError(f"entry {number} of the play has neither cells nor moves")
    return play


def play_to_dict(play: Play) -> dict[str, Any]:
    return {"format": _play_format(play), "play": [_entry(placement) for placement in play]}


def _play_format(play: Play) -> str:
    trajectories = {placement.moves or "" for placement in play}
    newer = any(placement.hold for placement in play) or any(mark in moves for moves in trajectories for mark in "@Ff")
    return PLAY_FORMATS[newer]


def _entry(placement: Placement) -> dict[str, Any]:
    entry: dict[str, Any] = {}
    if placement.cells is not None:
        entry["cells"] = [list(cell) for cell in placement.cells]
    if placement.moves is not None:
        entry["moves"] = placement.moves
    if placement.hold:
        entry["hold"] = True
    return entry


def read_games(source: Source) -> Iterator[Game | InputError]:
    """Every game in a file, a folder of .json and .jsonl files, or "-". Faults are yielded, not raised.

    A game without a name is named after its place. A field that games do not have is ignored, with one warning.
    """
    known = set(_FIELDS)
    sources: list[Source] = [source]
    if str(source) != "-" and Path(source).is_dir():
        sources = [path for path in sorted(Path(source).iterdir()) if path.suffix.lower() in (".json", ".jsonl")]
        if not sources:
            yield InputError(f"{source}: the folder holds no .json or .jsonl file")
    for record in (record for file in sources for record in read_records(file)):
        if isinstance(record, InputError):
            yield record
            continue
        for field in record.value if isinstance(record.value, dict) and "pieces" in record.value else ():
            if field not in known:
                known.add(field)
                like = nearest(field, _FIELDS)
                _log.warning(
                    f"{record.place}: the field {field[:60]!r} is ignored; the nearest that a game has is {like!r}"
                )
        try:
            game = game_from_dict(record.value)
        except InputError as error:
            yield error.at(record.place)
        else:
            yield game if game.name is not None else replace(game, name=record.place)
