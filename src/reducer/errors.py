"""The errors that blame the input and not the program."""

from typing import Self


class InputError(ValueError):
    """Bad input or bad usage. The message is one line that names the place and the cause."""

    def at(self, place: str) -> Self:
        """The same error with `place`, such as "games.jsonl, line 3", in front."""
        return type(self)(f"{place}: {self}")


class TooLarge(InputError):
    """The input is past a stated size limit, and may be faultless otherwise."""


class Skipped(InputError):
    """The instance is faultless, but breaks a precondition of the reduction. A batch counts it and goes on."""


class Unwritable(InputError, OSError):
    """A file cannot be written. The message names it, and what was there before is still there."""
