"""What some letters can make of a bucket of endless height: the kernel's tables, and its answers as Python's values."""

from collections.abc import Iterator, Sequence

import numpy as np

from reducer.board.moves import frame
from reducer.discover import kernel
from reducer.discover.kernel import COLUMN, LOWEST, ROWS, Int64s
from reducer.system.compiling import compiled
from reducer.tetris.rules import RuleSet

_CALL = 500
"""The work that a call from Python counts for."""

_SIDE, _SKY = 3, 6
"""The solid columns beside a bucket that stands on a board, and the empty rows above it."""

_explore, _successors = compiled(kernel.explore, *kernel.HELPERS), compiled(kernel.successors, *kernel.HELPERS)

Skyline = tuple[int, ...]
"""As in the kernel."""

WordGraph = list[list[int]]
"""As `kernel.explore` gives it."""


class Skylines:
    """The bucket's `wall` is some rows of "#" and ".", bottom first, over and over. `memo` is a power of two."""

    def __init__(self, rules: RuleSet, letters: str, wall: Sequence[str], memo: int) -> None:
        self._rules, self.letters, self.wall, self.width = rules, letters, tuple(wall), len(wall[0])
        slides = rules.movement != "drop"
        firsts, forms, turns = [0], list[tuple[int, ...]](), []
        for piece in map(rules.pieces.__getitem__, letters):
            corners = [tuple(map(min, zip(*shape, strict=True))) for shape in piece.shapes]
            own = []
            for shape, (left, low) in zip(piece.shapes, corners, strict=True):
                cells = sorted((y - low, x - left) for x, y in shape)
                own.append((*(each for y, x in cells for each in (x, y)), self.width - max(x for _, x in cells)))
            forms += own if slides else dict.fromkeys(own)
            moves = {(o, o): ((-1, 0), (1, 0)) for o in range(len(own))} | dict(piece.kicks)
            for (start, end), shifts in moves.items():
                (x, y), (u, v) = corners[start], corners[end]
                turns += [(firsts[-1] + start, firsts[-1] + end, u - x + dx, v - y + dy) for dx, dy in shifts]
            firsts.append(len(forms))
        rows = np.array([[cell == "#" for cell in row] for row in self.wall * (ROWS + 1)])
        walls = [[*(LOWEST >> np.arange(ROWS)) @ rows[phase : phase + ROWS], phase] for phase in range(len(wall))]
        self._tables = kernel.Tables(
            slides,
            np.array(walls, np.int64),
            np.array(firsts, np.int64),
            np.array(forms, np.int64),
            np.array(turns, np.int64),
            np.zeros((memo + 1, 2), np.int64),
            np.empty((2, kernel.DEEPEST + 1, self.width + 2), np.int64),
            np.empty((2, 2, len(forms), self.width), np.int64),
        )
        self._found = np.empty((kernel.MOST_SUCCESSORS, self.width + 1), np.int64)

    @property
    def work(self) -> int:
        """A count that grows much as the time does, and is the same on every machine."""
        return int(self._tables.memo[-1, 1])

    def charge(self, work: int) -> None:
        self._tables.memo[-1, 1] += work

    def floors(self, heights: Int64s) -> Int64s:
        """The skylines with columns so high, in every phase, unless their lowest row is full."""
        columns = np.pad(COLUMN ^ COLUMN >> heights, ((0, 0), (0, 1)))
        floors = (columns[:, None] | self._tables.walls).reshape(-1, self.width + 1)
        floors = floors[~(floors[:, :-1] & LOWEST).all(axis=1)]
        if len(self.wall) == 1:
            return floors
        return floors[np.sort(np.unique(floors @ (kernel.ODD ** np.arange(self.width + 1)), return_index=True)[1])]

    def graphs(self, heights: Int64s, nodes: int, cases: int) -> Iterator[tuple[Skyline, WordGraph]]:
        """Each floor that has a word with a loop."""
        floors = undersides = self.floors(heights)
        if len(self.wall) == 1:
            undersides = self.floors(heights.max(axis=1, keepdims=True) - heights[:, ::-1])
        index = 0
        while index < len(floors):
            self.charge(_CALL * 10)
            skipped, graph = _explore(self._tables, floors[index:], undersides[index:], nodes, cases)
            if (index := index + skipped + 1) <= len(floors):
                yield tuple(floors[index - 1].tolist()), graph.tolist()

    def after(self, skyline: Skyline, letter: str) -> list[Skyline] | None:
        """The live skylines that the letter can make; None if one is too tall to follow."""
        self.charge(_CALL)
        count = _successors(self._tables, np.array(skyline), self.letters.index(letter), self._found)
        return None if count == kernel.TOO_TALL else [*dict.fromkeys(map(tuple, self._found[:count].tolist()))]

    def played(self, skyline: Skyline, letter: str) -> list[Skyline]:
        """Those of `after` that the exact moves make. The kernel grants any kick, and a play gets only the first."""
        granted = self.after(skyline, letter) or []
        if not (granted and self._tables.slides):
            return granted
        self.charge(_CALL * 10)
        board, made = frame(self._rules, self.width + 2 * _SIDE, ROWS), set()
        columns = [COLUMN] * _SIDE + list(skyline[:-1]) + [COLUMN] * _SIDE
        filled = sum(column >> _SKY << _SKY << x * board.stride for x, column in enumerate(columns))
        for cells in board.placements(letter, filled):
            later = np.array(skyline)
            later[:-1] |= [cells >> (_SIDE + x) * board.stride & COLUMN for x in range(self.width)]
            kernel.drop_full_rows(self._tables.walls, later)
            made.add(tuple(later.tolist()))
        return [each for each in granted if each in made]

    def picture(self, skyline: Skyline) -> tuple[str, ...]:
        """Its rows, bottom first, as far as they are not just the wall."""
        *columns, phase = skyline
        cells = int(np.bitwise_or.reduce(self._tables.walls[phase] ^ skyline))
        rows = ROWS + 1 - (cells & -cells).bit_length() if cells else 0
        return tuple("".join(".#"[bool(column & LOWEST >> y)] for column in columns) for y in range(rows))
