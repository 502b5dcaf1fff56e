"""A proof as data, which HTML and LaTeX each spell in their own way."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from reducer.draw.shapes import Shapes
from reducer.schemes import Affine

Words = list[tuple[bool, str]]
"""Runs of text, each marked true if it is mathematics. Only the program's own formulas are."""


def formula(count: Affine) -> str:
    return str(count).replace("*", "")


def say(template: str, *values: object) -> Words:
    """Mathematics stands between dollar signs. Each {} takes a value: a count as mathematics, all else as text."""
    words, rest = [], iter(values)
    for index, run in enumerate(template.split("$")):
        for piece in filter(None, re.split(r"(\{\})", run)):
            if piece != "{}":
                words.append((index % 2 == 1, piece))
            elif isinstance(value := next(rest), list):
                words += value
            else:
                words.append((True, formula(value)) if isinstance(value, Affine) else (False, str(value)))
    return words


def joined(items: Sequence[Words], between: str = ", ") -> Words:
    return [run for index, item in enumerate(items) for run in ([(False, between)] * bool(index) + item)]


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    """A `lead` such as "Lemma 2" makes it a claim; the lead "Proof" does not."""

    words: Words
    lead: str = ""


class Table(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[Words]]


class Figure(NamedTuple):
    """Rows of pictures. Those `beyond` are left out on paper, and folded away on a page."""

    caption: Words
    strips: Sequence[Shapes]
    beyond: Sequence[Shapes] = ()


class Paper(NamedTuple):
    title: str
    blocks: Sequence[Heading | Paragraph | Table | Figure]
