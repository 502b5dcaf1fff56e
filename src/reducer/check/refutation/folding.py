"""The states of a well, with its repeats folded away.

A folded state stands for itself with any number of units more, put in under its top. The top begins with more units
than the lookahead has rows. So whatever rows the lookahead tries in a longer state, it tries in this one too, and
both have the same placements near the floor. Those stay under the top. A placement far from the floor is refused.
"""

from collections.abc import Iterator
from typing import NamedTuple

from reducer.check.refutation.lines import Rejected
from reducer.check.refutation.lookahead import Lookahead, Offer
from reducer.check.refutation.placements import Part
from reducer.check.refutation.wells import Well


class State(NamedTuple):
    """The `part` of a well from its lowest open row up. So many rows lie `below` the top that it started with.

    It is folded if it has a `unit`: the cells of `period` rows.
    """

    part: Part
    below: int = 0
    unit: int = 0
    period: int = 0


def folded(well: Well, ahead: Lookahead) -> State:
    """The empty well. Raises Rejected."""
    if not well.unit or not well.repeats:
        return State(Part.drawn(well.picture()))
    rows, below = well.unit.split(), well.floor.count(" ")
    if "o" in well.unit or not all("." in row for row in rows):
        raise Rejected("the repeat: a unit has a mouth or a closed row")
    if not well.top.endswith(well.unit * (ahead.height // len(rows) + bool(ahead.height % len(rows)) + 1)):
        raise Rejected("the repeat: the top has too few units to stand for any number")
    if below < ahead.radius + 4:
        raise Rejected("the repeat: a piece near the floor could reach the top")
    return State(Part.drawn(well.top + well.floor), below, Part.drawn(well.unit).cells, len(rows))


def moves(state: State, word: str, others: Offer, ahead: Lookahead) -> Iterator[tuple[int, int, State]]:
    """Each placement that survives, with every state that it may lead to. Raises Rejected."""
    for y, piece in ahead.survivors(state.part, word, others):
        if state.unit and y > ahead.radius:
            raise Rejected(f"the repeat: the first piece of {word} may stay far up a well")
        part = state.part.filled(piece << y * state.part.stride)
        passable = part.cells | part.outside
        closed = max((passable & -passable).bit_length() - 1, 0) // part.stride
        part, below = part.rows(closed, passable.bit_length() // part.stride + 1), state.below - closed
        while state.unit and below < ahead.radius + 4:
            yield y, piece, State(part, below)  # if no more units are hidden
            part, below = _with_unit(part, below, state), below + state.period
        yield y, piece, state._replace(part=part, below=below)


def _with_unit(part: Part, y: int, state: State) -> Part:
    at, size = y * part.stride, state.period * part.stride
    cells, outside = (mask >> at << at + size | mask & (1 << at) - 1 for mask in (part.cells, part.outside))
    return Part(part.stride, cells | state.unit << at, outside, part.leaks)
