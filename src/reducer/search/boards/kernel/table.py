"""The states that have been seen. An **entry** holds a whole state, so two are never confused.

It is the place in the queue with the points needed and the waiting letter, then `top`, then the rows, several to a
word if they fit. A beam adds its NOTES in front. A slot holds part of an entry's hash, and where the entry starts.
"""

from reducer.search.boards.kernel.bits import BITS, below, count, mixed
from reducer.search.boards.kernel.board import empty_row, row_at
from reducer.search.boards.kernel.records import Search

NOTES = 3
START_BITS = 32


def is_crowded(s: Search) -> bool:
    """Whether the entry of some next state might not fit."""
    return 2 * s.entry_count >= s.slots_length or s.entry_words + NOTES + 3 + (s.top + 4) * s.words > s.entries_length


def remember(s: Search) -> int:
    """Where the state's new entry starts, or 0 if it has one already."""
    entries, slots = s.entries, s.slots
    start = s.entry_words + (NOTES if s.beam_width else 0)
    end = _write(s, start)
    digest = 0
    for at in range(start, end):
        digest = mixed(digest, entries[at])
    digest >>= START_BITS
    slot = digest & s.slots_length - 1
    while slots[slot]:
        if slots[slot] >> START_BITS == digest and _same(s, slots[slot] & below(START_BITS), start, end - start):
            return 0
        slot = slot + 1 & s.slots_length - 1
    slots[slot] = digest << START_BITS | start
    s.entry_count += 1
    s.entry_words = end
    return start


def rehash(s: Search) -> None:
    """Move the `old_slots` into the larger `slots`."""
    slots = s.slots
    for old in range(s.old_slots_length):
        if s.old_slots[old]:
            slot = s.old_slots[old] >> START_BITS & s.slots_length - 1
            while slots[slot]:
                slot = slot + 1 & s.slots_length - 1
            slots[slot] = s.old_slots[old]


def _same(s: Search, first: int, second: int, length: int) -> bool:
    for offset in range(length):  # noqa: SIM110 (numba compiles no generator)
        if s.entries[first + offset] != s.entries[second + offset]:
            return False
    return True


def _write(s: Search, start: int) -> int:
    entries, free, bits = s.entries, s.free, min(s.width, BITS)
    entries[start] = (s.index << 30 | s.need) << 3 | s.waiting
    entries[start + 1] = s.top
    end, packed, used = start + 2, 0, 0
    for at in range(row_at(s, 0), row_at(s, s.top)):
        if used + bits > BITS:
            entries[end] = packed
            end, packed, used = end + 1, 0, 0
        packed |= free[at] << used
        used += bits
    entries[end] = packed
    return end + 1


def recall(s: Search, start: int) -> None:
    """Make the entry's state the current one."""
    entries, free, bits = s.entries, s.free, min(s.width, BITS)
    s.index, s.need, s.waiting = entries[start] >> 33, entries[start] >> 3 & below(30), entries[start] & 7
    for y in range(entries[start + 1], s.top):
        empty_row(s, y)
    s.top = entries[start + 1]
    source, used, gaps = start + 2, 0, 0
    for y in range(s.top):
        deficit = 0
        for at in range(row_at(s, y), row_at(s, y + 1)):
            if used + bits > BITS:
                source, used = source + 1, 0
            free[at] = entries[source] >> used & below(bits)
            deficit += count(free[at])
            used += bits
        s.deficits[y] = deficit
        gaps += deficit
    s.filled = s.top * s.width - gaps
