"""Where a piece can be fixed, by the exact moves.

`fits` and `reached` have a **line** of bits for each row and orientation, with a bit for each position. A flood
spreads `reached`, and `fresh` marks the positions whose moves it has yet to try.
"""

from reducer.search.boards.kernel.bits import ALL, BITS, seen_from, spread
from reducer.search.boards.kernel.board import row_at
from reducer.search.boards.kernel.counts import may_touch
from reducer.search.boards.kernel.records import DROP, FALL, FREE, MARGIN, Search


def line_at(s: Search, y: int, orientation: int) -> int:
    return (4 * (y + MARGIN) + orientation) * s.words


def resting(s: Search, at: int) -> int:
    """The positions in word `at` that fit and cannot move down."""
    return s.fits[at] & ~s.fits[at - 4 * s.words]


def reach(s: Search, letter: int) -> bool:
    """Mark in `reached` each resting position that the piece can get to and may touch. False if it cannot enter.

    The step `drops`: with its headroom a piece takes any orientation and column above the stack, whatever lies below,
    and can fall straight from there. If that gets it to every position that is wanted, a flood would add nothing.
    """
    rules = s.rules
    if not rules.anywhere and not _can_enter(s, letter):
        return False
    stack = min(s.top, s.height - 1)
    _find_fits(s, letter, 0, stack)
    clear_sky = s.drops != 0 and rules.movement == FREE and s.top + rules.headroom[letter] <= s.height
    if rules.movement == DROP or clear_sky:
        missed = _drop(s, letter)
        if rules.movement == DROP or not missed:
            return True
    high = s.height - 1
    if rules.movement == FALL:  # it never rests above the stack, and one kick lifts it no further than this
        high = min(high, s.top + rules.rise)
    elif clear_sky and s.top + rules.sink + rules.headroom[letter] <= s.height:
        _flood_from_sky(s, letter)
        return True
    _find_fits(s, letter, stack + 1, high)
    _refresh(s, letter, stack)
    _enter(s, letter, high)
    _flood(s, letter, high)
    return True


def _can_enter(s: Search, letter: int) -> bool:
    rules, shape = s.rules, 4 * letter
    x, y = rules.entry_x[letter], s.height - rules.heights[shape]
    if x < 0 or y < 0:
        return False
    for cell in range(8 * shape, 8 * shape + 8, 2):
        column = x + rules.cells[cell]
        if not s.free[row_at(s, y + rules.cells[cell + 1]) + column // BITS] >> column % BITS & 1:
            return False
    return True


def _find_fits(s: Search, letter: int, low: int, high: int) -> None:
    """Fill in `fits` for the rows from `low` to `high`, with nothing reached there."""
    free, fits, reached, words, cells = s.free, s.fits, s.reached, s.words, s.rules.cells
    for orientation in range(s.rules.orientations[letter]):
        first = 8 * (4 * letter + orientation)
        ax, bx, cx, dx = cells[first], cells[first + 2], cells[first + 4], cells[first + 6]
        a, b, c, d = (
            cells[first + 1] * words,
            cells[first + 3] * words,
            cells[first + 5] * words,
            cells[first + 7] * words,
        )
        for y in range(low, high + 1):
            row, line = row_at(s, y), line_at(s, y, orientation)
            for word in range(words):
                at = row + word
                fit = seen_from(free, at + a, ax) & seen_from(free, at + b, bx)
                fits[line + word] = fit & seen_from(free, at + c, cx) & seen_from(free, at + d, dx)
                reached[line + word] = 0
    s.fuel -= (high + 1 - low) * words


def _drop(s: Search, letter: int) -> bool:
    """Let each shape fall straight in every column. Returns whether a wanted position was missed."""
    missed = False
    for orientation in range(s.rules.orientations[letter]):
        height = s.rules.heights[4 * letter + orientation]
        for word in range(s.words):
            falling = ALL
            for y in range(min(s.top, s.height - height), -1, -1):
                at = line_at(s, y, orientation) + word
                falling &= s.fits[at]
                s.reached[at] = falling
                if not missed and resting(s, at) & ~falling:
                    missed = may_touch(s, y, height)
    return missed


def _flood_from_sky(s: Search, letter: int) -> None:
    """Every position above the stack counts as reached. Those from which a move can lead into it really are."""
    sources = s.top + s.rules.sink - 1
    high = min(sources + s.rules.rise, s.height - 1)
    _find_fits(s, letter, s.top + 1, high)
    for at in range(line_at(s, s.top + 1, 0), line_at(s, high + 1, 0)):
        s.reached[at] = s.fits[at]
    _refresh(s, letter, sources)
    _flood(s, letter, sources)


def _refresh(s: Search, letter: int, high: int) -> None:
    for y in range(high + 1):
        for at in range(line_at(s, y, 0), line_at(s, y, s.rules.orientations[letter])):
            s.fresh[at] = s.reached[at]


def _enter(s: Search, letter: int, high: int) -> None:
    """A piece that would enter above `high` falls to there at once."""
    rules = s.rules
    for orientation in range(rules.orientations[letter] if rules.anywhere else 1):
        line = line_at(s, min(high, s.height - rules.heights[4 * letter + orientation]), orientation)
        if s.height < rules.heights[4 * letter + orientation]:
            continue
        if rules.anywhere:
            for at in range(line, line + s.words):
                _arrive(s, at, s.fits[at])
        else:
            _arrive(s, line + rules.entry_x[letter] // BITS, 1 << rules.entry_x[letter] % BITS)


def _arrive(s: Search, at: int, positions: int) -> bool:
    new = positions & ~s.reached[at]
    if new:
        s.reached[at] |= new
        s.fresh[at] |= new
    return new != 0


def _flood(s: Search, letter: int, high: int) -> None:
    """Sweep down the lines, and go back up whenever a move reaches a new position on a higher one."""
    fresh, words = s.fresh, s.words
    line = 4 * (high + MARGIN) + 3
    while line >= 4 * MARGIN:
        again = line - 1
        for at in range(line * words, (line + 1) * words):
            if fresh[at]:
                again = max(again, _move(s, 4 * letter + (line & 3), line, at))
        line = again


def _move(s: Search, shape: int, line: int, at: int) -> int:
    """Try every move from the fresh positions in word `at`. Returns the highest line on which any arrived."""
    rules, fits, words = s.rules, s.fits, s.words
    here, under = s.fresh[at], at - 4 * words
    s.fresh[at] = 0
    s.fuel -= 1
    if rules.movement == FREE:
        here = spread(here, fits[at] & ~s.reached[at] | here)
        s.reached[at] |= here
    _arrive(s, under, here & fits[under])
    if rules.movement == FALL:
        here &= ~fits[under]
    highest = unmoved = 0
    kicks = rules.kicks
    for kick in range(rules.first_kick[shape], rules.first_kick[shape + 1], 3):
        if kicks[kick]:
            unmoved = here
        if unmoved:
            to, dx = at + kicks[kick + 1] * words, kicks[kick + 2]
            moved = unmoved & seen_from(fits, to, dx)
            unmoved ^= moved
            if moved & ~seen_from(s.reached, to, dx):
                _arrive_shifted(s, to, moved, dx)
                highest = max(highest, line + kicks[kick + 1])
    return highest


def _arrive_shifted(s: Search, at: int, positions: int, dx: int) -> None:
    if dx >= 0:
        _arrive(s, at, positions << dx & ALL)
        _arrive(s, at + 1, positions >> BITS - dx)
    else:
        _arrive(s, at, positions >> -dx)
        _arrive(s, at - 1, positions << BITS + dx & ALL)
