"""TOML as people write it: a scheme or a rule file. What is far larger or deeper is refused before it is parsed."""

import itertools
import re
import tomllib
from typing import Any

from reducer.errors import InputError, TooLarge
from reducer.system.text import clip

MAX_CHARACTERS = 100_000
MAX_DEPTH = 16
"""Of brackets within brackets, and of the parts of a dotted key."""

MAX_DIGITS = 100

_STRING_OR_COMMENT = re.compile(
    r'"""(?:[^\\]|\\.)*?(?:"{3,5}|\Z)|' r"'''.*?(?:'{3,5}|\Z)|" r'"(?:[^"\\\n]|\\.)*"?|' r"'[^'\n]*'?|#[^\n]*",
    re.DOTALL,
)
_WIDE_SPACES = str.maketrans(dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000", " "))


def parse_toml(text: str) -> dict[str, Any]:
    """A no-break space, as in text pasted from a page, is a space. Raises InputError."""
    if len(text) > MAX_CHARACTERS:
        raise TooLarge(f"longer than the limit of {MAX_CHARACTERS:,} characters")
    text = text.translate(_WIDE_SPACES)
    bare = _STRING_OR_COMMENT.sub("s", text)
    brackets = itertools.accumulate(1 if mark in "[{" else -1 for mark in re.findall(r"[][{}]", bare))
    dots = (key.count(".") for key in re.split(r"[\n=,]", bare))
    if max(itertools.chain(brackets, dots), default=0) > MAX_DEPTH:
        raise TooLarge(f"the TOML is nested too deeply; the limit is {MAX_DEPTH} levels")
    if any(len(digits) > MAX_DIGITS for digits in re.findall(r"\b[0-9]\w*", bare)):
        raise TooLarge(f"a number is longer than the limit of {MAX_DIGITS} digits")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        quoted = f", in {clip(repr(text.split(chr(10))[int(line[1]) - 1]), 60)}" if line else ""
        raise InputError(f"broken TOML: {clip(str(error), 200)}{quoted}") from None
