"""Names as users type them."""

import difflib
from collections.abc import Collection

from reducer.text import chosen

__all__ = ["chosen", "nearest"]


def nearest(typed: str, names: Collection[str]) -> str:
    return difflib.get_close_matches(typed[:100].lower(), names, n=1, cutoff=0)[0]
