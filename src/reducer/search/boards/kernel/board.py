"""Fixing a piece, clearing rows, and taking both back."""

from reducer.search.boards.kernel.bits import ALL, BITS, count, lowest, without_lowest
from reducer.search.boards.kernel.records import EMPTY, MARGIN, NO_LETTER, PIECES, ROWS, TETRISES, Search

_FIELD = (1 << 25) - 1


def option_of(shape: int, word: int, bit: int, y: int) -> int:
    return ((y << 25 | word) << 6 | bit) << 5 | shape


def shape_of(option: int) -> int:
    return option & 31


def bit_of(option: int) -> int:
    return option >> 5 & 63


def word_of(option: int) -> int:
    return option >> 11 & _FIELD


def y_of(option: int) -> int:
    return option >> 36


def row_at(s: Search, y: int) -> int:
    return (y + MARGIN) * s.words


def following(s: Search) -> int:
    """The letter after the one that waits."""
    return s.queue[s.index + 1] if s.index + 1 < s.pieces else NO_LETTER


def play(s: Search, option: int) -> int:
    """Fix a piece and score it. Returns the rows that it cleared, as a bit for each row of its box."""
    shape, y = shape_of(option), y_of(option)
    height = s.rules.heights[shape]
    _flip(s, option, -1)
    s.top = max(s.top, y + height)
    cleared = 0
    for dy in range(height - 1, -1, -1):
        if s.deficits[y + dy] == 0:
            cleared |= 1 << dy
            _remove_row(s, y + dy)
    if shape >> 2 == s.waiting:
        s.waiting = following(s)
    s.index += 1
    s.need -= _points(s, count(cleared))
    return cleared


def rows_filled(s: Search, shape: int, y: int) -> int:
    """The rows that the shape would fill at this height, wherever it fits."""
    rows = 0
    for dy in range(s.rules.heights[shape]):
        rows += s.deficits[y + dy] == count(s.rules.rows[4 * shape + dy])
    return rows


def has_lost(s: Search, option: int) -> bool:
    """Whether the piece just played broke the limit."""
    return s.top > s.limit or (s.before_clear != 0 and y_of(option) + s.rules.heights[shape_of(option)] > s.limit)


def take_back(s: Search, option: int, cleared: int) -> None:
    """Restore the board's cells. The caller restores `top` and the rest of the state."""
    while cleared:
        _insert_full_row(s, y_of(option) + lowest(cleared))
        cleared = without_lowest(cleared)
    _flip(s, option, 1)


def _points(s: Search, rows: int) -> int:
    if s.objective == ROWS:
        return rows
    if s.objective == TETRISES:
        return int(rows == 4)
    return int(s.objective == PIECES or (s.objective == EMPTY and s.top == 0))


def _flip(s: Search, option: int, sign: int) -> None:
    """Fill the piece's cells if `sign` is -1, and free them if it is 1."""
    shape, bit, y, free = shape_of(option), bit_of(option), y_of(option), s.free
    for dy in range(s.rules.heights[shape]):
        cells, at = s.rules.rows[4 * shape + dy], row_at(s, y + dy) + word_of(option)
        free[at] ^= cells << bit & ALL
        if cells >> BITS - bit:
            free[at + 1] ^= cells >> BITS - bit
        s.deficits[y + dy] += sign * count(cells)
    s.filled -= 4 * sign


def empty_row(s: Search, y: int) -> None:
    for word in range(s.words):
        s.free[row_at(s, y) + word] = s.empty_row[word]
    s.deficits[y] = s.width


def _remove_row(s: Search, y: int) -> None:
    free, deficits, words = s.free, s.deficits, s.words
    s.top -= 1
    s.filled -= s.width
    for at in range(row_at(s, y), row_at(s, s.top)):
        free[at] = free[at + words]
    for row in range(y, s.top):
        deficits[row] = deficits[row + 1]
    empty_row(s, s.top)


def _insert_full_row(s: Search, y: int) -> None:
    free, deficits, words = s.free, s.deficits, s.words
    for at in range(row_at(s, s.top) - 1, row_at(s, y) - 1, -1):
        free[at + words] = free[at]
    for row in range(s.top, y, -1):
        deficits[row] = deficits[row - 1]
    for word in range(words):
        free[row_at(s, y) + word] = 0
    deficits[y] = 0
    s.top += 1
    s.filled += s.width
