"""Reading a trajectory such as "C L3 D120 R", and following it move by move."""

import re
from collections.abc import Iterable, Iterator

from reducer.check.moves import SLIDES, TURNS, Cells, Position
from reducer.check.stack import StackMover

Run = tuple[str, int]
"""A move and how often it is made."""

NO_ROOM = "the entry comes after a loss: the piece has no room to enter"

_START = re.compile(r"\s*@(-?[0-9]{1,12}):([0-3])(?![0-9])")
_RUN = re.compile(r"([LRDCAF])([0-9]*)|([^\s,])", re.IGNORECASE)
_NAMES = {"L": "left", "R": "right", "D": "down", "C": "clockwise", "A": "anticlockwise", "F": "by half"}
_LONGEST_COUNT = 12


class Illegal(Exception):
    """An entry of a play breaks the rules. The message says how."""


def begin(mover: StackMover, moves: str) -> tuple[Position, Iterator[Run]]:
    """Where a trajectory enters, and its runs, which are read as they are asked for. Raises Illegal."""
    if not (start := _START.match(moves)):
        if not (entry := mover.enter()):
            raise Illegal("it has no room to enter at the centre" if mover.anywhere else NO_ROOM)
        return entry, _runs(moves, 0)
    if not mover.anywhere:
        raise Illegal(f"it enters at {start[0].strip()}, but in this game every piece enters at the centre")
    x, orientation = int(start[1]), int(start[2])
    if orientation >= len(mover.piece.shapes) or not (entry := mover.enter((x, orientation))):
        raise Illegal(f"it cannot enter at {start[0].strip()}")
    return entry, _runs(moves, start.end())


def _runs(moves: str, start: int) -> Iterator[Run]:
    for move, count, stray in map(re.Match.groups, _RUN.finditer(moves, start)):
        if stray:
            raise Illegal(f"its moves hold {stray!r}; write L, R, D, C, A or F, each with an optional count")
        if len(count) > _LONGEST_COUNT:
            raise Illegal(f"{move} has a count of {len(count)} digits, which no board needs")
        yield move.upper(), int(count or 1)


def spell(runs: Iterable[Run]) -> str:
    return " ".join([move if count == 1 else f"{move}{count}" for move, count in runs if count])


def follow(mover: StackMover, position: Position, runs: Iterable[Run]) -> Position:
    """Where `runs` lead from `position`. Raises Illegal at the first move that cannot be made."""
    longest = 4 * max(mover.width, mover.height)  # kicks can carry a turning piece across the board
    for number, (move, count) in enumerate(runs, 1):
        if count > longest:
            board = f"{mover.width} x {mover.height}"
            raise Illegal(f"move {number}, {move}{count}, has a count that no {board} board needs")
        x, y, orientation = position
        if move == "D":
            made = min(count, y - mover.fall(position)[1])
            position = x, y - made, orientation
        elif (
            move in SLIDES
            and mover.movement == "free"
            and mover.is_above_stack(position)
            and mover.fits(end := (x + SLIDES[move][0] * count, y, orientation))
        ):
            position, made = end, count  # nothing but a wall could have been in the way
        else:
            made = 0
            while made < count and (moved := mover.move(position, move)):
                position, made = moved, made + 1
        if made < count:
            raise Illegal(f"move {number}, {spell([(move, count)])}, {_blocked(mover, position, move, made)}")
    return position


def _blocked(mover: StackMover, position: Position, move: str, made: int) -> str:
    if move == "D" and mover.movement == "fall":
        return "is not a move under these rules, where the falls are implied"
    if move in TURNS and not mover.piece.kicks:
        return "is not a move of this piece, which never turns"
    if move in TURNS and (position[2], (position[2] + TURNS[move]) % 4) not in mover.piece.kicks:
        return "is a turn that these rules do not have"
    after = f" after {made}" if made else ""
    verb = "move" if move in SLIDES else "turn"
    return f"is blocked{after}: the piece cannot {verb} {_NAMES[move]} from {spell_cells(mover.cells(position))}"


def spell_cells(cells: Cells) -> str:
    return " ".join(f"({x},{y})" for x, y in cells)
