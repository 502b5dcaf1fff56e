"""The seven pieces and the rule sets, as tables.

Coordinates are (x, y) from the bottom left. An orientation is a count of clockwise quarter turns from the entry.
The shapes are those of Demaine, Hohenberger and Liben-Nowell (arXiv cs/0210020) and of the Super Rotation System.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from reducer.system.text import chosen

Cell = tuple[int, int]
Shape = tuple[Cell, ...]
Kicks = Mapping[tuple[int, int], tuple[Cell, ...]]
Entry = Literal["centre", "anywhere"]
Movement = Literal["free", "drop", "fall"]

PIECES = "IJLOSTZ"

_PAPER_ENTRY: dict[str, Shape] = {
    "O": ((0, 0), (1, 0), (0, -1), (1, -1)),
    "I": ((-1, 0), (0, 0), (1, 0), (2, 0)),
    "J": ((0, 1), (0, 0), (0, -1), (-1, -1)),
    "L": ((0, 1), (0, 0), (0, -1), (1, -1)),
    "Z": ((0, 1), (0, 0), (-1, 0), (-1, -1)),
    "S": ((-1, 1), (-1, 0), (0, 0), (0, -1)),
    "T": ((-1, 0), (0, 0), (1, 0), (0, -1)),
}
_SRS_ENTRY: dict[str, Shape] = _PAPER_ENTRY | {
    "J": ((-1, 1), (-1, 0), (0, 0), (1, 0)),
    "L": ((1, 1), (-1, 0), (0, 0), (1, 0)),
    "Z": ((-1, 1), (0, 1), (0, 0), (1, 0)),
    "S": ((-1, 0), (0, 0), (0, 1), (1, 1)),
    "T": ((-1, 0), (0, 0), (1, 0), (0, 1)),
}

# What is tried after (0, 0), for the clockwise turn out of orientation 0, 1, 2 and 3.
_NO_KICKS: tuple[Shape, ...] = ((), (), (), ())
_SRS_KICKS: tuple[Shape, ...] = (
    ((-1, 0), (-1, 1), (0, -2), (-1, -2)),
    ((1, 0), (1, -1), (0, 2), (1, 2)),
    ((1, 0), (1, 1), (0, -2), (1, -2)),
    ((-1, 0), (-1, -1), (0, 2), (-1, 2)),
)
_SRS_I_KICKS: tuple[Shape, ...] = (
    ((-2, 0), (1, 0), (-2, -1), (1, 2)),
    ((-1, 0), (2, 0), (-1, 2), (2, -1)),
    ((2, 0), (-1, 0), (2, 1), (-1, -2)),
    ((1, 0), (-2, 0), (1, -2), (-2, 1)),
)


@dataclass(frozen=True)
class Piece:
    """`shapes[o]` holds the cells around the pivot in orientation o.

    `kicks[a, b]` holds the shifts of the pivot that a turn from a to b tries, in order. A turn that is not listed
    is no move: the built-in rule sets have no half turns, and their O has one shape and no turn at all.
    """

    shapes: tuple[Shape, ...]
    kicks: Kicks


@dataclass(frozen=True)
class RuleSet:
    """How pieces turn, and how they move: freely, by one straight drop, or falling after every move."""

    name: str
    summary: str
    movement: Movement
    pieces: Mapping[str, Piece]
    entry: Entry = "centre"

    def __hash__(self) -> int:
        return hash((self.name, self.entry))


def _piece(letter: str, srs: bool) -> Piece:
    shapes = [(_SRS_ENTRY if srs else _PAPER_ENTRY)[letter]]
    if letter == "O":
        return Piece(tuple(shapes), {})
    boxed = srs and letter == "I"  # turns about (1/2, -1/2), the centre of its 4 x 4 box
    for _ in range(3):
        shapes.append(tuple((y + boxed, -x) for x, y in shapes[-1]))
    kicks = {}
    for start, shifts in enumerate(_SRS_I_KICKS if boxed else _SRS_KICKS if srs else _NO_KICKS):
        end = (start + 1) % 4
        kicks[start, end] = ((0, 0), *shifts)
        kicks[end, start] = ((0, 0), *((-x, -y) for x, y in shifts))
    return Piece(tuple(shapes), kicks)


_PAPER = {letter: _piece(letter, srs=False) for letter in PIECES}
_SRS = {letter: _piece(letter, srs=True) for letter in PIECES}

RULES: Mapping[str, RuleSet] = {
    rules.name: rules
    for rules in (
        RuleSet("instantaneous", "moves freely; turns about the pivot wherever the new cells are free", "free", _PAPER),
        RuleSet("hard-drop", "picks an orientation and a column at the top, then falls straight", "drop", _PAPER),
        RuleSet(
            "srs", "moves freely; turns by the Super Rotation System, taking the first kick that fits", "free", _SRS
        ),
        RuleSet("20g", "turns as srs; falls as far as it can on entering and after every move", "fall", _SRS),
    )
}


def outline(cells: Shape) -> Shape:
    """The same for cells that differ only by a shift."""
    left, low = min(cells)
    return tuple(sorted([(x - left, y - low) for x, y in cells]))


def rule_set(name: str) -> RuleSet:
    return RULES.get(name) or RULES[chosen("rule set", name, RULES)]


@lru_cache(maxsize=256)
def entering(rules: RuleSet, entry: Entry) -> RuleSet:
    """The same object for the same arguments, since the engines keep their tables by rule set."""
    return rules if rules.entry == entry else replace(rules, entry=entry)
