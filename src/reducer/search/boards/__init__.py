"""The search on whole boards, for any game. See docs/search-boards.md."""

from reducer.search.boards.engine import STEPS, Shared, search_beams, search_boards
from reducer.search.boards.shafts import search_shafts

__all__ = ["STEPS", "Shared", "search_beams", "search_boards", "search_shafts"]
