"""The search on whole boards, for any game."""

from reducer.search.boards.ordinary import STEPS, search_boards

__all__ = ["STEPS", "search_boards"]
