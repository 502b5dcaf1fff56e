"""The arguments that a refutation may use. One may end by naming another, for the game that it leaves."""

from collections.abc import Callable

from msgspec import Struct

from reducer.check.refutation.boards import follow_boards
from reducer.check.refutation.chambers.rooms import follow_chambers
from reducer.check.refutation.counters.ends import follow_counters
from reducer.check.refutation.lines import Lines, Rejected
from reducer.check.refutation.stranded import follow_stranded
from reducer.check.refutation.stretches import follow_stretches
from reducer.check.refutation.walk import follow_walk
from reducer.check.refutation.wells import follow_ending
from reducer.errors import InputError
from reducer.system.budget import Budget
from reducer.tetris import Game

Follower = Callable[[Game, Lines, Budget], Game | None]
"""Returns None if the lines show that the game is lost, or a game that is won if this one is. Raises Rejected."""

ARGUMENTS: dict[str, Follower] = {
    "boards": follow_boards,
    "chambers": follow_chambers,
    "counters": follow_counters,
    "ending": follow_ending,
    "stranded": follow_stranded,
    "stretches": follow_stretches,
    "walk": follow_walk,
}


class _Opening(Struct):
    argument: str


def follow(game: Game, lines: Lines, budget: Budget) -> None:
    """Raises Rejected unless the next lines prove that no play wins `game`."""
    left: Game | None = game
    while left is not None:
        name = lines.take(_Opening).argument
        if name not in ARGUMENTS:
            raise InputError(f"line {lines.number}: unknown argument {name[:40]!r}; a later reducer may know it")
        if left.k == 0:
            raise Rejected("k is 0, so the empty play wins")
        lines.arguments.append(name)
        left = ARGUMENTS[name](left, lines, budget)
