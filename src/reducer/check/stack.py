"""Following trajectories, move by move, on a board that changes in place.

`moves.Board` makes a new board for each piece, at a cost that grows with its size. Here a piece costs the same on any
board. The functions use only numbers and arrays, so that this one source runs plain for a short play and compiled
for a long one.
"""

from array import array
from collections.abc import MutableSequence, Sequence
from typing import NamedTuple

from reducer.tetris import Cell

Numbers = MutableSequence[int]
Shapes = Sequence[Sequence[Cell]]

MOVES = tuple(b"LRDCAF")
DOWN = 2
QUARTERS = (0, 0, 0, 1, 3, 2)
"""A move is its index in MOVES, and turns the piece clockwise by so many quarters."""

ENTERING = -1
"""The orientation of a piece that has not entered yet."""

LONGEST_COUNT = 12
"""In digits."""

FINE, NO_ROOM, NO_CHOICE, BAD_START, NOT_A_MOVE, TOO_OFTEN, BLOCKED, IN_THE_AIR = range(8)
"""What became of the last step. `trajectory.py` puts each fault into words."""

FILLED, EMPTY = b"#."
_SPACE, _COMMA, _AT, _MINUS, _ZERO, _COLON = b" ,@-0:"

_FAR = 16
"""So many looks down a column make a slow way. Which gap a column remembers bears only on the time."""


class Stack(NamedTuple):
    """The lowest `top[0]` rows of a board. None of them is empty, since every piece rests on something.

    Rows stay where they are in `cells`. The `ring` lists them upwards, from its place `bottom[0]`, and `counts` has
    the filled cells of each. The cells of column x with `gap_low[x]` <= y < `gap_high[x]` are known to be empty.
    """

    width: int
    height: int
    cells: bytearray
    ring: Numbers
    counts: Numbers
    bottom: Numbers
    top: Numbers
    gap_low: Numbers
    gap_high: Numbers


class MoveTable(NamedTuple):
    """A rule set. `shapes[piece][o]` are the sorted cells around the pivot in orientation o, and
    `shifts[piece][o][move]` the shifts of the pivot that a move tries in order.
    """

    shapes: Sequence[Shapes]
    shifts: Sequence[Sequence[Shapes]]
    anywhere: bool
    falls: bool
    drops: bool


class Script(NamedTuple):
    """Entry n plays `pieces[n]` by the trajectory `text[bounds[n] : bounds[n + 1]]`.

    The rest is filled in as the piece is fixed: eight numbers for its `cells`; bit i of `cleared[n]` if the row i above
    its lowest cell vanished; and in `tops[n]` the rows that were then left on the stack.
    """

    pieces: bytes
    text: bytes
    bounds: Numbers
    cells: "array[int]"
    cleared: Numbers
    tops: Numbers


def new_stack(width: int, height: int, rows: Sequence[str], pieces: int) -> Stack:
    """The board with `rows`, top first, and with room for so many pieces."""
    counts = array("i", [row.count("#") for row in reversed(rows)])
    top, room = len(rows) - counts.count(0), min(height, len(rows) + 4 * pieces + 1)
    counts.extend(bytes(room - len(rows)))
    cells = bytearray("".join([*reversed(rows), "." * width * (room - len(rows))]), "ascii")
    ring, no_gaps = array("i", range(room)), array("i", [0]) * width
    return Stack(width, height, cells, ring, counts, array("i", [0]), array("i", [top]), no_gaps, no_gaps[:])


def place(stack: Stack, y: int) -> int:
    """Where the ring lists row y."""
    return (stack.bottom[0] + y) % len(stack.ring)


def _is_filled(stack: Stack, x: int, y: int) -> bool:
    return stack.cells[stack.ring[place(stack, y)] * stack.width + x] == FILLED


def _fits(stack: Stack, shape: Sequence[Cell], x: int, y: int) -> bool:
    """Whether all four cells are inside the board and empty."""
    width, height, top = stack.width, stack.height, stack.top[0]
    for dx, dy in shape:
        if not (0 <= x + dx < width and 0 <= y + dy < height) or (y + dy < top and _is_filled(stack, x + dx, y + dy)):
            return False
    return True


