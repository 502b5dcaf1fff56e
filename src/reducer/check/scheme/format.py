"""What a proof of a scheme holds. docs/proofs.md describes each field. Gadgets, lots and states count from 0."""

from typing import Annotated

from msgspec import Meta, Struct

from reducer.formats.refutation import Count, DeadWindow

FORMAT = "reducer-proof/1"

WellPicture = Annotated[str, Meta(max_length=100_000, pattern=r"\A[.# ]*\Z")]
"""A gadget's rows, top first, each ended by a space, without the solid ones at the bottom."""

Small = Annotated[int, Meta(ge=0, le=200)]
Sum = Annotated[str, Meta(max_length=200)]
"""A count that is affine in s and T, written as in a scheme."""


class Progression(Struct, frozen=True):
    """A count is `least`, or that and some times `step`."""

    least: Small
    step: Small


class Outline(Struct, frozen=True):
    """How a gadget is drawn at all sizes: its repeating `units`, and what the count of each of its parts can be."""

    units: tuple[WellPicture, ...]
    counts: tuple[Progression, ...]


class Lemma(Struct, frozen=True):
    """Each stretch of one lot goes whole into one well.

    Between stretches every well is in an `idle` state. `busy[i]` has, before step i of a stretch, the states that the
    wells can be in which have taken its earlier pieces.
    """

    counts: tuple[Progression, ...]
    idle: tuple[Count, ...]
    busy: tuple[tuple[tuple[Count, ...], ...], ...]


class Weighing(Struct, frozen=True):
    """With a weight on each lot's stretches, no well of a gadget weighs more than that gadget's bound."""

    weights: tuple[int, ...]
    bounds: tuple[int, ...]


class Sound(Struct, frozen=True):
    """A win gives groups. The first `prefix` lots fill the gadgets `wells`, and the first of them have `lemmas`."""

    whole: tuple[Count, ...]
    wells: tuple[Count, ...]
    prefix: Count
    cutoff: Small
    outlines: tuple[Outline, ...]
    margins: Annotated[tuple[Small, ...], Meta(max_length=10)]
    windows: tuple[DeadWindow, ...]
    states: tuple[tuple[Count, WellPicture], ...]
    lemmas: tuple[Lemma, ...]
    rests: tuple[Count, ...]
    weighings: tuple[Weighing, ...]


class PlannedMove(Struct, frozen=True):
    """At a step, on these rows: the piece stands on the gadget's top with its pivot in column x, and makes `moves`."""

    step: Count
    rows: WellPicture
    x: int
    orientation: Annotated[int, Meta(ge=0, le=3)]
    moves: Annotated[str, Meta(max_length=10_000, pattern=r"\A[LRDCA]*\Z")]


class Role(Struct, frozen=True):
    """`copies` of a gadget each take `shares[i]` stretches of lot i, and place them by `moves`."""

    gadget: Count
    copies: Sum
    shares: tuple[Sum, ...]
    outline: Outline
    counts: tuple[Progression, ...]
    moves: tuple[PlannedMove, ...]


class Complete(Struct, frozen=True):
    """Groups give a win. The last role is played last, and clears the rows."""

    whole: tuple[Count, ...]
    cutoff: Small
    roles: tuple[Role, ...]


class Proof(Struct, frozen=True):
    """No argument rests on `rules` or `writer`: the checker takes the claim from the scheme that it is given."""

    format: str
    rules: str
    writer: str
    sound: Sound | None
    complete: Complete | None
