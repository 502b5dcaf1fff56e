"""The search on whole boards, for any game."""

from reducer.search.boards.counts import most_points
from reducer.search.boards.ordinary import search_beams, search_boards
from reducer.search.boards.shared import Shared
from reducer.search.boards.steps import STEPS

__all__ = ["STEPS", "Shared", "most_points", "search_beams", "search_boards"]
