"""Sides and heaps as people type them."""

import operator
import re
import reprlib
from typing import Any

from reducer.errors import InputError

MAX_DIGITS = 100

_WHOLE = re.compile(r"([+-]?[0-9]+)(?:\.0{1,2})?")
"""5.0 is 5, but 5.000 could be five thousand."""
_PLAIN_PAIR = re.compile(r"([0-9]{1,19}) ([0-9]{1,19})")
_BETWEEN = re.compile(r"\s*[,;xX\N{MULTIPLICATION SIGN}]\s*|\s+")


def parse_whole(text: str, what: str) -> int:
    """`text` as an integer. `what` names it in the error, such as "a side"."""
    match = _WHOLE.fullmatch(text.strip())
    if match is None:
        raise InputError(f"{what} must be a whole number in digits, not {reprlib.repr(text)}")
    if len(match[1].lstrip("+-")) > MAX_DIGITS:
        raise InputError(f"{what} is longer than the limit of {MAX_DIGITS} digits")
    return int(match[1])


def split_numbers(text: str) -> list[str]:
    """The words of "4 2", "4x2", "4,2" or "(4, 2)", without the quotes and empty last cells of a spreadsheet."""
    return _BETWEEN.split(text.replace('"', "").rstrip(",; \t").strip().strip("()[]{}").strip())


def parse_pair(text: str, what: str) -> tuple[int, int]:
    if plain := _PLAIN_PAIR.fullmatch(text):  # nearly every line of a long input, at a fifth of the cost
        return int(plain[1]), int(plain[2])
    words = split_numbers(text)
    if len(words) != 2:
        raise InputError(f"expected two numbers, not {reprlib.repr(text.strip())}")
    return parse_whole(words[0], what), parse_whole(words[1], what)


def at_least(number: Any, least: int, what: str) -> int:
    """`number` as a Python integer, if it is one (NumPy's count) and is not below `least`."""
    try:
        whole = operator.index(number)
    except TypeError:
        raise InputError(f"{what} must be a whole number, not {reprlib.repr(number)}") from None
    if whole < least:
        raise InputError(f"{what} must be at least {least}, not {whole}")
    return whole


def pair_at_least(pair: object, least: int, what: str) -> tuple[int, int]:
    if not isinstance(pair, (tuple, list)) or len(pair) != 2:
        raise InputError(f"a position must be a pair of numbers, not {reprlib.repr(pair)}")
    return at_least(pair[0], least, what), at_least(pair[1], least, what)
