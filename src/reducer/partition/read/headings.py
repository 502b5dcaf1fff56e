"""What the heading of a CSV column, or the key of a JSON record, stands for."""

import difflib
import functools
import re
from collections.abc import Sequence

from reducer.errors import InputError

_HEADINGS = {
    "name": ["name", "instance|instancename|instanceid", "id"],
    "target": ["target", "t|targetsum|capacity|bincapacity|bound"],
    "expected": ["expected|expectedanswer"],
    "numbers": [
        "numbers",
        "(size|value|weight)s?[0-9]*|(a|n|x|num|numbers?|items?)[0-9]+",
        "lengths?|widths?|x",
        "items?|number",
    ],
    "times": ["multiplicity|multiplicities|demands?|quantity|quantities|qty|copies"],
    "count": ["counts?|amount|frequency|times"],
}
"""For each role its headings, the surest first: beside `size`, a column `item` only numbers the rows.

"times" is the copies of a row's numbers. "count" is the same beside one number, but beside a list may be its length.
"""

ROLES = tuple(_HEADINGS)


def plain(heading: str) -> str:
    """In lower case, without a unit in brackets or anything between its words."""
    return re.sub(r"\(.*\)|(?<=[a-z])[ _-]", "", heading.lower()).strip(" \"':[]")


@functools.lru_cache(maxsize=1024)
def _ranked(word: str) -> tuple[str, int]:
    for role, ranks in _HEADINGS.items():
        for rank, names in enumerate(ranks):
            if re.fullmatch(names, word):
                return role, rank
    return "", 0


def names_a_capacity(headings: Sequence[str], roles: Sequence[str]) -> bool:
    """Whether the target is given as that of a bin, which may hold any count of numbers."""
    return any(role == "target" and "capacity" in plain(each) for each, role in zip(headings, roles, strict=True))


def is_known(heading: str) -> bool:
    return bool(_ranked(plain(heading))[0])


@functools.lru_cache(maxsize=1024)
def misspelt(heading: str) -> str | None:
    """The optional role that an unknown heading was probably meant for."""
    near = difflib.get_close_matches(plain(heading)[:40], ["target", "expected"], cutoff=0.8)
    return near[0] if near and not is_known(heading) else None


def roles_of(headings: Sequence[str]) -> list[str]:
    """For each heading one of ROLES, or "" if it is to be ignored."""
    words = [plain(heading) for heading in headings]
    ranked = [("", 0) if word == "x" and "y" in words else _ranked(word) for word in words]
    surest = dict(sorted(set(ranked), reverse=True))
    return [role if rank == surest[role] else "" for role, rank in ranked]


def check_roles(headings: Sequence[str], roles: Sequence[str]) -> None:
    """Raises InputError if it would be a guess which column is meant."""
    for role in ("target", "expected", "times", "numbers"):
        found = [heading.strip(' "') for heading, each in zip(headings, roles, strict=True) if each == role]
        if role == "numbers":  # a1, a2, ... are one series
            found = list({plain(each).rstrip("0123456789s"): each for each in found if is_known(each)}.values())
        if len(found) > 1:
            what = {"times": "multiplicity", "expected": "expected answer"}.get(role, role)
            raise InputError(f"both {found[0][:40]!r} and {found[1][:40]!r} could be the {what}; rename one")


def is_series(headings: Sequence[str]) -> bool:
    """Whether these name one kind of thing in turn: a, b, c, or part 1, part 2, part 3."""
    words = [plain(heading) for heading in headings]
    in_turn = all(len(word) == 1 for word in words) and "".join(words) in "abcdefghijklmnopqrstuvwxyz"
    return in_turn or len({word.rstrip("0123456789") for word in words}) == 1 or words == ["first", "second", "third"]
