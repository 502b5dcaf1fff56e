"""What a search reports, while it runs and when it ends."""

from collections.abc import Callable
from dataclasses import dataclass

from reducer.budget import Answer
from reducer.tetris import Play

Progress = Callable[[int, int], None]
"""Called now and then with the piece reached and the number of states alive."""


@dataclass(frozen=True)
class Outcome:
    """A yes carries a `play` that the checker has replayed. A no covered every play. An unknown has a `reason`.

    `method` names what decided the game and `states` counts its effort. For a no, `alive[i]` is the number of
    states alive after i pieces, so every play has died at piece `len(alive)`.
    """

    answer: Answer
    method: str
    play: Play | None = None
    reason: str | None = None
    states: int = 0
    alive: tuple[int, ...] = ()
    seconds: float = 0.0
