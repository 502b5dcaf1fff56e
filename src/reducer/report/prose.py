"""Sentences with mathematics in them, such as a scheme's counts."""

import re
from collections.abc import Sequence

from reducer.report.document import FORMULA
from reducer.schemes import Affine, Part


def formula(count: Affine | str) -> str:
    return FORMULA + str(count).replace("*", "").replace("-", "\N{MINUS SIGN}") + FORMULA


A, T = formula("a"), formula("T")


def typeset(text: str) -> str:
    """Our own text, in which mathematics stands between dollar signs. Never a user's."""
    return re.sub(r"\$(.*?)\$", lambda found: formula(found[1]), text)


def often(count: Affine) -> str:
    return "once" if count == Affine(1) else f"{formula(count)} times"


def copies(count: Affine, what: str) -> str:
    return what if count == Affine(1) else f"{formula(count)} copies of {what}"


def pieces(parts: Sequence[Part], between: str = ", then ") -> str:
    """Such as "IJO, then a copies of JZJJO, then OO"."""
    return between.join(copies(times, "".join(items)) for items, times in parts)
