"""A beam: follow only the tidiest boards after each piece. It can find a win, and proves nothing if it does not.

`layer` holds the options of the boards that were followed, each under an estimate of its cost. When one comes to the
top, its board is made and judged, and goes back in under its true cost. When that comes to the top, it is followed.
"""

from reducer.search.boards.kernel.bits import below
from reducer.search.boards.kernel.board import has_lost, play
from reducer.search.boards.kernel.counts import can_win
from reducer.search.boards.kernel.heaps import drop_least, push
from reducer.search.boards.kernel.options import add_options, key_of
from reducer.search.boards.kernel.records import CROWDED, HEAP_FULL, LOST, PAUSED, WON, Search
from reducer.search.boards.kernel.table import START_BITS, is_crowded, recall, remember
from reducer.search.boards.kernel.tidiness import spent_on, untidiness

PARENT, OPTION, SPENT = -1, -2, -3
"""The notes before an entry: the entry that it came from, by which option, and what the play so far has cost."""

_JUDGED = -1


def follow_beam(s: Search) -> int:
    """After a win, `entry` is the winning state's."""
    while s.fuel > 0:
        if is_crowded(s):
            return CROWDED
        if not s.entry:
            s.entry = remember(s)
            s.cost = untidiness(s)
        elif s.unexpanded:
            before = s.heap_end
            if can_win(s):
                if s.fuel <= 0:
                    return PAUSED
                if not add_options(s, 0):
                    return HEAP_FULL  # some options will be added twice, which does no harm
            s.followed += s.heap_end > before  # a dead end takes up no room
            s.unexpanded = 0
        elif s.layer_end and s.followed < s.beam_width:
            if _take_best(s):
                return WON
        elif s.heap_end:
            _next_layer(s)
        else:
            return LOST
    return PAUSED


def _take_best(s: Search) -> bool:
    key, option = s.layer[0], s.layer[1]
    drop_least(s.layer, 0, s.layer_end)
    s.layer_end -= 2
    s.entry = parent = key & below(START_BITS)
    recall(s, parent)
    s.fuel -= 1 + s.top * s.words // 4
    if option == _JUDGED:
        s.cost, s.unexpanded = key >> START_BITS, 1
        s.furthest = max(s.furthest, s.index)
        return False
    spent = s.entries[parent + SPENT] + spent_on(s, option)
    play(s, option)
    if has_lost(s, option) or (s.need > 0 and s.index == s.pieces):
        return False
    s.need = max(s.need, 0)
    entry = remember(s)
    if entry:
        s.states += 1
        s.entries[entry + PARENT], s.entries[entry + OPTION], s.entries[entry + SPENT] = parent, option, spent
        s.entry = entry
        push(s.layer, 0, s.layer_end, key_of(spent + untidiness(s), entry), _JUDGED)
        s.layer_end += 2
    return s.need == 0


def _next_layer(s: Search) -> None:
    s.narrowed |= s.layer_end > 0
    for at in range(s.heap_end):
        s.layer[at] = s.heap[at]
    s.layer_end, s.heap_end, s.followed = s.heap_end, 0, 0
