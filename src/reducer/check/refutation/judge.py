"""Judge a refutation: a header, then one argument that no play wins the game."""

from dataclasses import dataclass
from typing import Any

from msgspec import Struct

from reducer.check.refutation import first
from reducer.check.refutation.lines import FORMAT, Lines, Rejected, check_binding
from reducer.errors import InputError
from reducer.system.budget import Budget
from reducer.tetris import Game


@dataclass(frozen=True)
class Ruling:
    """What became of a refutation. `fault` names the first step that fails.

    `arguments` names those that it used, in order. `alive[i]` counts the states alive after i pieces, if one argument
    goes through them all, and `windows` the dead windows.
    """

    fault: str | None
    alive: tuple[int, ...] = ()
    windows: int = 0
    arguments: tuple[str, ...] = ()

    @property
    def proves(self) -> bool:
        return self.fault is None


class _Versioned(Struct):
    format: str


class _Header(Struct):
    game: dict[str, Any]


def judge(game: Game, data: bytes, budget: Budget) -> Ruling:
    """Whether the refutation `data` proves that no play wins `game`. Raises InputError and OutOfBudget."""
    from reducer.check.refutation.arguments import follow  # here, since most runs check no refutation
    from reducer.check.refutation.first.judge import follow_first

    lines, fault = Lines(data), None
    version = lines.peek(_Versioned).format
    try:
        if version == first.FORMAT:
            follow_first(game, lines, budget)
        elif version == FORMAT:
            check_binding(game, lines.take(_Header).game)
            follow(game, lines, budget)
        else:
            raise InputError(f"line 1: the format is {version[:40]!r}, but a refutation is {FORMAT!r}")
        if lines:
            raise Rejected("the argument is over, but the refutation goes on")
    except Rejected as error:
        fault = f"line {lines.number}: {error}"
    alive = tuple(lines.alive) if len(lines.arguments) < 2 else ()
    return Ruling(fault, alive, lines.windows, tuple(lines.arguments))
