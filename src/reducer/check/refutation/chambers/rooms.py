"""The argument "chambers": follow the prefix through each state of the wells, room by room, until none is left.

The rooms share out the cells of the wells, and a placement belongs to the one that has its first cell. It is judged as
if only the cells in that room's panes were filled. That board is emptier, so granted moves lose nothing, and it shows
the placement's support and its panes as they are. The placements that the file doubts must also be legal.
"""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, Struct

from reducer.check.board import Board, Cells, CellSet, lowest_bit
from reducer.check.memory import tabled
from reducer.check.moves import Mover
from reducer.check.refutation.chambers.corridor import Corridor
from reducer.check.refutation.chambers.panes import Pane, Panes
from reducer.check.refutation.lines import Lines
from reducer.check.refutation.wells import WellClaim, check_claim
from reducer.check.refutation.windows import Margins
from reducer.check.ruling import Rejected
from reducer.formats.refutation import Count
from reducer.system.budget import Budget
from reducer.tetris import Cell, Game


class _FloorPlan(Struct):
    """The corridor is cut into rooms of `storey` rows. The search had `alive[i]` states after i pieces."""

    split: Count
    corridor: frozenset[Cell]
    margins: Margins
    storey: Annotated[int, Meta(ge=1)]
    doubted: list[tuple[Count, Cells]]
    alive: list[Count]
    windows: Count


def follow_chambers(game: Game, lines: Lines, budget: Budget) -> None:
    claim = lines.take(WellClaim)
    board, wells = check_claim(game, claim, budget)
    plan, prefix = lines.take(_FloorPlan), game.pieces[: claim.prefix]
    panes = Panes(board, wells, plan.margins)
    for _ in range(plan.windows):
        panes.take_window(lines, game.rule_set, budget)
    inside = board.at(plan.corridor.intersection(board.cells(wells)))
    corridor = Corridor(board, game.rule_set, wells, prefix, plan.split, inside, budget)
    corridor.check(panes)
    rooms, states = _Rooms(panes, corridor, plan.storey, budget), {0}
    for played, letter in enumerate(prefix):
        lines.tally("the chambers", played, len(states), plan.alive)
        doubted = {cells for number, cells in plan.doubted if number == played}
        states = {
            filled | piece
            for filled in states
            for piece in rooms.placements(letter, played < plan.split, filled)
            if not doubted or board.cells(piece) not in doubted or _is_legal(game, board.filled(filled), letter, piece)
        }
        if not states:
            return
    raise Rejected("the chambers: the wells can take the whole prefix")


def _is_legal(game: Game, board: Board, letter: str, piece: CellSet) -> bool:
    return board.cells(piece) in Mover(board, game.rule_set, letter).placements()


class _Rooms:
    """The storeys of the corridor, and the connected parts of the wells outside it."""

    def __init__(self, panes: Panes, corridor: Corridor, storey: int, budget: Budget) -> None:
        self._panes, self._corridor, self._budget = panes, corridor, budget
        board, rest = corridor.board, corridor.wells & ~corridor.cells
        rooms = [corridor.cells & board.band(y, y + storey) for y in range(0, board.height, storey)]
        while rest:
            rooms.append(board.joined(lowest_bit(rest), rest))
            rest &= ~rooms[-1]
        self._rooms = list(filter(None, rooms))
        self._views = [self._view(room) for room in self._rooms]

    def placements(self, letter: str, early: bool, filled: CellSet) -> Iterator[CellSet]:
        self._budget.check()
        corridor, in_room = self._corridor, self._in_room
        for number, view in enumerate(self._views):
            for piece in in_room(number, letter, early, filled & view):
                if not piece & corridor.cells or corridor.may_fill(filled | piece, early):
                    yield piece

    def _view(self, room: CellSet) -> CellSet:
        """The cells in the panes of any placement that belongs to the room."""
        board, view = self._corridor.board, 0
        for x, y in board.cells(room):
            self._budget.check()
            for lowest in range(y - 3, y + 1):
                for pane in self._panes.around(board.at([(x, y)]), lowest):
                    view |= pane.cells
        return view

    @tabled
    def _in_room(self, number: int, letter: str, early: bool, filled: CellSet) -> list[CellSet]:
        resting = self._corridor.reached(letter, filled).starting_in(self._rooms[number]).resting().pieces()
        return [
            piece
            for piece in resting
            if not any(self._is_dead(pane, filled | piece, early) for pane in self._panes.of(piece))
        ]

    def _is_dead(self, pane: Pane, filled: CellSet, early: bool) -> bool:
        """Only late pieces follow a late one, and only early ones lie outside the corridor."""
        corridor = self._corridor
        letters = corridor.letters if pane.cells & corridor.cells else corridor.early
        return self._panes.is_dead(pane, filled & pane.cells, letters if early else corridor.late)
