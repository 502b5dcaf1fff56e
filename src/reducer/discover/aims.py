"""What is asked for, and sets of pieces, which are strings of letters in alphabetical order."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass

from reducer.errors import InputError
from reducer.system.text import clip
from reducer.tetris.rules import PIECES, RULES, RuleSet

RULE_SETS = ("hard-drop", "srs", "instantaneous")
GOALS = {"rows": "clearing", "pieces": "survival"}
MIRROR = str.maketrans("JLSZ", "LJZS")


def piece_set(letters: Iterable[str]) -> str:
    return "".join(sorted(set(letters)))


def subsets(pieces: str) -> list[str]:
    """All but the empty one, the smaller first."""
    return ["".join(some) for size in range(len(pieces)) for some in itertools.combinations(pieces, size + 1)]


def within(some: str, pieces: str) -> bool:
    return set(some) <= set(pieces)


@dataclass(frozen=True)
class Aim:
    """One scheme that uses only `pieces`; or, if that is None, one for each smallest set that has any."""

    pieces: str | None
    rules: str = "hard-drop"
    objective: str = "rows"
    seed: int = 0

    def __post_init__(self) -> None:
        """Names and letters are taken as people type them. Raises InputError."""
        for field, names in (("rules", RULE_SETS), ("objective", GOALS)):
            if (name := getattr(self, field).strip().lower()) not in names:
                raise InputError(f"discover does not cover the {field} {name!r}; choose from {', '.join(names)}")
            object.__setattr__(self, field, name)
        if self.pieces is not None:
            typed = "".join(self.pieces.replace(",", " ").split())
            if strays := [letter for letter in typed if letter not in PIECES + PIECES.lower()]:
                raise InputError(f"{clip(self.pieces, 40)!r}: {strays[0]!r} is no piece; use {' '.join(PIECES)}")
            if not typed:
                raise InputError(f"no piece is named; use some of {' '.join(PIECES)}")
            object.__setattr__(self, "pieces", piece_set(typed.upper()))

    @property
    def rule_set(self) -> RuleSet:
        return RULES[self.rules]

    @property
    def goal(self) -> str:
        return GOALS[self.objective]

    @property
    def name(self) -> str:
        """With which the names of a table's files begin."""
        return f"{self.rules}-{self.goal}"
