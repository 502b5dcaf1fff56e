"""The search on whole boards, for any game."""

from reducer.search.boards.ordinary import search_boards
from reducer.search.boards.shared import Shared
from reducer.search.boards.steps import STEPS

__all__ = ["STEPS", "Shared", "search_boards"]
