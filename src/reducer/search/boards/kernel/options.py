"""The options of a state, in a heap with the most promising on top. Their order can change no answer."""

from reducer.search.boards.kernel.bits import count, lowest, without_lowest
from reducer.search.boards.kernel.board import following, option_of, rows_filled
from reducer.search.boards.kernel.counts import may_touch
from reducer.search.boards.kernel.heaps import push
from reducer.search.boards.kernel.moves import line_at, reach, resting
from reducer.search.boards.kernel.records import NO_LETTER, Search
from reducer.search.boards.kernel.table import START_BITS
from reducer.search.boards.kernel.tidiness import estimate

_MOST_COST = 1 << 29


def key_of(cost: int, entry: int) -> int:
    return max(-_MOST_COST, min(cost, _MOST_COST)) << START_BITS | entry


def add_options(s: Search, start: int) -> bool:
    """Push them onto the heap that begins at `start`. False if it ran out of room."""
    other = following(s) if s.hold and following(s) != s.waiting else NO_LETTER
    for choice in range(1 + (other != NO_LETTER)):
        letter = other if choice else s.waiting
        if reach(s, letter) and not _add_reached(s, letter, start):
            return False
    return True


def _add_reached(s: Search, letter: int, start: int) -> bool:
    rules, reached = s.rules, s.reached
    for orientation in range(rules.orientations[letter] - 1, -1, -1):
        shape = 4 * letter + orientation
        twin, height = rules.twins[shape], rules.heights[shape]
        for y in range(min(s.top, min(s.height, s.ceiling) - height) + 1):
            for word in range(s.words):
                at = line_at(s, y, orientation) + word
                positions = reached[at] & resting(s, at)
                if twin != shape:
                    reached[at + (twin - shape) * s.words] |= positions
                elif positions and may_touch(s, y, height) and _might_survive(s, shape, y):
                    if s.heap_end + 2 * count(positions) > s.heap_length:
                        return False
                    while positions:
                        option = option_of(shape, word, lowest(positions), y)
                        push(s.heap, start, s.heap_end, key_of(s.cost + estimate(s, option), s.entry), option)
                        s.heap_end += 2
                        positions = without_lowest(positions)
    return True


def _might_survive(s: Search, shape: int, y: int) -> bool:
    """A piece that sticks out over the limit loses, unless it fills a row."""
    return y + s.rules.heights[shape] <= s.limit or rows_filled(s, shape, y) > 0
