"""The search on chambers: wells that branch from a corridor. See docs/search.md."""

from reducer.search.chambers.search import STEPS, search_chambers

__all__ = ["STEPS", "search_chambers"]
