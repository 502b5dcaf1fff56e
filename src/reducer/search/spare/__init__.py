"""The search on games with a few cells to spare, or a hold. See docs/search.md."""

from reducer.search.spare.engine import STEPS, search_spare

__all__ = ["STEPS", "search_spare"]
