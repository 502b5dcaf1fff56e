"""The one shape of an engine: it takes a task, and gives an answer or the reason why it does not apply."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from reducer.search.effort import Effort
from reducer.search.outcome import Outcome
from reducer.tetris import Game

T = TypeVar("T")


class Cache:
    """Pass one to every search of a batch. It changes how long a search takes, and never its answer."""

    def __init__(self) -> None:
        self._kept: dict[Callable[[], Any], Any] = {}

    def of(self, kind: Callable[[], T]) -> T:
        """The cache's one object of an engine's own class, made when first asked for."""
        if kind not in self._kept:
            self._kept[kind] = kind()
        kept: T = self._kept[kind]
        return kept


@dataclass(frozen=True)
class Task:
    """Decide `game` without the steps in `without`. `auto` hands a task to all the engines."""

    game: Game
    effort: Effort
    without: Collection[str]
    cache: Cache
    auto: Callable[["Task"], Outcome]

    def decide_ending(self, ending: Game) -> Outcome:
        """The yes or no of a smaller game that is left. Its play is not yet replayed. Raises OutOfBudget."""
        return self.auto(replace(self, game=ending))


@dataclass(frozen=True)
class Engine:
    """A row in the table of engines.

    `run` returns a yes or a no. It raises Unsuited if its argument does not hold or settles nothing, and OutOfBudget
    at a limit. It calls `effort.visit` or `effort.budget.check` some thousands of times a second. Any such call may
    run other engines or raise, so the cache must be whole there.
    `steps` can be switched off. While another engine leads, this one's slices are as long as its `weight`.
    """

    name: str
    run: Callable[[Task], Outcome]
    steps: tuple[str, ...] = ()
    weight: int = 1
