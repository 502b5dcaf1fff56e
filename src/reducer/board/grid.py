"""The router's board, and routes on it. A position is the x and y of the pivot, and the orientation.

The functions use only numbers and arrays, so that they run plain for a short play and compiled for a long one.
"""

from array import array
from collections.abc import MutableSequence, Sequence
from typing import NamedTuple

from reducer.tetris import Cell, Game

Numbers = MutableSequence[int]
Shapes = Sequence[Sequence[Cell]]
Position = tuple[int, int, int]

LETTERS = "LRDCFA"
LEFT, RIGHT, DOWN, CLOCKWISE, HALF, ANTICLOCKWISE = range(6)
"""The moves. A route is a flat list of moves, each followed by its count."""

BLOCKED = (0, 0, -1)

OLDER, PIECE, START_X, START_O, GOAL_X, GOAL_O, FALL, FALL_TO, END, ROUTE = range(10)
"""The fields of a known route. Its longest fall has its count at the place FALL, and would be FALL_TO rows long if the
piece were to rest at y = 0. The route runs from the field ROUTE to the place END. OLDER is the next one to try."""

_MOST_TRIED = 12
_FAR = 16
_BYTES = bytes.maketrans(b".#", b"\0\1")


class Grid(NamedTuple):
    """A byte for each cell, column by column: (x, y) is at `x * stride + base[0] + y`, and base is at most `spare`.

    No cell is filled from `sky[0]` up, nor in column x from `shaft_low[x]` to just under `shaft_high[x]`.
    The column `last_gap[0]` kept the last row from being full, and is asked first about the next.
    """

    width: int
    height: int
    stride: int
    spare: int
    cells: bytearray
    base: Numbers
    sky: Numbers
    last_gap: Numbers
    shaft_low: Numbers
    shaft_high: Numbers


class Steering(NamedTuple):
    """The cells `shapes[piece][o]` around the pivot, sorted; and what a turn tries, `kicks[piece][o][quarters]`."""

    shapes: Sequence[Shapes]
    kicks: Sequence[Sequence[Shapes]]
    falls: bool
    centre_first: bool  # a piece must have room at the centre, though it then starts elsewhere


def new_grid(game: Game) -> Grid:
    """Each column has room for the stack, and for `base` to rise as the rows of the start vanish."""
    stride = min(game.height, len(game.rows) + 4 * len(game.pieces) + 4) + len(game.rows)
    rows = "".join(reversed(game.rows)).encode().translate(_BYTES)
    cells = bytearray().join([rows[x :: game.width].ljust(stride, b"\0") for x in range(game.width)])
    base, sky, no_shafts = array("i", [0]), array("i", [len(game.rows)]), array("i", [0]) * game.width
    return Grid(game.width, game.height, stride, len(game.rows), cells, base, sky, base[:], no_shafts, no_shafts[:])


def index(grid: Grid, x: int, y: int) -> int:
    return x * grid.stride + grid.base[0] + y


def fill(grid: Grid, x: int, y: int) -> None:
    grid.cells[index(grid, x, y)] = 1
    if y >= grid.sky[0]:
        grid.sky[0] = y + 1
    if grid.shaft_low[x] <= y < grid.shaft_high[x]:
        grid.shaft_low[x] = y + 1


def fix(grid: Grid, numbers: Sequence[int], first: int) -> None:
    """Fill the four cells whose x and y start at `numbers[first]`, and let the full rows vanish."""
    for at in range(first, first + 8, 2):
        fill(grid, numbers[at], numbers[at + 1])
    heights = numbers[first + 1], numbers[first + 3], numbers[first + 5], numbers[first + 7]
    cells, width, stride, gap = grid.cells, grid.width, grid.stride, grid.last_gap[0]
    for y in range(max(heights), min(heights) - 1, -1):
        row, filled = grid.base[0] + y, 0
        while filled < width and cells[gap * stride + row]:
            gap, filled = (gap + 1) % width, filled + 1
        if filled == width:
            _remove(grid, y)
    grid.last_gap[0] = gap


def _remove(grid: Grid, y: int) -> None:
    """The rows on the shorter side move, while there is room."""
    cells, sky, foot, lows = grid.cells, grid.sky[0], grid.base[0], grid.shaft_low
    rises = 2 * y < sky and foot < grid.spare
    last, step = (0, -1) if rises else (sky - 1, 1)
    for x in range(grid.width):
        at = foot + y
        while at != foot + last:
            cells[at] = cells[at + step]
            at += step
        cells[at] = 0
        if lows[x] > y:
            lows[x], grid.shaft_high[x] = lows[x] - 1, grid.shaft_high[x] - 1
        foot += grid.stride
    grid.base[0] += rises
    grid.sky[0] -= 1


def fits(grid: Grid, shape: Sequence[Cell], x: int, y: int) -> bool:
    width, height, sky = grid.width, grid.height, grid.sky[0]
    for u, v in shape:
        if not (0 <= x + u < width and 0 <= y + v < height) or (y + v < sky and grid.cells[index(grid, x + u, y + v)]):
            return False
    return True


