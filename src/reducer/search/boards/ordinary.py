"""The search on whole boards."""

from collections.abc import Collection

from reducer.search.cache import Cache
from reducer.search.effort import Effort
from reducer.search.outcome import Outcome
from reducer.search.plain import search_plain
from reducer.tetris import Game

STEPS: tuple[str, ...] = ()


def search_boards(game: Game, effort: Effort, without: Collection[str], cache: Cache) -> Outcome:
    """Decide `game`. The play of a yes has cells only. Raises OutOfBudget."""
    return search_plain(game, effort)
