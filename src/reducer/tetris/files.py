"""Games and plays to and from their JSON formats."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from reducer.errors import InputError
from reducer.records import Source, read_records
from reducer.tetris.game import Game, Label, Objective
from reducer.tetris.play import Placement, Play

GAME_FORMAT = "reducer-game/1"
PLAY_FORMAT = "reducer-play/1"

T = TypeVar("T")


class _GameRecord(msgspec.Struct):
    width: int
    height: int
    rows: tuple[str, ...]
    pieces: str | list[str]
    k: int
    rules: str = "instantaneous"
    objective: Objective = "rows"
    limit: int | None = None
    name: str | int | None = None
    labels: Any = ()


class _PlayRecord(msgspec.Struct):
    play: Play


def _convert(record: object, kind: type[T], what: str, known_format: str) -> T:
    if not isinstance(record, dict):
        raise InputError(f"a {what} must be a JSON object")
    if record.get("format", known_format) != known_format:
        raise InputError(f"the format is {record['format']!r}, but a {what} is {known_format!r}")
    try:
        return msgspec.convert(record, kind, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"not a {what}: {error}") from None
    except UnicodeEncodeError:
        raise InputError(f"not a {what}: a string holds half of a surrogate pair") from None


def game_from_dict(record: object) -> Game:
    """The game in a `reducer-game/1` record. Raises InputError."""
    fields = msgspec.structs.asdict(_convert(record, _GameRecord, "game", GAME_FORMAT))
    labels: tuple[Label, ...] = ()
    with contextlib.suppress(msgspec.ValidationError):  # labels of another shape are an unknown field
        labels = msgspec.convert(fields["labels"], tuple[Label, ...])
    name = None if fields["name"] is None else str(fields["name"])
    fields.update(pieces="".join("".join(fields["pieces"]).split()), labels=labels, name=name)
    return Game(**fields)


def game_to_dict(game: Game) -> dict[str, Any]:
    record = {
        "format": GAME_FORMAT,
        "name": game.name,
        "rules": game.rules,
        "width": game.width,
        "height": game.height,
        "rows": list(game.rows),
        "pieces": game.pieces,
        "k": game.k,
        "objective": game.objective,
        "limit": game.limit,
        "labels": list(msgspec.to_builtins(game.labels)) or None,
    }
    return {key: value for key, value in record.items() if value is not None}


def play_from_dict(record: object) -> Play:
    """The play in a `reducer-play/1` record, or in a line of `search --json`. Raises InputError."""
    play = _convert(record, _PlayRecord, "play", PLAY_FORMAT).play
    for number, placement in enumerate(play, 1):
        if placement.cells is None and placement.moves is None:
            raise InputError(f"entry {number} of the play has neither cells nor moves")
    return play


def play_to_dict(play: Play) -> dict[str, Any]:
    return {"format": PLAY_FORMAT, "play": [_entry(placement) for placement in play]}


def _entry(placement: Placement) -> dict[str, Any]:
    entry: dict[str, Any] = {}
    if placement.cells is not None:
        entry["cells"] = [list(cell) for cell in placement.cells]
    if placement.moves is not None:
        entry["moves"] = placement.moves
    return entry


def read_games(source: Source) -> Iterator[Game | InputError]:
    """Every game in a file, a folder of .json and .jsonl files, or "-". Faults are yielded, not raised.

    A game without a name is named after its place.
    """
    sources: list[Source] = [source]
    if str(source) != "-" and Path(source).is_dir():
        sources = [path for path in sorted(Path(source).iterdir()) if path.suffix.lower() in (".json", ".jsonl")]
        if not sources:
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
            yield game if game.name is not None else replace(game, name=record.place)
