"""The loop of the search on whole boards, in the part of Python that `compiler` turns into machine code."""

from reducer.search.boards.kernel.beam import follow_beam
from reducer.search.boards.kernel.depth_first import go_deeper
from reducer.search.boards.kernel.records import PAUSED, Search
from reducer.search.boards.kernel.table import rehash


def run(s: Search) -> int:
    """Search on until the fuel is spent, or there is another reason to return."""
    if s.old_slots_length:
        rehash(s)
        return PAUSED
    return follow_beam(s) if s.beam_width else go_deeper(s)
