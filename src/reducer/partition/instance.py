"""A 3-Partition instance as the user gave it, its preparation for solvers, and the check of a witness.

Given 3s numbers that sum to s times the target T, can they be split into s triples that each sum to T?
Within the bounds T/4 < a < T/2, only a triple can have that sum.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Literal

from reducer.errors import InputError
from reducer.partition.numbers import Number, decimal_places, exact, from_units, shown, to_units

MAX_GROUPS = 100_000

BIN_PACKING = "bin-packing"
"""The kind in the origin of an instance that was given as items and a capacity."""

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
        _check_count(len(given))
        values = tuple(map(exact, given))
        total = _checked_target(values, None if target is None else exact(target))
        vars(self).update(numbers=values, target=total, name=name, expected=expected)
        vars(self).update(place=place, origin=origin, file=file)

    @property
    def s(self) -> int:
        """The number of groups."""
        return len(self.numbers) // 3

    @property
    def is_bin_packing(self) -> bool:
        return self.origin is not None and self.origin.get("kind") == BIN_PACKING

    def fault(self, cause: object) -> InputError:
        """An error about this instance, with its place or name in front."""
        place = self.place or self.name
        kind = type(cause) if isinstance(cause, InputError) else InputError
        return kind(f"{place}: {cause}" if place else str(cause))


def check_limit(count: int) -> None:
    if count > 3 * MAX_GROUPS:
        raise InputError(f"more than {3 * MAX_GROUPS:,} numbers; the limit is s = {MAX_GROUPS:,}")


def _check_count(count: int) -> None:
    check_limit(count)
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
    """Clear decimals, then add to each number the least constant that brings all within the bounds.

    That adds as much to each triple, so the triples that sum to T stay the same. But it shuts out groups of other
    sizes, which bin packing allows: such an instance raises InputError, with its place, if it could have any.
    With `allow_out_of_bounds` nothing is added, and groups may have any size.
    """
    places = decimal_places((*instance.numbers, instance.target))
    *numbers, target = to_units((*instance.numbers, instance.target), places)
    steps = [f"multiplied by {shown(10**places)} to clear decimals"] if places else []
    if not allow_out_of_bounds and (shift := max(0, target - 4 * min(numbers) + 1, 2 * max(numbers) - target + 1)):
        for position, number in enumerate(numbers if instance.is_bin_packing else ()):
            if not 2 * number < target <= 4 * number:  # at T/4, four numbers would leave some other group with two
                raise instance.fault(_out_of_bounds(instance, position, small=4 * number < target))
        numbers, target = [number + shift for number in numbers], target + 3 * shift
        steps.append(f"added {shown(shift)} to each number and {shown(3 * shift)} to T, so that T/4 < a < T/2")
    return Prepared(tuple(numbers), target, tuple(steps), 2 * max(numbers) < target < 4 * min(numbers))


def _out_of_bounds(instance: Instance, position: int, *, small: bool) -> str:
    places = decimal_places([instance.target]) + 2
    bound = from_units(to_units([instance.target], places)[0] // (4 if small else 2), places)
    return (
        f"number {position + 1} is {shown(instance.numbers[position])}, out of bounds: it must be "
        f"{'above T/4' if small else 'below T/2'} = {shown(bound)}, since a bin may otherwise hold more or "
        "fewer than three (--allow-out-of-bounds allows groups of any size)"
    )


def check_groups(
    numbers: Sequence[int | Decimal], target: int | Decimal, groups: Iterable[Iterable[int]], *, triples: bool = False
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
        if triples and len(group) != 3:
            return f"group {index} is not a triple"
    return None
