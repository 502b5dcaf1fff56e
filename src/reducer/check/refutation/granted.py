"""Granted moves: any kick that fits, and no forced fall. Under hard-drop, only moves down.

They include every exact move, and an emptier board never allows fewer of them.
"""

import heapq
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
    back = [[(0, 1, end)] for end in range(len(mover.piece.shapes))]
    if mover.movement != "drop":
        for end, moves in enumerate(back):
            turns = [(start, kicks) for (start, o), kicks in mover.piece.kicks.items() if o == end]
            moves += [(-1, 0, end), (1, 0, end), *((-dx, -dy, start) for start, kicks in turns for dx, dy in kicks)]
    todo = [(-y, x, o) for x, y, o in ends]  # highest first, as that is where pieces come from
    tried = {(x, -depth, o) for depth, x, o in todo}
    heapq.heapify(todo)
    while todo:
        depth, x, end = heapq.heappop(todo)
        yield x, -depth, end
        for dx, dy, start in back[end]:
            if (position := (x + dx, dy - depth, start)) not in tried:
                tried.add(position)
                if mover.fits(position):
                    heapq.heappush(todo, (depth - dy, x + dx, start))


def can_jump(rules: RuleSet) -> bool:
    """Whether some turn leaves a piece neither overlapping its old cells nor sharing an edge with one."""
    return rules.movement != "drop" and any(
        all(abs(x + dx - u) + abs(y + dy - v) > 1 for x, y in piece.shapes[end] for u, v in piece.shapes[start])
        for piece in rules.pieces.values()
        for (start, end), kicks in piece.kicks.items()
        for dx, dy in kicks
    )
