"""A scheme: a board and a queue whose counts are affine in the size of the instance."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from reducer.schemes.affine import Affine
from reducer.tetris.game import Loss, Objective, Variant
from reducer.tetris.rules import Entry, RuleSet


class Part(NamedTuple):
    """Some rows, top first, or some pieces, `times` times over."""

    items: tuple[str, ...]
    times: Affine


def length(parts: Sequence[Part]) -> Affine:
    return sum((part.times * len(part.items) for part in parts), Affine())


@dataclass(frozen=True)
class Gadget:
    """A part of the board, as high as the whole, which stands `copies` times side by side."""

    name: str
    parts: tuple[Part, ...]
    copies: Affine

    @property
    def width(self) -> int:
        return len(self.parts[0].items[0])

    @property
    def gaps(self) -> Affine:
        """The empty cells of one copy."""
        return sum((part.times * "".join(part.items).count(".") for part in self.parts), Affine())


@dataclass(frozen=True)
class Section:
    """A part of the queue. It comes `copies` times or, if that is None, once for each number."""

    name: str
    parts: tuple[Part, ...]
    copies: Affine | None


@dataclass(frozen=True, kw_only=True)
class Scheme:
    """What a scheme's file says. One that `parse_scheme` made has whole counts, from 0 up, at every allowed size."""

    name: str = field(compare=False)
    gadgets: tuple[Gadget, ...]
    queue: tuple[Section, ...]
    headroom: Affine
    rules: str
    source: str | None = None
    reconstruction: bool = False
    target_multiple: int = 1
    distinct: bool = False
    objective: Objective = "rows"
    k: Affine | None = None
    limit: Affine | None = None
    entry: Entry = "centre"
    loss: Loss = "after-clear"
    hold: bool = False
    rotation: RuleSet | None = None

    @property
    def height(self) -> Affine:
        """The rows of the gadgets, without the headroom."""
        return length(self.gadgets[0].parts)

    def under(self, variant: Variant) -> "Scheme":
        """The same construction, played by other rules."""
        changes = {name: value for name, value in vars(variant).items() if value is not None}
        if variant.rules is not None:
            changes["rotation"] = variant.rotation
        return replace(self, **changes)
