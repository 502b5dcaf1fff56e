"""What the search on whole boards keeps from one game for the next.

All of it is the values of pure functions, keyed by all their arguments. So a game gets the same play and the same
counts of states, whatever was searched before it.
"""

from collections.abc import Collection, Hashable
from dataclasses import dataclass, field

from reducer.search.boards.tilings import Region, Tilings
from reducer.search.outcome import Outcome
from reducer.search.turns import Successor, Turns
from reducer.tetris import Game

_MAX_BYTES = 256 * 2**20
_BYTES_PER_TABLE, _BYTES_PER_ROW = 2_000, 100


@dataclass
class Table:
    """What is known about the games that differ in their queues alone, under one choice of steps."""

    turns: Turns
    games: int = 0
    region: Region | None = None
    tilings: dict[int, Tilings | None] = field(default_factory=dict)
    successors: dict[Hashable, list[Successor]] = field(default_factory=dict)
    outcomes: dict[str, Outcome] = field(default_factory=dict)


class Shared:
    """The tables. Whoever adds to one `charge`s its size, and when they are `full` the next game starts afresh."""

    def __init__(self) -> None:
        self._tables: dict[Hashable, Table] = {}
        self._bytes = 0

    @property
    def full(self) -> bool:
        return self._bytes > _MAX_BYTES

    def charge(self, size: int) -> None:
        self._bytes += size

    def clear(self) -> None:
        self._tables, self._bytes = {}, 0

    def table(self, game: Game, without: Collection[str]) -> Table:
        if self.full:
            self.clear()
        key = game.rule_set, game.width, game.height, game.rows, game.objective, game.k, game.limit, frozenset(without)
        table = self._tables.get(key)
        if table is None:
            table = self._tables[key] = Table(Turns(game))
            self.charge(_BYTES_PER_TABLE + game.height * (game.width + _BYTES_PER_ROW))
        table.games += 1
        return table
