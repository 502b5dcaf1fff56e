"""A user's rotation system: a table of shapes and kicks, as a TOML file or as the record that a game carries."""

import os
from pathlib import Path
from typing import Annotated, Any, get_args

import msgspec
from msgspec import Meta

from reducer.errors import InputError
from reducer.system.records import read_text
from reducer.system.text import chosen, nearest
from reducer.system.toml import MAX_CHARACTERS, parse_toml
from reducer.tetris.rules import PIECES, RULES, Movement, Piece, RuleSet, Shape, outline, rule_set

SUFFIX = ".toml"
ORIENTATIONS = "0R2L"

_Near = Annotated[int, Meta(ge=-3, le=3)]
_Far = Annotated[int, Meta(ge=-8, le=8)]
_Shape = Annotated[tuple[tuple[_Near, _Near], ...], Meta(min_length=4, max_length=4)]
_Kicks = Annotated[tuple[tuple[_Far, _Far], ...], Meta(max_length=32)]
_TURNS = {a + b: (start, end) for start, a in enumerate(ORIENTATIONS) for end, b in enumerate(ORIENTATIONS) if a != b}


class _Table(msgspec.Struct):
    name: str | None = None
    summary: str = "a rotation system from a file"
    base: str = "instantaneous"
    movement: str | None = None
    shapes: dict[str, list[Any]] = {}
    kicks: dict[str, dict[str, Any]] = {}


def find_rules(name: str) -> RuleSet:
    """The built-in rule set of this name, or the one in the file that it names. Raises InputError."""
    if not name.lower().endswith(SUFFIX):
        if name.strip().lower() not in RULES and (Path(name).suffix or os.path.isfile(name)):
            raise InputError(
                f"{name}: a rule file is TOML and ends in {SUFFIX}; the built-in rules are {', '.join(RULES)}"
            )
        return rule_set(name)
    text, path = read_text(name, MAX_CHARACTERS), Path(name)
    try:
        if not (table := parse_toml(text)):
            raise InputError("the file is empty")
        return rules_from_dict(table, path.name if path.stem.lower() in RULES else path.stem)
    except InputError as error:
        raise error.at(name) from None


def rules_from_dict(record: dict[str, Any], name: str) -> RuleSet:
    """The rule set of a table, called `name` unless the table names it. Raises InputError."""
    for key in record:
        if key not in _Table.__struct_fields__:
            raise InputError(f"unknown key {key!r}; the nearest is {nearest(key, _Table.__struct_fields__)!r}")
    table: _Table = _read(record, _Table, "not a rotation system")
    name, base = (table.name or "").strip() or name, rule_set(table.base)
    if name.lower() in RULES:
        raise InputError(f"the name {name!r} is that of a built-in rule set; choose another")
    shapes = {letter: base.pieces[letter].shapes for letter in PIECES}
    for key, given in table.shapes.items():
        for letter in _letters("shapes", key):
            shapes[letter] = _shapes(letter, given, f"shapes.{key}")
    kicks: dict[str, dict[tuple[int, int], Shape]] = {letter: {} for letter in PIECES}
    for key, turns in table.kicks.items():
        for letter in _letters("kicks", key):
            for word, shifts in turns.items():
                if (turn := _TURNS.get(word.upper())) is None:
                    raise InputError(f"kicks.{key}: unknown turn {word!r}; choose from {', '.join(_TURNS)}")
                if turn in kicks[letter]:
                    raise InputError(f"kicks.{key}.{word}: this turn of {letter} is given twice")
                kicks[letter][turn] = _read(shifts, _Kicks, f"kicks.{key}.{word}")
    pieces = {letter: _piece(shapes[letter], {**base.pieces[letter].kicks, **kicks[letter]}) for letter in PIECES}
    movement = chosen("movement", table.movement or base.movement, get_args(Movement))
    return RuleSet(name, table.summary, movement, pieces)


def rules_to_dict(rules: RuleSet) -> dict[str, Any]:
    """The whole table, in which nothing is left to a base."""
    pieces = rules.pieces.items()
    kicks = {
        letter: {word: piece.kicks.get(turn, ()) for word, turn in _TURNS.items() if piece.kicks or letter != "O"}
        for letter, piece in pieces
    }
    shapes = {letter: piece.shapes if len(piece.shapes) > 1 else piece.shapes[0] for letter, piece in pieces}
    table = {"name": rules.name, "summary": rules.summary, "movement": rules.movement, "shapes": shapes, "kicks": kicks}
    return dict(msgspec.json.decode(msgspec.json.encode(table)))


def _read(value: object, kind: Any, place: str) -> Any:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise InputError(f"{place}: {error}") from None


def _letters(section: str, key: str) -> str:
    if not key or set(key.upper()).difference(PIECES):
        raise InputError(f"{section}.{key}: name the pieces by their letters, as in JLSTZ; they are {' '.join(PIECES)}")
    return key.upper()


def _shapes(letter: str, given: list[Any], place: str) -> tuple[Shape, ...]:
    """An entry shape, or a shape for each orientation. Each is the one before it, turned clockwise and shifted."""
    several = any(isinstance(cell, list | tuple) for item in given if isinstance(item, list | tuple) for cell in item)
    shapes: tuple[Shape, ...] = (
        _read(given, tuple[_Shape, _Shape, _Shape, _Shape], place) if several else (_read(given, _Shape, place),)
    )
    if outline(shapes[0]) not in map(outline, RULES["instantaneous"].pieces[letter].shapes):
        raise InputError(f"{place}: these cells are not the shape of {letter}")
    for name, shape, turned in zip(ORIENTATIONS, shapes, _turned(shapes[0]), strict=False):
        if outline(shape) != outline(turned):
            raise InputError(f"{place}: orientation {name} is not the one before it turned clockwise")
    return shapes if several or letter == "O" else _turned(shapes[0])


def _piece(shapes: tuple[Shape, ...], kicks: dict[tuple[int, int], Shape]) -> Piece:
    """A turn with no kick is no move. An O that is given turns keeps its cells in all four orientations."""
    kicks = {turn: shifts for turn, shifts in kicks.items() if shifts}
    return Piece(shapes * 4 if kicks and len(shapes) == 1 else shapes, kicks)


def _turned(shape: Shape) -> tuple[Shape, ...]:
    shapes = [shape]
    for _ in range(3):
        shapes.append(tuple((y, -x) for x, y in shapes[-1]))
    return tuple(shapes)
