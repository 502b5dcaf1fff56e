"""Exact numbers: whole ones are `int` and others `Decimal`. No arithmetic here rounds."""

import re
from collections.abc import Iterable
from decimal import Decimal

from reducer.errors import InputError

Number = int | Decimal

MAX_DIGITS = 2_000
"""On each side of the point, so that a number with its decimals cleared can still be printed."""

NUMERAL = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,9})?")
_TOO_LARGE = 10**MAX_DIGITS


def exact(value: object) -> Number:
    """The number that `value` spells. A float stands for its shortest decimal form. Raises InputError."""
    if type(value) is int and abs(value) < _TOO_LARGE:
        return value
    if value is None:
        raise InputError("a number is missing (null)")
    text = str(Decimal(value) if type(value) is int else value).strip()
    if not NUMERAL.fullmatch(text):
        if re.fullmatch(r"[0-9.]+(,[0-9.]+)+", text):
            raise comma_error(text)
        raise InputError(f"{_short(text)!r} is not a number")
    number = Decimal(text)
    if number.adjusted() >= MAX_DIGITS or decimal_places([number]) > MAX_DIGITS:
        raise InputError(f"{_short(text)} is longer than the limit of {MAX_DIGITS:,} digits")
    return int(number) if number == number.to_integral_value() else number


def comma_error(text: str) -> InputError:
    return InputError(
        f"{_short(text)!r} may hold a decimal comma, a thousands separator or several numbers; "
        "write decimals with a point, and use one separator between numbers and none inside them"
    )


def decimal_places(numbers: Iterable[Number]) -> int:
    """How many digits after the point it takes to write them all."""
    spelled = (number.as_tuple() for number in numbers if isinstance(number, Decimal) and number)
    zeros = ((int(exponent), bytes(digits)) for _, digits, exponent in spelled)
    return max([0, *(len(digits.rstrip(b"\0")) - len(digits) - exponent for exponent, digits in zeros)])


def to_units(numbers: Iterable[Number], places: int) -> list[int]:
    """The numbers times 10 ** places."""
    scale: int = 10**places
    return [top * scale // bottom for top, bottom in (number.as_integer_ratio() for number in numbers)]


def from_units(units: int, places: int) -> Number:
    """`units` divided by 10 ** places."""
    while places and units % 10 == 0:
        units, places = units // 10, places - 1
    return Decimal(f"{units}e-{places}") if places else units


def spelled(number: Number) -> str:
    """In full, with no exponent."""
    return f"{number:f}" if isinstance(number, Decimal) else str(number)


def shown(number: Number) -> str:
    """Short enough for a message."""
    return _short(spelled(number))


def _short(text: str) -> str:
    return text if len(text) <= 50 else f"{text[:22]}...{text[-22:]}"
