"""Short games with no spare cell: list the tilings of the gaps first, and play only pieces that belong to one.

Here a board keeps its full rows, so that every cell stays where it was at the start. A piece fixed after a clear then
appears cut apart by the rows that had gone, and a tiling may hold such pieces.

No win is lost. Its pieces fill exactly the gaps of the counted rows, and only those rows ever clear, so they are a
tiling. Two plays that have filled the same cells with the same kinds of piece leave the same tilings of the rest.
"""

import itertools
from collections import defaultdict
from collections.abc import Callable

from reducer.budget import Budget
from reducer.search.boards.placements import Placer
from reducer.search.moves import Frame, bits
from reducer.search.turns import Successor
from reducer.tetris import Game
from reducer.tetris.rules import PIECES

MAX_PIECES, _MAX_ROWS, MAX_CELLS = 10, 6, 4096
"""Past any of these there are too many tilings to list, or boards are too large to keep."""

_MAX_TILINGS = 50_000
_BYTES_PER_ENTRY = 500

_ONE = {letter: 1 << 4 * place for place, letter in enumerate(PIECES)}
"""A bag of pieces is the sum of these: four bits count each letter."""

Tile = tuple[str, int]
"""A letter, and the cells that the piece covers."""


def suits(game: Game, frame: Frame) -> bool:
    small = len(game.pieces) <= MAX_PIECES and game.k <= min(_MAX_ROWS, game.height) and frame.size <= MAX_CELLS
    return small and game.objective == "rows"


def bags(queue: str) -> list[int]:
    """The pieces still to play, at each place in the queue."""
    return list(itertools.accumulate([_ONE[letter] for letter in reversed(queue)]))[::-1]


class Region:
    """The gaps of a board's counted rows: how any pieces can tile them, and where a piece can go on the way.

    `charge` is told the bytes that it keeps.
    """

    def __init__(self, frame: Frame, start: int, rows: int, charge: Callable[[int], None]) -> None:
        self.charge = charge
        self.frame, self.start, self.gaps = frame, start, rows & ~start
        self._rows = rows
        self._tiles: dict[int, list[Tile]] = defaultdict(list)
        for letter in PIECES:
            for cells in self._spread(letter):
                self._tiles[cells & -cells].append((letter, cells))
        self._first_tiles: dict[int, list[Tile]] = {}
        self._turns: dict[tuple[int, str, int], Successor | None] = {}

    def _spread(self, letter: str) -> set[int]:
        """Each place for the piece in the gaps, whole or with counted rows between its own."""
        frame, found = self.frame, set[int]()
        depths = sorted(bits(self._rows & (1 << frame.stride) - 1))
        for shape in frame.rules.pieces[letter].shapes:
            left, top = min(x for x, _ in shape), max(y for _, y in shape)
            for chosen in itertools.combinations(depths, len({y for _, y in shape})):
                if depths.index(chosen[-1]) - depths.index(chosen[0]) == chosen[-1] - chosen[0]:
                    cells = sum(1 << (x - left) * frame.stride + chosen[top - y] for x, y in shape)
                    moved = (cells << x * frame.stride for x in range(frame.width))
                    found.update(tile for tile in moved if tile & self.gaps == tile)
        return found

    def first_tiles(self, gaps: int, budget: Budget) -> list[Tile]:
        """The tiles that cover the first of `gaps` in some tiling of them, with any pieces."""
        found = self._first_tiles.get(gaps)
        if found is None:
            budget.check()
            self.charge(_BYTES_PER_ENTRY)
            found = self._first_tiles[gaps] = [
                tile
                for tile in self._tiles[gaps & -gaps]
                if (cells := tile[1]) & gaps == cells and (cells == gaps or self.first_tiles(gaps ^ cells, budget))
            ]
        return found

    def turn(self, board: int, letter: str, cells: int, placer: Placer) -> Successor | None:
        """The turn that fixes the piece on `cells`, if the rules allow it. A cut piece closes up as its rows go."""
        key = board, letter, cells
        if key not in self._turns:
            self.charge(_BYTES_PER_ENTRY)
            self._turns[key] = self._turn(board, letter, cells, placer)
        return self._turns[key]

    def _turn(self, board: int, letter: str, cells: int, placer: Placer) -> Successor | None:
        frame = self.frame
        real, gone = frame.clear(board)
        piece = frame.without_rows(cells, gone)
        position = (piece & -piece).bit_length() - 1
        if not placer.allows(real, letter, piece >> position, position):
            return None
        after, cleared = frame.clear(real | piece)
        return None if after & placer.losing else (piece >> position, position, board | cells, len(cleared))


class TooManyTilings(Exception):
    """Listing them would cost more than it saves."""


class Tilings:
    """The tilings of a region by one bag of pieces. A set of them is an integer, with a bit for each."""

    def __init__(self, region: Region, bag: int, budget: Budget) -> None:
        self._region = region
        self._branches: dict[tuple[int, int], tuple[int, list[tuple[Tile, int]]]] = {}
        count = self._count(region.gaps, bag, budget)
        runs: dict[Tile, list[tuple[int, int]]] = defaultdict(list)
        self._number(region.gaps, bag, 0, runs, budget)
        self._branches.clear()
        self._users: dict[str, list[tuple[int, int]]] = {letter: [] for letter in PIECES}
        for (letter, cells), spans in sorted(runs.items()):
            budget.check()
            self._users[letter].append((cells, sum((1 << length) - 1 << first for first, length in spans)))
        self._bytes_per_set = _BYTES_PER_ENTRY + count // 8
        region.charge(len(runs) * self._bytes_per_set)
        self._left = {(region.start, bag): (1 << count) - 1}
        self._successors: dict[tuple[int, int, str], list[Successor]] = {}

    def _count(self, gaps: int, bag: int, budget: Budget) -> int:
        if not gaps:
            return 1
        known = self._branches.get((gaps, bag))
        if known is None:
            total, branches = 0, []
            for tile in self._region.first_tiles(gaps, budget):
                one = _ONE[tile[0]]
                if bag & 15 * one and (count := self._count(gaps ^ tile[1], bag - one, budget)):
                    total += count
                    branches.append((tile, count))
            if max(total, len(self._branches)) > _MAX_TILINGS:
                raise TooManyTilings
            budget.check()
            known = self._branches[gaps, bag] = total, branches
        return known[0]

    def _number(self, gaps: int, bag: int, first: int, runs: dict[Tile, list[tuple[int, int]]], budget: Budget) -> None:
        """Number the tilings from `first` on. Those that begin alike are a run of numbers."""
        for tile, count in self._branches[gaps, bag][1]:
            runs[tile].append((first, count))
            if gaps != tile[1]:
                self._number(gaps ^ tile[1], bag - _ONE[tile[0]], first, runs, budget)
            first += count

    def successors(self, board: int, bag: int, letter: str, placer: Placer) -> list[Successor]:
        """The legal turns that keep to a tiling, where `bag` is the pieces still to play, this one included."""
        found = self._successors.get((board, bag, letter))
        if found is None:
            found, left = [], self._left[board, bag]
            for cells, users in self._users[letter]:
                if not cells & board and users & left and (turn := self._region.turn(board, letter, cells, placer)):
                    found.append(turn)
                    self._left[board | cells, bag - _ONE[letter]] = users & left
            self._successors[board, bag, letter] = found
            self._region.charge(_BYTES_PER_ENTRY + len(found) * self._bytes_per_set)
        return found
