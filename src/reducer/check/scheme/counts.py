"""Sums that hold at every size."""

from collections.abc import Iterable
from fractions import Fraction

from reducer.check.scheme.faults import ProofStep, Unproved
from reducer.check.scheme.format import Progression
from reducer.schemes import Affine, Scheme
from reducer.schemes.sizes import is_natural, least

Products = Iterable[tuple[Affine, Affine]]


def board_width(scheme: Scheme) -> Affine:
    return sum((gadget.copies * gadget.width for gadget in scheme.gadgets), Affine())


def equal(left: Products, right: Products) -> bool:
    """Whether two sums of products of counts in s and T are one polynomial. Its degree is 2, so nine points decide."""
    terms = [*left, *((x * -1, y) for x, y in right)]
    return not any(sum(x(s, t) * y(s, t) for x, y in terms) for s in range(3) for t in range(3))


def never_below(scheme: Scheme, count: Affine, bound: int = 0) -> bool:
    return least(count, scheme.target_multiple) >= bound


def check_progression(scheme: Scheme, count: Affine, progression: Progression, step: ProofStep) -> None:
    over, stride = count - Affine(progression.least), progression.step
    if not (is_natural(over * Fraction(1, stride), scheme.target_multiple) if stride else over == Affine()):
        raise Unproved(step, f"the count {count} is not always {progression.least} and some times {stride}")
