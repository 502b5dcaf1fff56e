"""The rule "chambers": follow the prefix through every state of the wells, room by room, until none is left.

The rooms share out the cells of the wells, and a placement belongs to the one that has its first cell. It is judged as
if only the cells in that room's panes were filled. That board is emptier, so granted moves lose nothing, and it shows
the placement's support and its panes as they are. The placements that the file doubts must also be legal.
"""

from collections.abc import Iterator
from functools import cache
from typing import Annotated

from msgspec import Meta, Struct

from reducer.check.moves import Board, Cells, Mover
from reducer.check.refutation.chambers.corridor import Corridor, pieces
from reducer.check.refutation.chambers.panes import Panes
from reducer.check.refutation.granted import filled as with_cells
from reducer.check.refutation.lines import Count, Lines, Rejected
from reducer.check.refutation.placements import each
from reducer.check.refutation.plane import Plane
from reducer.check.refutation.wells import Claim, check_claim
from reducer.system.budget import Budget
from reducer.tetris import Cell, Game


class _Steps(Struct):
    """The corridor is cut into rooms of `storey` rows. The search had `alive[i]` states after i pieces."""

    split: Count
    corridor: frozenset[Cell]
    margins: Annotated[tuple[Annotated[int, Meta(ge=1, le=64)], ...], Meta(min_length=1, max_length=8)]
    storey: Annotated[int, Meta(ge=1)]
    doubted: list[tuple[Count, Cells]]
    alive: list[Count]
    windows: Count


def follow_chambers(game: Game, lines: Lines, budget: Budget) -> None:
    claim = lines.take(Claim)
    plane, wells = check_claim(game, claim, budget)
    steps, prefix = lines.take(_Steps), game.pieces[: claim.prefix]
    panes = Panes(plane, wells, steps.margins)
    for _ in range(steps.windows):
        panes.take_window(lines, game.rule_set, budget)
    inside = sum(1 << index for index in each(wells) if plane.cell(index) in steps.corridor)
    corridor = Corridor(plane, wells, prefix, steps.split, inside, budget)
    corridor.check(panes)
    storeys = [inside & plane.band(y, y + steps.storey) for y in range(0, game.height, steps.storey)]
    rooms, states = _Rooms(plane, wells, panes, corridor, storeys, budget), {0}
    for played, letter in enumerate(prefix):
        if len(states) > (stated := sum(steps.alive[played : played + 1])):
            raise Rejected(f"the chambers: {len(states)} states are alive before piece {played + 1}, not {stated}")
        lines.alive.append(len(states))
        doubted = {cells for number, cells in steps.doubted if number == played}
        states = {
            filled | piece
            for filled in states
            for piece in rooms.placements(letter, played < corridor.split, filled)
            if not doubted or plane.cells(piece) not in doubted or _is_legal(game, plane, letter, filled, piece)
        }
        if not states:
            return
    raise Rejected("the chambers: the wells can take the whole prefix")


def _is_legal(game: Game, plane: Plane, letter: str, filled: int, piece: int) -> bool:
    board = with_cells(Board.of(game), plane.cells(filled))
    return plane.cells(piece) in Mover(board, game.rule_set, letter).placements()


class _Rooms:
    """The connected parts of the wells outside the corridor, and the `storeys`."""

    def __init__(
        self, plane: Plane, wells: int, panes: Panes, corridor: Corridor, storeys: list[int], budget: Budget
    ) -> None:
        self._plane, self._wells, self._panes, self._corridor, self._budget = plane, wells, panes, corridor, budget
        rooms, rest = list(filter(None, storeys)), wells & ~corridor.cells
        while rest:
            rooms.append(plane.joined(rest & -rest, rest))
            rest ^= rooms[-1]
        self._views = [self._view(room) for room in rooms]
        self._rooms, self._in_room, self._coverable = rooms, cache(self._find), cache(corridor.coverable)

    def placements(self, letter: str, early: bool, filled: int) -> Iterator[int]:
        self._budget.check()
        watched = self._corridor.cells
        for number, view in enumerate(self._views):
            for piece in self._in_room(number, letter, early, filled & view):
                after = filled | piece
                if not piece & watched or after | self._coverable(after & watched, early) == self._wells:
                    yield piece

    def _view(self, room: int) -> int:
        view = 0
        for index in each(room):
            self._budget.check()
            for depth in range(4):
                for pane in self._panes.around(1 << index, self._plane.cell(index)[1] - depth):
                    view |= pane.cells
        return view

    def _find(self, number: int, letter: str, early: bool, filled: int) -> set[int]:
        plane, corridor, found = self._plane, self._corridor, set()
        for shape, reached in plane.reach(letter, self._budget, filled):
            floating = plane.shifted(plane.within(shape, plane.empty & ~filled), 0, 1)
            places = reached & self._rooms[number] & plane.within(shape, self._wells) & ~floating
            for piece, around in pieces(plane, self._panes, shape, places):
                for pane in around:
                    letters = corridor.letters if pane.cells & corridor.cells else corridor.early
                    if self._panes.is_dead(pane, (filled | piece) & pane.cells, letters if early else corridor.late):
                        break
                else:
                    found.add(piece)
        return found
