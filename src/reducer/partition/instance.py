"""A 3-Partition instance as the user gave it, its preparation for solvers, and the check of a witness.

Given 3s numbers that sum to s times the target T, can they be split into s groups that each sum to T?
The bounds T/4 < a < T/2 force every group to be a triple.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Literal

from reducer.errors import InputError
from reducer.partition.numbers import Number, decimal_places, exact, from_units, shown, to_units

MAX_GROUPS = 100_000

Groups = tuple[tuple[int, ...], ...]
"""A witness: for each group, the positions of its numbers, from 0."""

Expected = Literal["yes", "no"]


@dataclass(frozen=True, init=False)
class Instance:
    """The user's numbers, exact. Raises InputError unless they are 3s positive numbers that sum to s targets.

    `target` defaults to the sum divided by s. `expected` is shown to no solver. `place` is where the instance
    was read, in `file`, and leads every error about it. `origin` is a generator's record of how it made the instance.
    """

    numbers: tuple[Number, ...]
    target: Number
    name: str | None
    expected: Expected | None
    place: str | None = field(compare=False)
    origin: dict[str, object] | None = field(compare=False)
    file: str | None = field(compare=False, repr=False)

    def __init__(
        self,
        numbers: Iterable[Number | float | str],
        target: Number | float | str | None = None,
        name: str | None = None,
        expected: Expected | None = None,
        place: str | None = None,
        origin: dict[str, object] | None = None,
        file: str | None = None,
    ) -> None:
        given = tuple(numbers)
        check_count(len(given))
        values = tuple(map(exact, given))
        total = _checked_target(values, None if target is None else exact(target))
        vars(self).update(numbers=values, target=total, name=name, expected=expected)
        vars(self).update(place=place, origin=origin, file=file)

    @property
    def s(self) -> int:
        """The number of groups."""
        return len(self.numbers) // 3

    def fault(self, cause: object) -> InputError:
        """An error about this instance, with its place or name in front."""
        place = self.place or self.name
        kind = type(cause) if isinstance(cause, InputError) else InputError
        return kind(f"{place}: {cause}" if place else str(cause))


def check_count(count: int) -> None:
    if count > 3 * MAX_GROUPS:
        raise InputError(f"more than {3 * MAX_GROUPS:,} numbers; the limit is s = {MAX_GROUPS:,}")
    if count == 0:
        raise InputError("there are no numbers")
    if count % 3:
        raise InputError(f"the count of numbers is {count}, which is not a multiple of 3")


def _checked_target(numbers: tuple[Number, ...], target: Number | None) -> Number:
    for position, number in enumerate(numbers, 1):
        if number <= 0:
            raise InputError(f"number {position} is {shown(number)}, but every number must be positive")
    s = len(numbers) // 3
    places = decimal_places((*numbers, target or 0))
    total = sum(to_units(numbers, places))
    said = f"the numbers sum to {shown(from_units(total, places))}"
    if target is None:
        if total % s:
            raise InputError(f"{said}, which cannot be shared equally among s = {s} groups")
        return from_units(total // s, places)
    needed = s * to_units([target], places)[0]
    if total != needed:
        raise InputError(f"{said}, but s x T = {s} x {shown(target)} = {shown(from_units(needed, places))}")
    return target


@dataclass(frozen=True)
class Prepared:
    """Integers with the same solutions as an instance, in its order, and the `steps` that led to them.

    `bounded` says that T/4 < a < T/2 holds throughout, so that every group is a triple.
    """

    numbers: tuple[int, ...]
    target: int
    steps: tuple[str, ...]
    bounded: bool


def prepare(instance: Instance, *, allow_out_of_bounds: bool = False) -> Prepared:
    """Clear decimals, then move numbers off T/4. Raises InputError, with the place, for any other broken bound.

    With `allow_out_of_bounds` nothing is shifted, and groups may have any size.
    """
    places = decimal_places((*instance.numbers, instance.target))
    *numbers, target = to_units((*instance.numbers, instance.target), places)
    steps = [f"multiplied by {shown(10**places)} to clear decimals"] if places else []
    if not allow_out_of_bounds:
        for position, number in enumerate(numbers):
            if not 2 * number < target <= 4 * number:
                raise instance.fault(_out_of_bounds(instance, position, small=4 * number < target))
        if 4 * min(numbers) == target:  # no two numbers reach T, so groups were triples already and stay the same
            numbers, target = [number + 1 for number in numbers], target + 3
            steps.append("added 1 to each number and 3 to T, because a number equals T/4")
    return Prepared(tuple(numbers), target, tuple(steps), 2 * max(numbers) < target < 4 * min(numbers))


def _out_of_bounds(instance: Instance, position: int, *, small: bool) -> str:
    places = decimal_places([instance.target]) + 2
    bound = from_units(to_units([instance.target], places)[0] // (4 if small else 2), places)
    return (
        f"number {position + 1} is {shown(instance.numbers[position])}, out of bounds: it must be "
        f"{'above T/4' if small else 'below T/2'} = {shown(bound)} (or give --allow-out-of-bounds)"
    )


def check_groups(
    numbers: Sequence[int | Decimal], target: int | Decimal, groups: Iterable[Iterable[int]]
) -> str | None:
    """Why these groups of positions are not a solution, or None if they are one. Shares nothing with the solvers."""
    lists = [list(group) for group in groups]
    positions = [position for group in lists for position in group]
    if any(type(position) is not int for position in positions) or sorted(positions) != list(range(len(numbers))):
        return f"the groups do not use each of the {len(numbers)} numbers exactly once"
    for index, group in enumerate(lists, 1):
        if sum(Fraction(numbers[position]) for position in group) != Fraction(target):
            members = " + ".join(shown(numbers[position]) for position in group) or "empty"
            return f"group {index} ({members}) does not sum to {shown(target)}"
    return None
