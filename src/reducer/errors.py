"""The error that blames the input and not the program."""


class InputError(ValueError):
    """Bad input or bad usage. The message is one line that names the place and the cause."""

    def at(self, place: str) -> "InputError":
        """The same error with `place`, such as "games.jsonl, line 3", in front."""
        return InputError(f"{place}: {self}")
