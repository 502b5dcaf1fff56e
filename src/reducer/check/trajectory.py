"""Reading a trajectory such as "C L3 D120 R", and following it move by move."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from reducer.check.moves import SLIDES, Cells, Mover, Position

Run = tuple[str, int]
"""A move and how often it is made."""

SHORT = 200
"""The characters of a trajectory that is worth remembering."""

_RUN = re.compile(r"([LRDCA])([0-9]*)|([^\s,])", re.IGNORECASE)
_NAMES = {"L": "left", "R": "right", "D": "down", "C": "clockwise", "A": "anticlockwise"}
_LONGEST_COUNT = 12


class Illegal(Exception):
    """An entry of a play breaks the rules. The message says how."""


def parse(moves: str) -> Iterable[Run]:
    """The runs of a trajectory. A long one is read as it is followed, so it takes no room."""
    return _remembered(moves) if len(moves) <= SHORT else _runs(moves)


@lru_cache(maxsize=1024)
def _remembered(moves: str) -> tuple[Run, ...]:
    return tuple(_runs(moves))


def _runs(moves: str) -> Iterator[Run]:
    for move, count, stray in map(re.Match.groups, _RUN.finditer(moves)):
        if stray:
            raise Illegal(f"its moves hold {stray!r}; write L, R, D, C or A, each with an optional count")
        if len(count) > _LONGEST_COUNT:
            raise Illegal(f"{move} has a count of {len(count)} digits, which no board needs")
        yield move.upper(), int(count or 1)


def spell(runs: Iterable[Run]) -> str:
    return " ".join([move if count == 1 else f"{move}{count}" for move, count in runs if count])


def follow(mover: Mover, position: Position, runs: Iterable[Run]) -> Position:
    """Where `runs` lead from `position`. Raises Illegal at the first move that cannot be made."""
    longest = 4 * max(mover.width, mover.height)  # kicks can carry a turning piece across the board
    for number, (move, count) in enumerate(runs, 1):
        if count > longest:
            board = f"{mover.width} x {mover.height}"
            raise Illegal(f"move {number}, {move}{count}, has a count that no {board} board needs")
        if move == "D":
            x, y, orientation = position
            made = min(count, y - mover.fall(position)[1])
            position = x, y - made, orientation
        else:
            made = 0
            while made < count and (moved := mover.move(position, move)):
                position, made = moved, made + 1
        if made < count:
            raise Illegal(f"move {number}, {spell([(move, count)])}, {_blocked(mover, position, move, made)}")
    return position


def _blocked(mover: Mover, position: Position, move: str, made: int) -> str:
    if move == "D" and mover.movement == "fall":
        return "is not a move under these rules, where the falls are implied"
    if move not in SLIDES and not mover.piece.kicks:
        return "is not a move of this piece, which never turns"
    after = f" after {made}" if made else ""
    verb = "move" if move in SLIDES else "turn"
    return f"is blocked{after}: the piece cannot {verb} {_NAMES[move]} from {spell_cells(mover.cells(position))}"


def spell_cells(cells: Cells) -> str:
    return " ".join(f"({x},{y})" for x, y in cells)
