"""Small pieces of wording that every output shares."""

import re
from collections.abc import Collection, Iterable
from typing import TypeVar

from reducer.errors import InputError

Name = TypeVar("Name", bound=str)

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: object) -> str:
    """`text` on one line, with whatever would steer a terminal or break a document spelled out."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], str(text))


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """Such as "1 row" or "1,200 rows"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def series(items: Iterable[object], most: int = 8) -> str:
    """Such as "12, 57 and 3"."""
    words = list(map(str, items))
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def chosen(what: str, typed: str, names: Collection[Name]) -> Name:
    """The one of `names` that was typed, in any case. Raises InputError."""
    word = str(typed).strip().lower()
    word = "centre" if word == "center" else word
    for name in names:
        if word == name:
            return name
    raise InputError(f"unknown {what} {typed!r}; choose from {', '.join(names)}")


def listed(typed: str | Iterable[str] | None) -> list[str]:
    """The names in an option that may be repeated, each time with one name or several between commas."""
    parts = (part.strip() for each in ([typed] if isinstance(typed, str) else typed or ()) for part in each.split(","))
    return [part for part in parts if part]


def nearest(typed: str, names: Collection[str]) -> str:
    """The one of `names` that is most like what was typed."""
    import difflib

    return difflib.get_close_matches(typed[:100].lower(), names, n=1, cutoff=0)[0]
