"""The search with counters: survival games whose deep columns differ in depth alone. See docs/search.md."""

from reducer.search.counters.search import STEPS, search_counters

__all__ = ["STEPS", "search_counters"]
