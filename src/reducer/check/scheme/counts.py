"""Sums that hold at every size."""

from collections.abc import Iterable
from fractions import Fraction

from reducer.check.scheme.faults import ProofStep, Unproved
from reducer.check.scheme.format import Repeat
from reducer.schemes import Affine, Gadget, Scheme
from reducer.schemes.lots import Lot
from reducer.schemes.scheme import length
from reducer.schemes.sizes import is_natural, least

Products = Iterable[tuple[Affine, Affine]]


def gaps(gadget: Gadget) -> Affine:
    """The empty cells of one copy."""
    return sum((part.times * "".join(part.items).count(".") for part in gadget.parts), Affine())


def board_width(scheme: Scheme) -> Affine:
    return sum((gadget.copies * gadget.width for gadget in scheme.gadgets), Affine())


def cells(lot: Lot) -> Affine:
    """The cells of one stretch."""
    return length(lot.parts) * 4


def mean_cells(lot: Lot) -> Affine:
    """The same on average over the instance, or over a group: in both, the numbers have the mean T/3."""
    each = cells(lot)
    return Affine(each.one, each.s, each.T + Fraction(each.a, 3))


def equal(left: Products, right: Products) -> bool:
    """Whether two sums of products of counts in s and T are one polynomial. Its degree is 2, so nine points decide."""
    terms = [*left, *((x * -1, y) for x, y in right)]
    return not any(sum(x(s, t) * y(s, t) for x, y in terms) for s in range(3) for t in range(3))


def never_below(scheme: Scheme, count: Affine, bound: int = 0) -> bool:
    return least(count, scheme.target_multiple) >= bound


def check_repeat(scheme: Scheme, count: Affine, repeat: Repeat, step: ProofStep) -> None:
    over = count - Affine(repeat.least)
    if not (is_natural(over * Fraction(1, repeat.step), scheme.target_multiple) if repeat.step else over == Affine()):
        raise Unproved(step, f"the count {count} is not always {repeat.least} and some times {repeat.step}")
