"""Where each of the 127 sets stands, by our proofs and by published ones."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from reducer.discover.aims import MIRROR, Aim, subsets, within
from reducer.tetris.rules import PIECES

_FEW_TYPES = "MIT Hardness Group, arXiv 2404.10712"
_PUBLISHED = {
    ("hard-drop", "rows"): [("Temprano, arXiv 1506.07204", ["IJLTZ"]), (_FEW_TYPES, ["IOT"])],
    ("hard-drop", "pieces"): [(_FEW_TYPES, ["IO"])],
    **{
        ("srs", objective): [
            (_FEW_TYPES, [each for each in subsets(PIECES) if len(each) == 2]),
            ("arXiv 2603.09958", list("IJLSTZ")),
        ]
        for objective in ("rows", "pieces")
    },
}
"""Each paper with its smallest sets, as far as the abstracts and our reconstructions show. No search reads it."""


class SetStanding(NamedTuple):
    """The proof is that of the set `by`. `published` names papers that cover the set, or its mirror image."""

    pieces: str
    status: Literal["proved", "follows", "not found"]
    by: str
    published: list[str]


def surveyed(aim: Aim) -> bool:
    """Whether we have looked for published proofs at all."""
    return (aim.rules, aim.objective) in _PUBLISHED


def standings(aim: Aim, proved: Collection[str]) -> list[SetStanding]:
    found = []
    for pieces in subsets(PIECES):
        by = next((each for each in subsets(pieces) if each in proved), "")
        published = [
            paper
            for paper, sets in _PUBLISHED.get((aim.rules, aim.objective), [])
            if any(within(each, pieces) or within(each.translate(MIRROR), pieces) for each in sets)
        ]
        found.append(SetStanding(pieces, "proved" if by == pieces else "follows" if by else "not found", by, published))
    return found
