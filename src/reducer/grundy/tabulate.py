"""A table for any game whose positions are one number or two."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

from reducer.errors import InputError
from reducer.grundy.classics import Wythoff, wythoff_table
from reducer.grundy.cutting import Cutting
from reducer.grundy.game import ImpartialGame
from reducer.grundy.mex_table import cutting_table
from reducer.grundy.numbers import at_least
from reducer.grundy.tables import NO_VALUE, Table
from reducer.system.budget import Budget

MAX_CELLS = 1_000_000

_SPELLINGS = {1: ["{}"], 2: ["{},{}", "{}x{}", "{} {}", "{} + {}"]}
"""How a cell's numbers may be typed as a position. The last is two positions side by side."""


def game_table(
    game: ImpartialGame[Any], *size: int, first: int | None = None, misere: bool = False, timeout: float | None = None
) -> Table:
    """The values of the positions from `first` up to `size`, or with `misere` their outcomes under misère play.

    One size gives a row if a position is one number, and else a square. Two sizes give pairs, or else sums of two.
    Raises InputError and OutOfBudget.
    """
    import numpy as np

    if len(size) not in _SPELLINGS:
        raise InputError(f"a table has at most two sides, not {len(size)}")
    if first is None and not misere and isinstance(game, Cutting | Wythoff):
        return (cutting_table if isinstance(game, Cutting) else wythoff_table)(size[0], size[-1])
    first = 2 * isinstance(game, Cutting) if first is None else at_least(first, 0, "the first number")
    sides, positions = _reading(game, [at_least(side, first, "a side of this table") for side in size], first)
    if (sides[0] + 1) * (sides[-1] + 1) ** (len(sides) - 1) > MAX_CELLS:
        raise InputError(f"this table is past the limit of {MAX_CELLS:,} cells")
    budget, values = Budget(timeout), np.full([side + 1 for side in sides], NO_VALUE, np.int32)
    for cell in itertools.product(*(range(first, side + 1) for side in sides)):
        values[cell] = game.worth(positions(cell), budget, misere=misere)
    axes = ("width", "height") if isinstance(game, Cutting) else ("first number", "second number")
    return Table(game.name, axes if len(sides) == 2 else ("position", ""), first, values, misere)


def _reading(
    game: ImpartialGame[Any], size: list[int], first: int
) -> tuple[list[int], Callable[[Sequence[int]], list[Any]]]:
    """The sides, and the positions of a cell, by the first spelling whose position the game can read and move from."""
    faults = []
    for sides in [size, size * 2] if len(size) == 1 else [size]:
        for spelling in _SPELLINGS[len(sides)]:

            def positions(cell: Sequence[int], spelling: str = spelling) -> list[Any]:
                return [game.parse(part) for part in spelling.format(*cell).split(" + ")]

            try:
                game.try_moves(positions([max(first, min(side, 2)) for side in sides]))
            except InputError as error:
                faults.append(error)
            else:
                return sides, positions
    raise InputError(f"{faults[0]}; a table needs positions that are typed as 7, 3,5 or 3x5")