def floor(grid: Grid, shape: Sequence[Cell], x: int, y: int) -> int:
    """The y at which a piece that fits here comes to rest. A longer or slow way down becomes the column's shaft."""
    rest, sky, column = -grid.height - 4, grid.sky[0], shape[0][0] - 1
    for u, v in shape:
        if u == column:  # the cells are sorted, so this one lies on the last
            continue
        column = u
        low, high, foot = grid.shaft_low[x + u], grid.shaft_high[x + u], index(grid, x + u, 0)
        stop, looks = y + v if y + v < sky else sky, 0
        while stop > 0 and not grid.cells[foot + stop - 1]:
            stop, looks = low if low < stop <= high else stop - 1, looks + 1
        if y + v - stop > high - low or looks > _FAR:
            grid.shaft_low[x + u], grid.shaft_high[x + u] = stop, y + v
        if stop - v > rest:
            rest = stop - v
    return rest


def enter(grid: Grid, steering: Steering, piece: int, x: int, o: int) -> Position:
    """Where a piece stands that enters in this column and orientation, or BLOCKED."""
    shape = steering.shapes[piece][o]
    y = grid.height - 1 - max(shape[0][1], shape[1][1], shape[2][1], shape[3][1])
    if not fits(grid, shape, x, y):
        return BLOCKED
    return x, floor(grid, shape, x, y) if steering.falls else y, o


def steer(grid: Grid, steering: Steering, piece: int, position: Position, move: int, count: int) -> Position:
    """Where a move leads if it is made `count` times, or BLOCKED. A fall, or a slide above the stack, is one step."""
    shapes, (x, y, o) = steering.shapes[piece], position
    if o < 0 or count < 0:
        return BLOCKED
    if move == DOWN:
        return (x, y - count, o) if y - count >= floor(grid, shapes[o], x, y) else BLOCKED
    side, shape = 1 if move == RIGHT else -1, shapes[o]
    lowest = min(shape[0][1], shape[1][1], shape[2][1], shape[3][1])
    if move < DOWN and not steering.falls and y + lowest >= grid.sky[0]:
        side, count = side * count, 1
    for _ in range(count):
        if move < DOWN:
            x += side
            if not fits(grid, shape, x, y):
                return BLOCKED
        else:
            end = (o + move - DOWN) % 4
            for u, v in steering.kicks[piece][o][move - DOWN]:
                if fits(grid, shapes[end], x + u, y + v):
                    x, y, o = x + u, y + v, end
                    break
            else:
                return BLOCKED
        if steering.falls:
            y = floor(grid, shapes[o], x, y)
    return x, y, o


def recall(grid: Grid, steering: Steering, known: Numbers, k: int, piece: int, numbers: Numbers, first: int) -> int:
    """From `k` on, a known route that fixes the piece on the cells at `numbers[first]`, or 0. Its fall is set."""
    for _ in range(_MOST_TRIED):
        if k == 0:
            break
        if known[k + PIECE] == piece and _leads_to(grid, steering, known, k, numbers, first):
            return k
        k = known[k + OLDER]
    return 0


def _leads_to(grid: Grid, steering: Steering, known: Numbers, k: int, numbers: Numbers, at: int) -> bool:
    piece, x, o = known[k + PIECE], known[k + GOAL_X], known[k + GOAL_O]
    shape = steering.shapes[piece][o]
    y = numbers[at + 1] - shape[0][1]
    for u, v in shape:
        if numbers[at] != x + u or numbers[at + 1] != y + v:
            return False
        at += 2
    if steering.centre_first and enter(grid, steering, piece, grid.width // 2 - 1, 0) == BLOCKED:
        return False
    known[known[k + FALL]] = known[k + FALL_TO] - y
    position = enter(grid, steering, piece, known[k + START_X], known[k + START_O])
    for run in range(k + ROUTE, known[k + END], 2):
        position = steer(grid, steering, piece, position, known[run], known[run + 1])
    return position == (x, y, o) and not fits(grid, shape, x, y - 1)


def slot(newest: Numbers, piece: int, x: int) -> int:
    """Where `newest` has the last route that was found for this piece with its first cell in this column."""
    return (7 * x + piece) % len(newest)


def repeat(
    grid: Grid, steering: Steering, known: Numbers, newest: Numbers, pieces: bytes, numbers: Numbers, start: int,
    used: Numbers, falls: Numbers,
) -> int:  # fmt: skip
    """Fix the pieces from `start` on by known routes, while there are any, and note each route and its fall.

    Returns how many were fixed.
    """
    count = min(len(used), len(pieces) - start)
    for done in range(count):
        piece, first = pieces[start + done], 8 * (start + done)
        k = recall(grid, steering, known, newest[slot(newest, piece, numbers[first])], piece, numbers, first)
        if k == 0:
            return done
        used[done], falls[done] = k, known[known[k + FALL]]
        fix(grid, numbers, first)
    return count


HELPERS = (index, fill, fix, _remove, fits, floor, enter, steer, recall, _leads_to, slot)
