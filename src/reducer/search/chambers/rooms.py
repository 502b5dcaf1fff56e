"""The moves of the wells, found room by room. A room is a chamber, or STOREY rows of the corridor."""

from collections.abc import Collection, Iterator
from functools import cache, partial

from reducer.board.moves import at_rest
from reducer.search.chambers.corridor import Corridor, types
from reducer.search.chambers.panes import Panes

STOREY = 32

NEARLY = 12
"""A chamber with no more empty cells than this is nearly full."""


class Rooms:
    """A state is the set of cells that the pieces so far have filled.

    A placement belongs to the room that holds its first cell, and is judged by that room's view: the panes of all its
    placements. Cells out of view are taken to be empty, which only helps the player. So a room's moves are found once
    for each of its own states, however many states of the other rooms they are combined with.
    """

    def __init__(self, panes: Panes, corridor: Corridor, without: Collection[str]) -> None:
        self._panes, self._corridor, self._without = panes, corridor, without
        board, check = panes.board, panes.budget.check
        floors = (corridor.cells & board.rows(y, y + STOREY) for y in range(0, board.height, STOREY))
        chambers = list(board.regions(panes.wells ^ corridor.cells, check))
        rooms = [*chambers, *filter(None, floors)]
        self._views = [(self._view(room), cache(partial(self._placements, room))) for room in rooms]
        self._chambers = [(chamber, view) for chamber, (view, _) in zip(chambers, self._views, strict=False)]
        self._shut_off = cache(partial(corridor.shut_off, panes))
        self._letters, self._late, self._lasting = types(corridor.prefix), corridor.late, corridor.lasting

    def successors(self, played: int, filled: int) -> Iterator[int]:
        """The states that the next piece leads to alive, those that fill a chamber first."""
        corridor = self._corridor
        letter, early = corridor.prefix[played], played < corridor.split
        watched = corridor.cells if "shut" not in self._without else 0
        for view, placements in self._views:
            for piece in placements(letter, early, filled & view):
                after = filled | piece
                if not piece & watched or not self._shut_off(early, after & watched) & ~after:
                    yield after

    def tidy_successors(self, played: int, filled: int) -> Iterator[int]:
        """Those in which an early piece gets into the corridor only at the door of a chamber that is nearly full."""
        corridor = self._corridor
        for after in self.successors(played, filled):
            piece = after ^ filled
            gaps = ((chamber & ~after).bit_count() for chamber, view in self._chambers if view & piece)
            if played >= corridor.split or not piece & corridor.cells or min(gaps, default=NEARLY + 1) <= NEARLY:
                yield after

    def _view(self, room: int) -> int:
        panes, view = self._panes, 0
        for y in range(panes.board.height):
            if near := room & panes.board.rows(y, y + 4):
                view |= sum(pane.cells for pane in panes.at(y, panes.margins[-1]) if pane.cells & near)
        return view & panes.wells

    def _placements(self, room: int, letter: str, early: bool, filled: int) -> list[int]:
        """Those that lie in the room, rest on something, and leave no pane with cells that cannot be covered."""
        panes, free = self._panes, self._panes.free ^ filled
        panes.budget.check()
        resting = map(at_rest, panes.board.reachable(letter, free, panes.wells), panes.board.fits(letter, free))
        found = panes.board.pieces(letter, [positions & room for positions in resting])
        alive = [piece for piece in found if "windows" in self._without or self._passes(piece, filled | piece, early)]
        return sorted(alive, key=lambda piece: (panes.around(piece)[0].low, piece))

    def _passes(self, piece: int, filled: int, early: bool) -> bool:
        """A type that only comes late lies in the corridor, so it is no help to a pane that shows none of that."""
        for pane in self._panes.around(piece):
            helpers = self._letters if pane.cells & self._corridor.cells else self._lasting
            if self._panes.uncovered(pane, filled, helpers if early else self._late):
                return False
        return True
