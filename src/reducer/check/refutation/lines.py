"""Each argument takes the lines that it needs, in order."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from reducer.check.ruling import Rejected
from reducer.formats.refutation import RefutationLine

T = TypeVar("T")


class Lines:
    """`number` is that of the last line taken. `alive` and `windows` are tallies for the user, and prove nothing."""

    def __init__(self, source: Iterator[RefutationLine]) -> None:
        self._source, self.number = source, 0
        self.alive: list[int] = []
        self.windows = 0

    def take(self, kind: type[T]) -> T:
        """The next line. Raises InputError if it is no `kind`."""
        return self._next().read(kind)

    def field(self, name: str, kind: object) -> Any:
        """The same for a line that has just one field."""
        return self._next().field(name, kind)

    def _next(self) -> RefutationLine:
        if (line := next(self._source, None)) is None:
            raise Rejected("the refutation ends before its argument does")
        self.number = line.number
        return line

    def tally(self, argument: str, played: int, found: int, stated: Sequence[int]) -> None:
        """So many states are alive after `played` pieces. To bound the work, more than were `stated` are refused."""
        if found > (most := stated[played] if played < len(stated) else 0):
            raise Rejected(f"{argument}: {found} states are alive before piece {played + 1}, not {most}")
        self.alive += [found] if found else []
