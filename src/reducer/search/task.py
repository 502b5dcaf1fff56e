"""What an engine is given, and what it must give back."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from reducer.search.cache import Cache
from reducer.search.effort import Effort
from reducer.search.outcome import Outcome
from reducer.tetris import Game


@dataclass(frozen=True)
class Task:
    """Decide `game` without the steps in `without`. If `log` is set, a no must carry its `argument`."""

    game: Game
    effort: Effort
    without: Collection[str]
    cache: Cache
    log: bool
    _decide: Callable[["Task", Game, str], Outcome]

    def decide(self, game: Game, engine: str = "auto") -> Outcome:
        """The yes or no of a game that this one leaves, such as an ending. Its play is not yet replayed.

        Raises OutOfBudget if no engine decides it.
        """
        return self._decide(self, game, engine)

    def handed_on(self, effort: Effort, cache: Cache) -> "Task":
        return Task(self.game, effort, self.without, cache, self.log, self._decide)


@dataclass(frozen=True)
class Engine:
    """A row in the table of engines.

    `run` returns a yes or a no. It raises Unsuited if its argument does not hold or settles nothing, and OutOfBudget
    at a limit. An Unsuited with no message is left out of the reason for an unknown.
    It calls `effort.visit` or `effort.budget.check` every few milliseconds, which is where turns pass.
    `steps` can be switched off. `auto` passes the engine over if the queue has fewer than `fewest_pieces`.
    Engines that do not lead share their time by `weight`.
    """

    name: str
    run: Callable[[Task], Outcome]
    steps: tuple[str, ...] = ()
    fewest_pieces: int = 0
    weight: int = 1
