"""Ways to deal the queue so that each gadget gets as many cells as it has gaps or, in survival, perhaps none."""

import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction

from reducer.prove.loops import FEW
from reducer.schemes import Affine, Scheme
from reducer.schemes.lots import Lot
from reducer.schemes.sizes import is_natural, least
from reducer.system.budget import Budget

_ZERO, _ONE, _S = Affine(), Affine(1), Affine(s=1)

Hand = tuple[int, Affine, tuple[Affine, ...]]
"""A gadget, how many of its copies play this role, and their shares."""


def _hosts(scheme: Scheme) -> Iterator[dict[int, Affine]]:
    """Ways to choose the s copies that take the groups: of one gadget, or all those of a few."""
    yield from ({index: _S} for index in range(len(scheme.gadgets)))
    for count in (2, 3, 4):
        for some in itertools.combinations(enumerate(scheme.gadgets[:FEW]), count):
            if sum((gadget.copies for _, gadget in some), _ZERO) == _S:
                yield {index: gadget.copies for index, gadget in some}


def deals(scheme: Scheme, queue: Sequence[Lot], budget: Budget) -> Iterator[list[Hand]]:
    """Some s copies take the groups, and one copy of a gadget takes whatever is left, last."""
    multiple, gadgets, survival = scheme.target_multiple, scheme.gadgets, scheme.objective == "pieces"
    sizes = [lot.mean_cells for lot in queue]

    def times(x: Affine, y: Affine) -> Affine | None:
        return y * x.one if x.constant else x * y.one if y.constant else None

    def shares(room: Affine, copies: Affine, host: bool, left: list[Affine]) -> Iterator[tuple[Affine, ...]]:
        """Small shares of the lots from here on, but for a final one that fills the room."""
        budget.check()
        if not left or least(room, multiple) < 0:
            yield from [()] * (not left and room == _ZERO)
            return
        lot, size = queue[-len(left)], sizes[-len(left)]
        options = [Affine(3 * host)] if lot.numbered else [Affine(count) for count in range(5)]
        if not lot.numbered and size.constant and size.one:
            options.insert(0, room * Fraction(1, size.one))
        for share in dict.fromkeys(options):
            taken, cells = times(share, copies), times(share, size)
            if taken and cells and is_natural(share, multiple) and is_natural(left[0] - taken, multiple):
                yield from ((share, *rest) for rest in shares(room - cells, copies, host, left[1:]))

    def hands(seats: list[tuple[int, Affine, bool]], left: list[Affine], last: int) -> Iterator[list[Hand]]:
        if not seats:
            cells = [times(share, size) or _ZERO for share, size in zip(left, sizes, strict=True)]
            if sum(cells, _ZERO) == gadgets[last].gaps or (survival and set(left) == {_ZERO}):
                yield [(last, _ONE, tuple(left))]
            return
        gadget, copies, host = seats[0]
        nothing = [(_ZERO,) * len(left)] * (survival and not host)
        for own in itertools.chain(shares(gadgets[gadget].gaps, copies, host, left), nothing):
            fewer = [count - (times(share, copies) or _ZERO) for count, share in zip(left, own, strict=True)]
            yield from ([(gadget, copies, own), *others] for others in hands(seats[1:], fewer, last))

    for hosts, last in itertools.product(_hosts(scheme), range(len(gadgets))):
        others = [each.copies - hosts.get(index, _ZERO) - _ONE * (index == last) for index, each in enumerate(gadgets)]
        if all(is_natural(count, multiple) for count in others) and all(
            "." in row for part in gadgets[last].parts for row in part.items
        ):
            seats = [(index, count, True) for index, count in hosts.items()]
            seats += [(index, count, False) for index, count in enumerate(others) if count != _ZERO]
            for deal in hands(seats, [lot.times for lot in queue], last):
                opens = next((index for index, share in enumerate(deal[-1][2]) if share != _ZERO), len(queue))
                if opens < len(queue) and any(gadgets[at].gaps != _ZERO and set(own) == {_ZERO} for at, _, own in deal):
                    continue  # a gadget that stays empty would keep the last one's rows from clearing
                if all(share == _ZERO for hand in deal[:-1] for share in hand[2][opens + 1 :]):
                    yield deal
