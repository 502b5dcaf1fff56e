"""Lanes: the board cut at its full columns, and what one piece can do near the floor of each.

Only the finder uses them, so nothing here needs to be sound: a lane sees no row clear, and tries no placement far
above its lowest open cell. Every play that comes of it is replayed.
"""

from collections.abc import Callable
from functools import cache
from itertools import groupby

from reducer.board.moves import Frame, bits
from reducer.system.budget import Budget
from reducer.tetris import Cell
from reducer.tetris.rules import RuleSet, entering

REACH = 10
"""A piece is tried in this many rows, from a lane's lowest open cell up."""

_WINDOW = REACH + 8

Landing = tuple["Surface", int, tuple[Cell, ...]]
"""The surface after a placement, the piece's cells in the lane's frame, and the holes that it makes."""


def cut(rows: tuple[str, ...]) -> list[range]:
    """The columns of each lane. Full columns join the lane on their left or right, whichever makes more lanes alike."""
    columns = ["".join(column) for column in zip(*rows, strict=True)]
    runs = [list(run) for walled, run in groupby(range(len(columns)), lambda x: "." not in columns[x]) if not walled]
    starts, ends = [run[0] for run in runs[1:]], [run[-1] + 1 for run in runs[:-1]]
    ways = [list(map(range, [0, *cuts], [*cuts, len(columns)])) for cuts in (starts, ends)]
    return min(ways, key=lambda lanes: len({tuple(columns[lane.start : lane.stop]) for lane in lanes}))


class Lane:
    """One kind of lane. Its `start` has open just the cells that a piece can cover; the others are `sealed`.

    A placement is left out unless its holes are `affordable`, at whatever height they are.
    """

    def __init__(
        self,
        rows: tuple[int, ...],
        width: int,
        rules: RuleSet,
        letters: str,
        affordable: Callable[[tuple[Cell, ...]], bool],
        budget: Budget,
    ) -> None:
        self.rim, self._letters, self._affordable, self._budget = len(rows), letters, cache(affordable), budget
        self.frame = frame = Frame(entering(rules, "anywhere"), width, self.rim + _WINDOW)
        self.free = frame.everything ^ frame.pack(rows)
        self.below_rim = frame.rows(0, self.rim)
        self.sealed = self.free & self.below_rim & ~frame.coverable(letters, self.free)
        self._window = frame.rows(frame.height - _WINDOW, frame.height)
        self._low = frame.rows(frame.height - _WINDOW, frame.height - _WINDOW + REACH)
        self._judged = frame.rows(frame.height - _WINDOW, frame.height - 4)
        self._placements: dict[tuple[int, str], list[tuple[int, int]]] = {}
        self._cells = cache(frame.cells)
        self._holes: dict[int, int] = {}
        self._surfaces: dict[tuple[int, int], Surface] = {}
        self.start = self._surface(self.free ^ self.sealed, 0)

    def moves(self, surface: "Surface", letter: str) -> list[Landing]:
        """Those that make no hole come first."""
        shift = self.rim - surface.base
        window = surface.open >> shift & self._window
        if (window, letter) not in self._placements:
            self._placements[window, letter] = self._place(window, letter)
        moves = []
        for piece, holes in self._placements[window, letter]:
            if holes and surface.base + _WINDOW <= self.rim and not self._affordable(self._cells(holes)):
                continue
            piece, holes = piece << shift, holes << shift
            after = self._surface(surface.open ^ piece ^ holes, surface.spilt + (piece & ~self.below_rim).bit_count())
            moves.append((after, piece, self.frame.cells(holes & self.below_rim) if holes else ()))
        return moves

    def _place(self, window: int, letter: str) -> list[tuple[int, int]]:
        frame, found = self.frame, []
        for piece in frame.placements(letter, frame.everything ^ window):
            self._budget.check()
            if not piece & ~self._low:
                if (after := window ^ piece) not in self._holes:
                    self._holes[after] = after & self._judged & ~frame.coverable(self._letters, after)
                found.append((piece, self._holes[after]))
        return sorted(found, key=lambda placement: placement[1] != 0)

    def _surface(self, cells: int, spilt: int) -> "Surface":
        if (known := self._surfaces.get((cells, spilt))) is None:
            frame, taken = self.frame, self.free ^ self.sealed ^ cells
            base = frame.height - frame.shadow(cells).bit_length()
            edges = (taken << frame.stride, taken >> frame.stride, taken >> 1, taken << 1, taken << 1)
            rough = sum((cells & edge).bit_count() for edge in edges)
            known = self._surfaces[cells, spilt] = Surface(self, cells, spilt, min(base, self.rim), rough)
        return known


class Surface(dict[str, list[Landing]]):
    """A lane's `open` cells, the lowest in row `base`, with `spilt` cells placed above the rim. Maps letters to moves.

    `rough` counts the edges between open and placed cells, an overhang twice.
    """

    __slots__ = ("base", "lane", "open", "rough", "spilt")
    __hash__, __eq__ = object.__hash__, object.__eq__  # type: ignore[assignment]

    def __init__(self, lane: Lane, cells: int, spilt: int, base: int, rough: int) -> None:
        self.lane, self.open, self.spilt, self.base, self.rough = lane, cells, spilt, base, rough

    def __missing__(self, letter: str) -> list[Landing]:
        self[letter] = moves = self.lane.moves(self, letter)
        return moves

    def empty_in(self, y: int) -> int:
        """How many cells of a row are open or sealed."""
        frame = self.lane.frame
        return ((self.open | self.lane.sealed) >> frame.height - 1 - y & frame.top_row).bit_count()

    def unfilled(self) -> list[Cell]:
        return [self.lane.frame.cell(index) for index in bits(self.open & self.lane.below_rim)]
