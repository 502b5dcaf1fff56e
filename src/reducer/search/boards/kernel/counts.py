"""Bounds that come from counting cells.

Rows keep their identity as they shift, and a cell never leaves its column, so all of them hold across clears.
"""

from reducer.search.boards.kernel.bits import below, count, lowest, seen_from, without_lowest
from reducer.search.boards.kernel.board import row_at
from reducer.search.boards.kernel.records import EMPTY, LETTER_I, PIECES, TETRISES, Search
from reducer.search.boards.kernel.tilings import MOST_PIECES, MOST_ROWS, can_tile_rows

_ANY_ROW = 1 << 40


def can_win(s: Search) -> bool:
    """The step `cell-count`. False if the state is lost, and otherwise sets the rows that the next piece may touch."""
    s.ceiling, s.dearest = _ANY_ROW, s.width
    left = s.pieces - s.index
    if not s.cell_count:
        return True
    if s.objective == PIECES:
        return left >= s.need
    if s.objective == EMPTY:
        return _can_empty(s, left)
    rows = s.need
    if s.objective == TETRISES:
        if s.i_from[s.index + 1] + (s.waiting == LETTER_I) < s.need:  # only an I spans four rows
            return False
        rows *= 4
    if rows >= s.top:
        return _can_clear_lowest(s, rows, left)
    return _can_clear_cheapest(s, rows, left)


def is_counted(s: Search, y: int) -> bool:
    return y < s.ceiling and (y >= s.top or s.deficits[y] <= s.dearest)


def may_touch(s: Search, y: int, height: int) -> bool:
    if s.dearest < s.width:
        for row in range(y, min(y + height, s.top)):
            if s.deficits[row] > s.dearest:
                return False
    return y + height <= s.ceiling


def _can_clear_lowest(s: Search, rows: int, left: int) -> bool:
    """Every row of the stack is cheaper than a fresh one. With no spare cell each row touched must clear, and no
    empty row lies under a filled cell, so the fresh rows that are used are the lowest."""
    spare = 4 * left - (rows * s.width - s.filled)
    if spare:
        return spare > 0
    s.ceiling = rows
    return _can_fill(s, rows, left)


def _can_clear_cheapest(s: Search, rows: int, left: int) -> bool:
    """No play clears `rows` rows with fewer cells than the smallest deficits add up to. So with no spare cell, a cell
    in a row whose deficit is greater than all of those leaves too few."""
    tally, deficits = s.tally, s.deficits
    for y in range(s.top):
        tally[deficits[y]] += 1
    spare, wanted, dearest = 4 * left, rows, 0
    while wanted > 0:
        dearest += 1
        spare -= dearest * min(wanted, tally[dearest])
        wanted -= tally[dearest]
    for y in range(s.top):
        tally[deficits[y]] = 0
    if spare:
        return spare > 0
    s.ceiling, s.dearest = s.top, dearest
    tie = wanted < 0
    return tie or _can_fill(s, rows, left)


def _can_empty(s: Search, left: int) -> bool:
    """The board is next empty when whole pieces have filled the stack's rows and some number of fresh ones."""
    for rows in range((4 * left + s.filled) // s.width, max(s.top, 1) - 1, -1):
        cells = rows * s.width - s.filled
        s.ceiling = rows
        if cells % 4 == 0 and _can_fill(s, rows, cells // 4):
            return True
    return False


def _can_fill(s: Search, rows: int, pieces: int) -> bool:
    """The next `pieces` pieces must fill exactly the **gaps**: the empty cells of the `rows` counted rows."""
    if s.walls and s.ceiling <= s.top and not _splits_evenly(s):
        s.untiled = 1
        return False
    if not s.tilings or rows > MOST_ROWS or pieces > MOST_PIECES or s.words > 1:
        return True
    found = 0
    for y in range(s.ceiling):
        if is_counted(s, y):
            s.tiles.rows[found] = s.free[row_at(s, y)] if y < s.top else s.empty_row[0]
            found += 1
    if can_tile_rows(s, rows, pieces):
        return True
    s.untiled = 1
    return False


def _splits_evenly(s: Search) -> bool:
    """The step `walls`: is the number of gaps left of every wall a multiple of 4? It spares most tilings.

    A wall lies between two columns in which no two gaps are side by side. A piece that crossed it would fill two such.
    """
    free, gaps_before = s.free, 0
    for word in range(s.words):
        joined = ones = twos = 0  # the two lowest binary digits of each column's number of gaps
        for y in range(s.ceiling):
            if s.deficits[y] <= s.dearest:
                at = row_at(s, y) + word
                joined |= free[at] & seen_from(free, at, 1)
                twos ^= ones & free[at]
                ones ^= free[at]
        walls = ~joined & (joined << 1 | ones | twos | 1) & s.empty_row[word]  # others repeat the count before them
        while walls:
            left_of_it = below(lowest(walls) + 1)
            if (gaps_before + count(ones & left_of_it) + 2 * count(twos & left_of_it)) % 4:
                return False
            walls = without_lowest(walls)
        gaps_before += count(ones) + 2 * count(twos)
    return True
