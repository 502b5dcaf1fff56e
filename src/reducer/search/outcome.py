"""What a search reports, while it runs and when it ends."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from reducer.system.budget import Answer, Limit
from reducer.tetris import Play

Progress = Callable[[int, int], None]
"""Called now and then with the piece reached and the number of states alive."""


@dataclass(frozen=True)
class Argument:
    """The steps by which a search came to its no, as `lines` of JSON for the checker's rule of that `name`."""

    name: str
    lines: Callable[[], Iterable[object]]

    def named_lines(self) -> Iterator[object]:
        yield {"argument": self.name}
        yield from self.lines()

    def after(self, name: str, line: object) -> "Argument":
        """The argument `name`, whose one `line` leaves the ending that this one refutes."""
        return Argument(name, lambda: [line, *self.named_lines()])


@dataclass(frozen=True)
class Outcome:
    """A yes carries a `play` that the checker has replayed. A no covered every play. An unknown has a `reason`.

    `method` names what decided the game and `states` counts its effort. For a no, `alive[i]` is the number of
    states alive after i pieces, so every play has died at piece `len(alive)`. `limit` is what ran out, if that is
    the reason for an unknown, and `obstacles` say what was in each engine's way. It `crashed` if the program failed.
    `argument` is set for a no if the search was asked to log its steps.
    """

    answer: Answer
    method: str
    play: Play | None = None
    reason: str | None = None
    states: int = 0
    alive: tuple[int, ...] = ()
    seconds: float = 0.0
    limit: Limit | None = None
    crashed: bool = False
    obstacles: tuple[str, ...] = ()
    argument: Argument | None = field(default=None, repr=False, compare=False)


class Unsuited(Exception):
    """An engine's argument does not hold for this game. The message says what is in the way."""
