"""The one shape of an engine: it takes a task, and gives an answer, a smaller game, or why it does not apply."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from reducer.search.cache import Cache
from reducer.search.effort import Effort
from reducer.search.outcome import Outcome
from reducer.tetris import Game


@dataclass(frozen=True)
class Task:
    """Decide `game` without the steps in `without`. If `log` is set, a no carries its `argument` if it has one."""

    game: Game
    effort: Effort
    without: Collection[str]
    cache: Cache
    log: bool


@dataclass(frozen=True)
class Ending:
    """The smaller `game` that an engine leaves to all the engines. It goes on, in `then`, from that game's yes or no.

    The play of such a yes is not yet replayed.
    """

    game: Game
    then: Callable[[Outcome], "Outcome | Ending"]


@dataclass(frozen=True)
class Engine:
    """A row in the table of engines.

    `run` returns a yes, a no or an Ending. It raises Unsuited if its argument does not hold or settles nothing, and
    OutOfBudget at a limit. It calls `effort.visit` or `effort.budget.check` some thousands of times a second. Any such
    call may run other engines or raise, so the cache must be whole there.
    `steps` can be switched off. `auto` passes the engine over if the queue has fewer than `fewest_pieces`.
    While another engine leads, this one's slices are as long as its `weight`.
    """

    name: str
    run: Callable[[Task], Outcome | Ending]
    steps: tuple[str, ...] = ()
    fewest_pieces: int = 0
    weight: int = 1
