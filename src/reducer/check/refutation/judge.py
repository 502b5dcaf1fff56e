"""Judge a refutation: a header, then an argument. That may end by naming another, for the game that it leaves."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from reducer.check.refutation.boards import follow_boards
from reducer.check.refutation.chambers.rooms import follow_chambers
from reducer.check.refutation.counters.ends import follow_counters
from reducer.check.refutation.lines import Lines
from reducer.check.refutation.stranded import follow_stranded
from reducer.check.refutation.stretches import follow_stretches
from reducer.check.refutation.walk import follow_walk
from reducer.check.refutation.wells import follow_ending
from reducer.check.ruling import Rejected, Ruling
from reducer.errors import InputError
from reducer.formats.refutation import RefutationLine, other_game
from reducer.system.budget import Budget
from reducer.tetris import Game

ARGUMENTS: dict[str, Callable[[Game, Lines, Budget], Game | None]] = {
    "boards": follow_boards,
    "chambers": follow_chambers,
    "counters": follow_counters,
    "ending": follow_ending,
    "stranded": follow_stranded,
    "stretches": follow_stretches,
    "walk": follow_walk,
}
"""Each returns None if its lines show that the game is lost, or a game that is won if this one is, or is Rejected."""


@dataclass(frozen=True)
class RefutationRuling(Ruling):
    """`alive[i]` counts the states alive after i pieces, if one argument goes through them all.

    `windows` counts the dead windows, and `arguments` names those that were used, in order.
    """

    alive: tuple[int, ...]
    windows: int
    arguments: tuple[str, ...]


def judge(game: Game, source: Iterator[RefutationLine], budget: Budget) -> RefutationRuling:
    """Whether the lines prove that no play wins `game`. Raises InputError and OutOfBudget."""
    lines, arguments, fault = Lines(source), [], None
    left: Game | None = game
    try:
        if other := other_game(game, lines.field("game", dict[str, Any])):
            raise Rejected(f"the binding: it was written for a game with {other}")
        while left is not None:
            name = lines.field("argument", str)
            if name not in ARGUMENTS:
                raise InputError(f"line {lines.number}: unknown argument {name[:40]!r}; a later reducer may know it")
            if left.k == 0:
                raise Rejected("k is 0, so the empty play wins")
            arguments.append(name)
            left = ARGUMENTS[name](left, lines, budget)
        if next(source, None):
            raise Rejected("the argument is over, but the refutation goes on")
    except Rejected as error:
        fault = f"line {lines.number}: {error}"
    return RefutationRuling(fault, tuple(lines.alive) if len(arguments) < 2 else (), lines.windows, tuple(arguments))
