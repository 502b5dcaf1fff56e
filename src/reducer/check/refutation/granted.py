"""Granted moves: any kick that fits, and no forced fall. Under hard-drop, only moves down.

They include every exact move, and an emptier board never allows fewer of them.
"""

from collections.abc import Iterable, Iterator

from reducer.check.moves import Board, Mover, Position
from reducer.tetris import Cell
from reducer.tetris.rules import RuleSet


def filled(board: Board, cells: Iterable[Cell]) -> Board:
    """The board with `cells` filled too. No row clears."""
    columns = list(board.columns)
    for x, y in cells:
        columns[x] |= 1 << y
    return Board(tuple(columns), board.height)


def covering(mover: Mover, cells: Iterable[Cell]) -> set[Position]:
    """The positions that fit and cover one of `cells`."""
    shapes = list(enumerate(mover.piece.shapes))
    return set(filter(mover.fits, {(x - u, y - v, o) for x, y in cells for o, shape in shapes for u, v in shape}))


def origins(mover: Mover, ends: Iterable[Position]) -> Iterator[Position]:
    """`ends`, and every position from which granted moves lead to one of them."""
    todo = list(ends)
    seen = set(todo)
    while todo:
        yield (position := todo.pop())
        x, y, end = position
        before = []
        if mover.movement != "drop":
            turns = [(start, kicks) for (start, o), kicks in mover.piece.kicks.items() if o == end]
            before += [(x - dx, y - dy, start) for start, kicks in turns for dx, dy in kicks]
            before += [(x - 1, y, end), (x + 1, y, end)]
        for position in (*before, (x, y + 1, end)):
            if position not in seen and mover.fits(position):
                seen.add(position)
                todo.append(position)


def can_jump(rules: RuleSet) -> bool:
    """Whether some turn leaves a piece neither overlapping its old cells nor sharing an edge with one."""
    return any(
        all(abs(x + dx - u) + abs(y + dy - v) > 1 for x, y in piece.shapes[end] for u, v in piece.shapes[start])
        for piece in rules.pieces.values()
        for (start, end), kicks in piece.kicks.items()
        for dx, dy in kicks
    )
