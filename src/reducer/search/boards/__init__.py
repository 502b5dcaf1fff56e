"""The search on whole boards, for any game. See docs/search.md."""

from reducer.search.boards.engine import STEPS, UNCHECKED_STEPS, probe_boards, search_beams, search_boards
from reducer.search.boards.shafts import search_shafts

__all__ = ["STEPS", "UNCHECKED_STEPS", "probe_boards", "search_beams", "search_boards", "search_shafts"]
