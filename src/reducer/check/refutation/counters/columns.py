"""The claim on which the argument "counters" rests: some columns have walls on both sides and a floor.

Until a row under the line clears, those walls stay. So a piece that gets into such a column either is an upright I,
which goes down to the others, or stays in its mouth and stops it up. No piece ever comes back up from deep inside.
"""

from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from reducer.check.board import Board, CellSet, is_subset
from reducer.check.granted import can_jump
from reducer.check.ruling import Rejected
from reducer.formats.refutation import Count
from reducer.tetris import Game


class DeepColumn(NamedTuple):
    """A counter: the cells of column `x`, from row `floor` up, that `capacity` upright I pieces fill."""

    x: Count
    floor: Count
    capacity: Count

    @property
    def top(self) -> int:
        return self.floor + 4 * self.capacity

    def cells(self, board: Board) -> CellSet:
        return board.column(self.x, self.floor, self.top)

    def mouth(self, board: Board) -> CellSet:
        """Its highest four cells."""
        return board.column(self.x, self.top - 4, self.top)


class CounterClaim(Struct):
    """The search had `alive[i]` states after i pieces. It followed the queue no further."""

    line: Count
    counters: Annotated[list[DeepColumn], Meta(min_length=1)]
    alive: list[Count]


def check_columns(game: Game, claim: CounterClaim) -> None:
    """Raises Rejected."""
    stick = game.rule_set.pieces["I"]
    upright = {o for o, shape in enumerate(stick.shapes) if len({y for _, y in shape}) == 4}
    climbs = game.rule_set.movement != "drop" and any(upright.issuperset(turn) for turn in stick.kicks)
    if game.hold or climbs or can_jump(game.rule_set):
        raise Rejected("the counters: a piece could come out of turn, pass through a wall or climb a column")
    if claim.line >= game.height or len({column[:2] for column in claim.counters}) < len(claim.counters):
        raise Rejected("the counters: the line is not on the board, or a column is listed twice")
    board = Board.of(game)
    for number, column in enumerate(claim.counters, 1):
        if column.x >= game.width or not column.floor < column.top <= claim.line:
            raise Rejected(f"counter {number}: it has no cells, or they are not all under the line")
        cells = column.cells(board)
        if not is_subset(cells, board.empty) or board.below(board.next_to(cells), column.top):
            raise Rejected(f"counter {number}: it is not empty, or lacks a wall or a floor")
