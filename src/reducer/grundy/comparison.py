"""The stored outcome of comparing the routes to the Cutting Game: the `reducer-grundy/1` record."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from reducer.errors import InputError
from reducer.system.outputs import write_bytes
from reducer.system.records import read_lines

FILE_NAME = "grundy.json"

Verdict = Literal["agree", "mismatch", "undecided"]


@dataclass(frozen=True)
class Disagreement:
    """A position, such as "2x2 + 4x3", and what each of two routes says of it."""

    position: str
    answers: tuple[str, str]


@dataclass(frozen=True)
class Check:
    """Two routes set against each other on every position of `scope`.

    The first route of a `control` is wrong on purpose, so a control has passed when it finds a mismatch.
    `examples` holds the first few mismatches, and `reason` says why some positions stayed undecided.
    """

    routes: tuple[str, str]
    scope: str
    agreed: int
    mismatched: int
    undecided: int
    examples: tuple[Disagreement, ...] = ()
    control: bool = False
    reason: str | None = None

    @property
    def verdict(self) -> Verdict:
        return "mismatch" if self.mismatched else "undecided" if self.undecided else "agree"

    @property
    def failed(self) -> bool:
        return self.verdict == ("agree" if self.control else "mismatch")

    @property
    def summary(self) -> str:
        """The verdict in a few words, for a table's cell."""
        if self.verdict == "undecided":
            return f"undecided: {self.reason}"
        if self.verdict == "agree":
            return "CONTROL NOT CAUGHT" if self.control else "agree"
        first = self.examples[0]
        example = f"{first.position}: {' against '.join(first.answers)}"
        return f"control caught ({example})" if self.control else f"MISMATCH ({example})"


@dataclass(frozen=True)
class Comparison:
    """Every check, and the corner of the mex table for a heat map: `table[w - 2][h - 2]` is the value of w x h.

    The verdict is "agree" only if all routes agreed everywhere and the control was caught. `command` made it.
    """

    format: Literal["reducer-grundy/1"]
    version: str
    verdict: Verdict
    checks: tuple[Check, ...]
    table: tuple[tuple[int, ...], ...]
    command: str | None = None

    def __post_init__(self) -> None:
        if not self.table or any(len(row) != len(self.table) for row in self.table):
            raise ValueError("the table is not square")
        if not all(0 <= value < 64 for row in self.table for value in row):
            raise ValueError("a value in the table is out of range")
        if any(check.mismatched and not check.examples for check in self.checks):
            raise ValueError("a mismatch has no example")


def write_comparison(comparison: Comparison, folder: str | Path) -> Path:
    """Store `comparison` in `folder`, whole or not at all, and return the file."""
    import msgspec

    path = Path(folder) / FILE_NAME
    write_bytes(path, msgspec.json.encode(comparison) + b"\n")
    return path


def read_comparison(folder: str | Path) -> Comparison | None:
    """The comparison stored in `folder`, or None if there is none. Raises InputError if it is damaged."""
    import msgspec

    path = Path(folder) / FILE_NAME
    if not path.exists():
        return None
    try:
        return msgspec.json.decode("\n".join(read_lines(path)), type=Comparison)
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: not a reducer-grundy/1 record: {error}") from None
