"""A diagnosis, and the facts that it is made of."""

from dataclasses import dataclass, field
from typing import Any, Literal

from reducer.diagnosis.furthest import Furthest
from reducer.diagnosis.ledger import Ledger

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


@dataclass(frozen=True)
class Diagnosis:
    """The `facts` come in order of weight. If there are none, `otherwise` says so in words.

    A NO that became a YES has a `ledger`, if its queue has blocks. A YES that became a NO has the `furthest` play,
    unless a count does not add up.
    """

    facts: tuple[Fact, ...]
    otherwise: str = ""
    ledger: Ledger | None = None
    furthest: Furthest | None = None

    @property
    def text(self) -> str:
        return self.facts[0].text if self.facts else self.otherwise

    @property
    def piece(self) -> int | None:
        """The decisive piece, by its number in the play, from 1."""
        return next((fact.piece for fact in self.facts if fact.piece), None)
