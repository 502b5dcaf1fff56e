"""One thing that a diagnosis has to say."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

Cause = Literal[
    "spare-cells",
    "leak",
    "early-clear",
    "split",
    "overfull",
    "extra-bucket",
    "outside",
    "won-early",
    "unintended",
    "shortage",
    "region-count",
    "stuck",
    "forward-map",
]


@dataclass(frozen=True)
class Fact:
    """`text` is a sentence, and `figures` are its numbers by name. `piece` is where it shows in the play, from 1."""

    cause: Cause
    text: str
    piece: int | None = None
    figures: dict[str, Any] = field(default_factory=dict)


def series(items: Iterable[object], most: int = 8) -> str:
    """Such as "12, 57 and 3"."""
    words = list(map(str, items))
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))
