"""The search on whole boards, for any game. See docs/search-boards.md."""

from reducer.search.boards.bounds import most_points
from reducer.search.boards.engine import STEPS, Shared, search_beams, search_boards

__all__ = ["STEPS", "Shared", "most_points", "search_beams", "search_boards"]
