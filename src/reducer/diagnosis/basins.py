"""The hollows of a board, as water that rises from the bottom would find them."""

import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from reducer.board.counts import cheapest_rows, deficits, rows_needed
from reducer.system.budget import Budget
from reducer.tetris import Game

_GAP = re.compile(r"\.+")


class Box(NamedTuple):
    """The empty cells with left <= x < right and low <= y < high."""

    left: int
    right: int
    low: int
    high: int


@dataclass(eq=False)
class Basin:
    """Empty cells that are connected without rising to where they would join others, or to the top.

    It holds its own `boxes` and all of the basins in `parts`, which joined to make it. `cells` counts both,
    and `low` is the y of the lowest.
    """

    parts: list["Basin"] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)
    cells: int = 0
    low: int = 0
    sealed: bool = True
    joined: "Basin | None" = None

    @property
    def size(self) -> tuple[int, int]:
        """Its cells and its rows."""
        return self.cells, self.boxes[-1].high - self.low

    def within(self) -> Iterator["Basin"]:
        """Itself and every basin inside it."""
        todo = [self]
        while todo:
            yield (basin := todo.pop())
            todo += basin.parts

    def latest(self) -> "Basin":
        basin = self
        while basin.joined:
            basin = basin.joined
        return basin


def dearest_row(game: Game) -> int | None:
    """If no cell is to spare, no win puts a piece into a row of the starting board that lacks more cells than this."""
    rows = rows_needed(game)
    if not rows or rows > len(game.board) or (least := cheapest_rows(game, rows)).cells < 4 * len(game.pieces):
        return None
    return least.dearest


def counted_top(game: Game) -> int:
    """The top of the stack; or, if no cell is to spare, of the rows that every win clears."""
    lacks, dearest = deficits(game.board, game.width), dearest_row(game)
    return len(lacks) if dearest is None else 1 + max(y for y, lack in enumerate(lacks) if lack <= dearest)


def find_basins(game: Game, budget: Budget) -> list[Basin]:
    """The connected sets of empty cells below `counted_top`. One is `sealed` unless it reaches that top."""
    gaps: Callable[[str], list[tuple[int, int]]] = cache(lambda row: [gap.span() for gap in _GAP.finditer(row)])
    found: list[Basin] = []
    below: list[tuple[int, int, Basin]] = []
    low = 0
    for row, equal in itertools.groupby(game.rows[::-1][: counted_top(game)]):
        budget.check()
        high, here, first = low + len(list(equal)), [], 0
        for left, right in gaps(row):
            while first < len(below) and below[first][1] <= left:
                first += 1
            last = first
            while last < len(below) and below[last][0] < right:
                last += 1
            under = list(dict.fromkeys([basin.latest() for _, _, basin in below[first:last]]))
            basin = under[0] if len(under) == 1 else Basin(under, cells=sum(part.cells for part in under))
            if len(under) != 1:
                basin.low = min((part.low for part in under), default=low)
                found.append(basin)
                for part in under:
                    part.joined = basin
            basin.boxes.append(Box(left, right, low, high))
            basin.cells += (right - left) * (high - low)
            here.append((left, right, basin))
        below, low = here, high
    for whole in {basin.latest() for _, _, basin in below}:
        for basin in whole.within():
            basin.sealed = False
    return [basin for basin in found if not basin.joined]