def _floor(stack: Stack, x: int, y: int) -> int:
    """How low the empty cell (x, y) could fall. The way down becomes the column's gap if it is longer, or was slow."""
    low, high, floor, looks = stack.gap_low[x], stack.gap_high[x], y if y < stack.top[0] else stack.top[0], 0
    while floor > 0:
        if low < floor <= high:
            floor = low
        elif _is_filled(stack, x, floor - 1):
            break
        else:
            floor, looks = floor - 1, looks + 1
    if y - floor > high - low or looks > _FAR:
        stack.gap_low[x], stack.gap_high[x] = floor, y
    return floor


def _rest(stack: Stack, shape: Sequence[Cell], x: int, y: int) -> int:
    """The y at which a piece that fits at (x, y) comes to rest."""
    fall, column = stack.height, -1
    for dx, dy in shape:
        if x + dx != column:  # the cells are sorted, so the others in this column lie right on top of this one
            column = x + dx
            fall = min(fall, y + dy - _floor(stack, column, y + dy))
    return y - fall


def _fill(stack: Stack, x: int, y: int) -> None:
    row = stack.ring[place(stack, y)]
    stack.cells[row * stack.width + x] = FILLED
    stack.counts[row] += 1
    if y >= stack.top[0]:
        stack.top[0] = y + 1
    if stack.gap_low[x] <= y < stack.gap_high[x]:
        stack.gap_low[x] = y + 1


def _clear(stack: Stack, y: int) -> None:
    """Let row y vanish. It is emptied and goes round to above the stack, by whichever way moves fewer rows."""
    row, ring = stack.ring[place(stack, y)], stack.ring
    stack.counts[row] = 0
    stack.top[0] -= 1
    for x in range(stack.width):
        stack.cells[row * stack.width + x] = EMPTY
        if stack.gap_low[x] > y:
            stack.gap_low[x] -= 1
            stack.gap_high[x] -= 1
    if 2 * y < stack.top[0]:
        for below in range(y, 0, -1):
            ring[place(stack, below)] = ring[place(stack, below - 1)]
        ring[place(stack, 0)] = row
        stack.bottom[0] = place(stack, 1)
    else:
        for above in range(y, stack.top[0]):
            ring[place(stack, above)] = ring[place(stack, above + 1)]
        ring[place(stack, stack.top[0])] = row


def _fix(stack: Stack, shape: Sequence[Cell], x: int, y: int, script: Script, entry: int) -> None:
    """Fill the piece's cells, let the full rows vanish, and write both down."""
    at = 8 * entry
    for dx, dy in shape:
        _fill(stack, x + dx, y + dy)
        script.cells[at], script.cells[at + 1] = x + dx, y + dy
        at += 2
    lowest, highest = _extent(shape)
    for row in range(y + highest, y + lowest - 1, -1):
        if stack.counts[stack.ring[place(stack, row)]] == stack.width:
            _clear(stack, row)
            script.cleared[entry] += 2 ** (row - y - lowest)
    script.tops[entry] = stack.top[0]


def _extent(shape: Sequence[Cell]) -> tuple[int, int]:
    """The lowest and the highest dy."""
    (_, a), (_, b), (_, c), (_, d) = shape
    return min(a, b, c, d), max(a, b, c, d)


def _move(stack: Stack, table: MoveTable, piece: int, x: int, y: int, o: int, move: int, count: int) -> tuple[int, ...]:
    """Make a move `count` times, or until it is blocked. Returns x, y, the orientation, and how often it was made."""
    shapes, shifts = table.shapes[piece], table.shifts[piece]
    if move == DOWN:
        made = min(count, y - _rest(stack, shapes[o], x, y))
        return x, y - made, o, made
    if move < DOWN and not table.falls and y + _extent(shapes[o])[0] >= stack.top[0]:
        end = x + count * shifts[o][move][0][0]
        if _fits(stack, shapes[o], end, y):  # above the stack, nothing but a wall could have been in the way
            return end, y, o, count
    for made in range(count):
        turned = (o + QUARTERS[move]) % 4
        for dx, dy in shifts[o][move]:
            if _fits(stack, shapes[turned], x + dx, y + dy):
                x, y, o = x + dx, y + dy, turned
                break
        else:
            return x, y, o, made
        if table.falls:
            y = _rest(stack, shapes[o], x, y)
    return x, y, o, count


