"""The claim on which the argument "counters" rests: some columns have walls on both sides and a floor.

Until a row under the line clears, those walls stay. So a piece that gets into such a column either is an upright I,
which goes down to the others, or stays in its mouth and stops it up. No piece ever comes back up from deep inside.
"""

from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from reducer.check.moves import Board
from reducer.check.refutation.granted import can_jump
from reducer.check.refutation.lines import Count, Rejected
from reducer.tetris import Game


class Column(NamedTuple):
    """The cells of column `x`, from row `floor` up, that `capacity` upright I pieces fill."""

    x: Count
    floor: Count
    capacity: Count

    def rows(self) -> int:
        return (1 << 4 * self.capacity) - 1 << self.floor

    def mouth(self) -> int:
        """Its highest four rows."""
        return 15 << self.floor + 4 * self.capacity - 4


class Claim(Struct):
    """The search had `alive[i]` states after i pieces. It followed the queue no further."""

    line: Count
    counters: Annotated[list[Column], Meta(min_length=1)]
    alive: list[Count]


def check_columns(game: Game, claim: Claim) -> None:
    """Raises Rejected."""
    stick = game.rule_set.pieces["I"]
    upright = {o for o, shape in enumerate(stick.shapes) if len({y for _, y in shape}) == 4}
    climbs = game.rule_set.movement != "drop" and any(upright.issuperset(turn) for turn in stick.kicks)
    if game.hold or climbs or can_jump(game.rule_set):
        raise Rejected("the counters: a piece could come out of turn, pass through a wall or climb a column")
    if claim.line >= game.height or len({column[:2] for column in claim.counters}) < len(claim.counters):
        raise Rejected("the counters: the line is not on the board, or a column is listed twice")
    walled = (-1, *Board.of(game).columns, -1)
    for number, column in enumerate(claim.counters, 1):
        if column.x >= game.width or not column.floor < column.floor + 4 * column.capacity <= claim.line:
            raise Rejected(f"counter {number}: it has no cells, or they are not all under the line")
        left, own, right = walled[column.x : column.x + 3]
        if column.rows() & (own | ~left | ~right) or not (own << 1 | 1) >> column.floor & 1:
            raise Rejected(f"counter {number}: it is not empty, or lacks a wall or a floor")
