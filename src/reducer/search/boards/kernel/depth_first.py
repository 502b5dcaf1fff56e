"""The depth-first search. It covers every play, and can pause between any two steps.

The step `transpositions`: what can follow a state depends on the state alone. One that is met again lost the first
time, or the search would have ended, so it is skipped.
"""

from reducer.search.boards.kernel.board import has_lost, play, take_back
from reducer.search.boards.kernel.counts import can_win
from reducer.search.boards.kernel.heaps import drop_least
from reducer.search.boards.kernel.options import add_options
from reducer.search.boards.kernel.records import CROWDED, HEAP_FULL, LOST, PAUSED, WON, Search
from reducer.search.boards.kernel.table import is_crowded, remember

FRAME = 6
HEAP, OPTION, CLEARED, TOP, WAITING, NEED = range(FRAME)
"""For each piece: where its heap of options starts, the one being tried, and what it takes to go back."""


def go_deeper(s: Search) -> int:
    frames = s.frames
    while s.fuel > 0 and s.states < s.last_state:
        s.fuel -= 1
        frame = FRAME * s.index
        if frame + FRAME > s.frames_length or is_crowded(s):
            return CROWDED
        if s.unexpanded:
            frames[frame + HEAP], frames[frame + TOP] = s.heap_end, s.top
            frames[frame + WAITING], frames[frame + NEED] = s.waiting, s.need
            if can_win(s):
                if s.fuel <= 0:  # the count may have been cut short
                    return PAUSED
                if not add_options(s, s.heap_end):
                    s.heap_end = frames[frame + HEAP]
                    return HEAP_FULL
            s.unexpanded = 0
        if s.heap_end > frames[frame + HEAP]:
            if _try_next(s, frame):
                return WON
        elif s.index:
            _go_back(s)
        else:
            return LOST
    return PAUSED


def _try_next(s: Search, frame: int) -> bool:
    """Play the best option left, and stay there if it leads to a new state. True if it wins."""
    frames = s.frames
    option = frames[frame + OPTION] = s.heap[frames[frame + HEAP] + 1]
    drop_least(s.heap, frames[frame + HEAP], s.heap_end)
    s.heap_end -= 2
    frames[frame + CLEARED] = play(s, option)
    if not has_lost(s, option):
        if s.need <= 0:
            return True
        if s.index < s.pieces and (not s.transpositions or remember(s)):
            s.unexpanded = 1
            s.states += 1
            s.alive[s.index] += 1
            s.furthest = max(s.furthest, s.index)
            return False
    _go_back(s)
    return False


def _go_back(s: Search) -> None:
    s.index -= 1
    frames, frame = s.frames, FRAME * s.index
    take_back(s, frames[frame + OPTION], frames[frame + CLEARED])
    s.top, s.waiting, s.need = frames[frame + TOP], frames[frame + WAITING], frames[frame + NEED]
