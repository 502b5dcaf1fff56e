"""How promising an option or a board looks, by a `Style`. Nothing here can change an answer."""

from reducer.search.boards.kernel.bits import BITS, below, count, mixed, seen_from, spread
from reducer.search.boards.kernel.board import bit_of, row_at, rows_filled, shape_of, word_of, y_of
from reducer.search.boards.kernel.records import DROP, ROWS, TETRISES, Search

_IN_SHAFT, _TETRIS = 40, 400


def estimate(s: Search, option: int) -> int:
    """What the piece adds to the cost, judged by the cells that touch it."""
    rules, style, shape, y = s.rules, s.style, shape_of(option), y_of(option)
    around = 0  # the free cells in a square of 6 by 6
    for dy in range(-1, rules.heights[shape] + 1):
        at = row_at(s, y + dy) + word_of(option)
        around |= (seen_from(s.free, at, bit_of(option) - 1) & below(6)) << 6 * (dy + 1)
    beside, above, under = rules.halos[3 * shape], rules.halos[3 * shape + 1], rules.halos[3 * shape + 2]
    steps = count(beside & around) - count(beside & ~around)
    overhangs = count(under & around) - count(above & ~around)
    cost = style.step * steps + style.overhang * overhangs - style.clear * rows_filled(s, shape, y)
    return cost + spent_on(s, option)


def spent_on(s: Search, option: int) -> int:
    """The part of the cost that belongs to the play, and cannot be read off the board."""
    rules, shape, y = s.rules, shape_of(option), y_of(option)
    cost = s.style.height * (2 * y + rules.heights[shape])
    if not s.beam_width:
        return cost
    per_point = 4 if s.objective == TETRISES else int(s.objective == ROWS)
    wanted = max(s.first_top - (s.k - s.need) * per_point, s.need * per_point)
    last_column = s.width - 1 - BITS * word_of(option) - bit_of(option)
    for cell in range(8 * shape, 8 * shape + 8, 2):
        cost += s.style.waste * (y + rules.cells[cell + 1] >= wanted)
        cost += _IN_SHAFT * (per_point == 4 and rules.cells[cell] == last_column)  # keep that column for the I
    return cost - _TETRIS * (per_point == 4 and rows_filled(s, shape, y) == 4)


def untidiness(s: Search) -> int:
    free, style, cost = s.free, s.style, 0
    for word in range(s.words):
        in_sight = reached = above = s.empty_row[word]
        for y in range(s.top - 1, -1, -1):
            at = row_at(s, y) + word
            row = free[at]
            in_sight &= row
            reached = in_sight if s.rules.movement == DROP else spread(reached & row, row)
            cost += style.step * (2 * count(row & ~seen_from(free, at, 1)) - 2) + style.overhang * count(row & ~above)
            cost += style.covered * count(row ^ in_sight) + style.sealed * count(row ^ reached)
            above = row
    return cost + mixed(mixed(1, s.entry), s.beam_width) % style.noise if style.noise else cost
