"""Names as users type them."""

import difflib
from collections.abc import Collection
from typing import TypeVar

from reducer.errors import InputError

Name = TypeVar("Name", bound=str)


def chosen(what: str, typed: str, names: Collection[Name]) -> Name:
    """The one of `names` that was typed, in any case. Raises InputError."""
    word = str(typed).strip().lower()
    word = "centre" if word == "center" else word
    for name in names:
        if word == name:
            return name
    raise InputError(f"unknown {what} {typed!r}; choose from {', '.join(names)}")


def nearest(typed: str, names: Collection[str]) -> str:
    return difflib.get_close_matches(typed[:100].lower(), names, n=1, cutoff=0)[0]
