"""The step `tilings`: can the pieces to come, in any order and with no regard to moves, tile the gaps?

The gaps are drawn on the board as it is now. A piece fixed after a clear appears there cut apart by the rows that had
gone, so a **tile** is a shape whose rows lie on any of the counted rows, in order. The pieces of a winning play are
such a tiling, so a state without one is lost.

Gaps are one word, column by column. A **bag** of pieces has four bits to count each letter.
"""

from reducer.search.boards.kernel.bits import BITS, below, lowest, mixed, without_lowest
from reducer.search.boards.kernel.records import Search

MOST_PIECES, MOST_ROWS = 10, 6
"""Past either, nearly every state has a tiling, and it costs too much to find those that have none."""


def can_tile_rows(s: Search, rows: int, pieces: int) -> bool:
    """The gaps are in `tiles.rows`. With a hold the pieces are drawn from one more."""
    columns = 0
    for y in range(rows):
        columns |= s.tiles.rows[y]
    first = lowest(columns)
    if columns >> first >> BITS // rows:
        return True
    gaps = 0
    for y in range(rows):
        row = s.tiles.rows[y] >> first
        while row:
            gaps |= 1 << lowest(row) * rows + y
            row = without_lowest(row)
    bag = 1 << 4 * s.waiting
    for index in range(s.index + 1, min(s.index + pieces + s.hold, s.pieces)):
        bag += 1 << 4 * s.queue[index]
    return _can_tile(s, gaps, bag, rows)


def _can_tile(s: Search, gaps: int, bag: int, rows: int) -> bool:
    """Try each tile on the first gap. True also if the fuel runs out, and then nothing is remembered."""
    if gaps == 0 or s.fuel <= 0:
        return True
    while not gaps & below(rows):
        gaps >>= rows
    tiles, known = s.tiles, s.tiles.known
    question = (bag << 3 | rows) << 1
    slot = 2 * (mixed(mixed(0, gaps), question) & tiles.known_length // 2 - 1)
    if known[slot] == gaps and known[slot + 1] & ~1 == question:
        return known[slot + 1] & 1 != 0
    s.fuel -= 1
    found, first = False, MOST_ROWS * rows + lowest(gaps)
    for tile in range(tiles.first[first], tiles.first[first + 1]):
        cells, piece = tiles.cells[tile], tiles.pieces[tile]
        if cells & gaps == cells and bag & 15 * piece and _can_tile(s, gaps ^ cells, bag - piece, rows):
            found = True
            break
    if s.fuel > 0:
        known[slot], known[slot + 1] = gaps, question | found
    return found
