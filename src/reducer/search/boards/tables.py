"""A rule set and the tiles, as the arrays that the kernel reads."""

import itertools
from functools import cache, lru_cache

from reducer.search.boards.kernel.bits import BITS
from reducer.search.boards.kernel.memory import Words, words
from reducer.search.boards.kernel.records import DROP, FALL, FREE, RuleTable
from reducer.search.boards.kernel.tilings import MOST_ROWS
from reducer.tetris.rules import PIECES, RULES, Cell, Piece, RuleSet, Shape

_NEVER = 1 << 40

_Tries = list[tuple[int, int, int]]
"""What a move tries, in order: the orientation, and the shift of the box's corner."""


def boxed(shape: Shape) -> Shape:
    """The cells, measured from the lower left corner of the box around them."""
    left, low = _corner(shape)
    return tuple(sorted((x - left, y - low) for x, y in shape))


def _corner(shape: Shape) -> Cell:
    return min(x for x, _ in shape), min(y for _, y in shape)


def _height(shape: Shape) -> int:
    return 1 + max(y for _, y in boxed(shape))


def _width(shape: Shape) -> int:
    return 1 + max(x for x, _ in boxed(shape))


def _turns(piece: Piece, start: int) -> list[_Tries]:
    x, y = _corner(piece.shapes[start])
    ends = {end: _corner(piece.shapes[end]) for first, end in piece.kicks if first == start}
    return [[(end, u + dx - x, v + dy - y) for dx, dy in piece.kicks[start, end]] for end, (u, v) in ends.items()]


@lru_cache(maxsize=64)
def rules_table(rules: RuleSet, width: int) -> tuple[RuleTable, int]:
    """The table, and the words in a row."""
    pieces = [rules.pieces[letter] for letter in PIECES]
    turns = [_turns(piece, o) if o < len(piece.shapes) else [] for piece in pieces for o in range(4)]
    shifts = [(dx, dy) for moves in turns for move in moves for _, dx, dy in move] + [(4, 0), (0, -1)]
    row_words = -(-(width + max(abs(dx) for dx, _ in shifts)) // BITS)
    slides = (-1, 1) if rules.movement == "fall" or row_words > 1 else ()  # otherwise `spread` makes them all
    kicks = []
    for shape, moves in enumerate(turns):
        moves = [*moves, *([(shape % 4, dx, 0)] for dx in slides)]
        tries = [(number == 0, end, dx, dy) for move in moves for number, (end, dx, dy) in enumerate(move)]
        kicks.append([field for first, end, dx, dy in tries for field in (first, 4 * dy + end - shape % 4, dx)])
    shapes = [boxed(piece.shapes[o % len(piece.shapes)]) for piece in pieces for o in range(4)]
    table = RuleTable(
        movement={"free": FREE, "drop": DROP, "fall": FALL}[rules.movement],
        anywhere=rules.entry == "anywhere",
        rise=max(dy for _, dy in shifts),
        sink=-min(dy for _, dy in shifts),
        orientations=words(len(piece.shapes) for piece in pieces),
        entry_x=words(_entry_x(piece, width) for piece in pieces),
        headroom=words(_headroom(piece, rules, width) for piece in pieces),
        heights=words(map(_height, shapes)),
        twins=words(map(shapes.index, shapes)),
        cells=words(offset for shape in shapes for cell in shape for offset in cell),
        rows=words(sum(1 << x for x, y in shape if y == row) for shape in shapes for row in range(4)),
        halos=words(_halo(shape, *steps) for shape in shapes for steps in (((-1, 0), (1, 0)), ((0, 1),), ((0, -1),))),
        first_kick=words(itertools.accumulate(map(len, kicks), initial=0)),
        kicks=words(itertools.chain(*kicks)),
    )
    return table, row_words


def _entry_x(piece: Piece, width: int) -> int:
    x = width // 2 - 1 + _corner(piece.shapes[0])[0]
    return x if x + _width(piece.shapes[0]) <= width else -1


def _headroom(piece: Piece, rules: RuleSet, width: int) -> int:
    """How many empty rows under the ceiling surely let the piece take every orientation.

    Only first kicks are used, in a column where the walls do not matter. `depths` holds the empty rows above it.
    """
    heights = [_height(shape) for shape in piece.shapes]
    if rules.entry == "anywhere":
        return max(heights)
    depths, needed = {0: 0}, heights[0]
    for _, start in itertools.product(range(3), range(len(heights))):
        for end, dx, dy in (move[0] for move in _turns(piece, start)):
            span = max(_width(piece.shapes[start]), dx + _width(piece.shapes[end])) - min(0, dx)
            if start in depths and end not in depths and span <= width:
                gain = dy + heights[end] - heights[start]
                depths[end] = max(depths[start], gain) - gain
                needed = max(needed, depths[end] + gain + heights[start], depths[end] + heights[end])
    return needed if len(depths) == len(heights) else _NEVER


def _halo(shape: Shape, *steps: Cell) -> int:
    return sum(1 << 6 * (y + 1) + x + 1 for x, y in {(x + u, y + v) for x, y in shape for u, v in steps} - set(shape))


@cache
def tile_table() -> dict[str, Words]:
    """The tiles for each number of rows and each row of the first cell, whole ones first."""
    groups: list[list[tuple[int, int, int]]] = [[] for _ in range(MOST_ROWS * (MOST_ROWS + 1))]
    for number, letter in enumerate(PIECES):
        for shape in set(map(boxed, RULES["srs"].pieces[letter].shapes)):
            for rows in range(1, MOST_ROWS + 1):
                for chosen in itertools.combinations(range(rows), _height(shape)):
                    cells = sum(1 << x * rows + chosen[y] for x, y in shape)
                    cuts = chosen[-1] - chosen[0] + 1 - len(chosen)
                    groups[MOST_ROWS * rows + chosen[shape[0][1]]].append((cuts, cells, 1 << 4 * number))
    tiles = [tile for group in groups for tile in sorted(group)]
    first = words(itertools.accumulate(map(len, groups), initial=0))
    return {"first": first, "cells": words(tile[1] for tile in tiles), "pieces": words(tile[2] for tile in tiles)}