def _number(text: bytes, at: int, end: int) -> tuple[int, int]:
    """The number whose digits start here, and where they end. One that is too long is larger than any board."""
    number, start = 0, at
    while at < end and _ZERO <= text[at] <= _ZERO + 9:
        number = 10 * number + text[at] - _ZERO if at - start < LONGEST_COUNT else 10**LONGEST_COUNT
        at += 1
    return number, at


def _enter(stack: Stack, table: MoveTable, piece: int, text: bytes, at: int, end: int) -> tuple[int, ...]:
    """Let a piece enter at the centre, or at the "@x:o" that opens its trajectory.

    Returns the fault, where its moves begin, x, y and the orientation.
    """
    shapes, x, o, fault = table.shapes[piece], stack.width // 2 - 1, 0, NO_ROOM
    if table.drops and not table.anywhere and not _fits(stack, shapes[0], x, stack.height - 1 - _extent(shapes[0])[1]):
        return NO_ROOM, at, x, 0, o
    if at < end and text[at] == _AT:
        digits = at + 2 if at + 1 < end and text[at + 1] == _MINUS else at + 1
        column, colon = _number(text, digits, end)
        o, after = _number(text, colon + 1, end)
        if colon == digits or after != colon + 2 or text[colon] != _COLON or o > 3:
            return NOT_A_MOVE, at, x, 0, 0
        if not (table.anywhere or table.drops):
            return NO_CHOICE, at, x, 0, 0
        x, at, fault = -column if digits == at + 2 else column, after, BAD_START
    y = stack.height - 1 - _extent(shapes[o])[1]
    if not _fits(stack, shapes[o], x, y):
        return fault, at, x, y, o
    return FINE, at, x, _rest(stack, shapes[o], x, y) if table.falls or table.drops else y, o


def follow(stack: Stack, table: MoveTable, script: Script, cursor: tuple[int, ...], steps: int) -> tuple[int, ...]:
    """Go on from `cursor` for about so many steps, and return the next cursor. A step enters, moves or fixes a piece.

    A cursor is the fault, the entry, the place in the text, the piece's x, y and orientation, and how often its last
    move was made.
    """
    fault, entry, at, x, y, o, made = cursor
    text, longest = script.text, 4 * max(stack.width, stack.height)  # kicks can carry a turning piece across the board
    while fault == FINE and entry < len(script.pieces) and steps > 0:
        piece, end = script.pieces[entry], script.bounds[entry + 1]
        while at < end and (text[at] == _SPACE or text[at] == _COMMA):
            at += 1
        steps -= 1
        if o == ENTERING:
            fault, at, x, y, o = _enter(stack, table, piece, text, at, end)
        elif at < end:
            move = 0
            while move < len(MOVES) and MOVES[move] != text[at]:
                move += 1
            count, after = _number(text, at + 1, end)
            count = count if after > at + 1 else 1
            if move == len(MOVES) or table.drops:
                fault = NOT_A_MOVE
            elif count > longest:
                fault = TOO_OFTEN
            else:
                x, y, o, made = _move(stack, table, piece, x, y, o, move, count)
                fault, at = (FINE, after) if made == count else (BLOCKED, at)
                steps -= 0 if move == DOWN else made
        elif _fits(stack, table.shapes[piece][o], x, y - 1):
            fault = IN_THE_AIR
        else:
            _fix(stack, table.shapes[piece][o], x, y, script, entry)
            entry, o = entry + 1, ENTERING
    return fault, entry, at, x, y, o, made


HELPERS = (place, _is_filled, _fits, _floor, _rest, _fill, _clear, _fix, _extent, _move, _number, _enter)
