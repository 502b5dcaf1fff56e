"""Find the wells of a game: regions that a prefix of the queue must fill exactly, before any row can clear."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import reduce
from itertools import product
from operator import and_, or_

from reducer.board.moves import bits, can_jump, frame
from reducer.search.wells.count import Counted, NoWells, counted_rows
from reducer.search.wells.repeats import HiddenRows, find_repeat
from reducer.system.budget import Budget
from reducer.tetris import Game

PAD = 3
"""A piece with a cell at a well's mouth has its others within this many steps of it."""

_SEAM = 12
"""No move, and no step to a neighbour, involves rows this far apart."""


@dataclass(frozen=True)
class Well:
    """A well alone in empty space, with only the filled cells that touch it.

    Rows are listed from board row `y` up, without those that `repeat` hides, and bit 0 of a row is board column `x`.
    `cells` are the well's own. `outside` are the cells near a mouth through which a piece may come in. Both leave PAD
    columns on either side.
    """

    x: int
    y: int
    width: int
    cells: tuple[int, ...]
    outside: tuple[int, ...]
    repeat: HiddenRows = HiddenRows()  # noqa: RUF009 (frozen)

    @property
    def height(self) -> int:
        return len(self.cells) + self.repeat.rows


@dataclass(frozen=True)
class Structure:
    """In every winning play the pieces of `prefix` fill the `wells` exactly, and `ending` is the game left."""

    prefix: str
    wells: tuple[Well, ...]
    ending: Game
    counted: Counted


class _Irregular(Exception):
    """What was found on a shortened board does not repeat with its rows, so it may not hold on the whole one."""


def find_wells(game: Game, budget: Budget) -> Structure:
    """The longest prefix that must fill wells exactly. Raises NoWells.

    No winning play is lost. Until a row clears, each piece lies in one region of the counted rows. Granted moves on
    the starting board reach all that exact moves reach on a fuller one. So while every counted row has a cell that no
    piece so far can fill, no row clears.
    """
    if game.hold:
        raise NoWells("a hold lets a piece of the ending overtake the prefix")
    if can_jump(game.rule_set):
        raise NoWells("a kick can carry a piece through a wall")
    counted = counted_rows(game)
    try:
        return _ShortBoard(game, counted, find_repeat(game.board), budget).structure()
    except _Irregular:
        return _ShortBoard(game, counted, HiddenRows(), budget).structure()


class _ShortBoard:
    """The board without the rows that `repeat` hides.

    Each set found here is closed under some local step: a move, or going to a neighbour. If it repeats around the
    hidden rows as the board does, then with those rows put back it is closed on the whole board, which is all we need.
    """

    def __init__(self, game: Game, counted: Counted, repeat: HiddenRows, budget: Budget) -> None:
        self._game, self._counted, self._repeat, self._budget = game, counted, repeat, budget
        self._frame = frame(game.rule_set, game.width, game.height - repeat.rows)
        self._filled = self._frame.pack(repeat.shortened(game.board))
        self._free = self._frame.everything ^ self._filled
        self._rows = repeat.shortened(counted.rows)
        self._gaps = self._free & self._frame.pack([(1 << game.width) - 1 if row else 0 for row in self._rows])

    def structure(self) -> Structure:
        game, cells = self._game, self._cells_of_wells() or self._cells_beside_the_last_pieces()
        if not cells:
            raise NoWells("no prefix of the queue has to fill regions exactly before a row can clear")
        length = self._area(cells) // 4
        rows = self._frame.drawn(self._filled | cells)[: len(self._rows)]
        ending = replace(
            game,
            rows=tuple(reversed(self._repeat.whole(rows))),
            pieces=game.pieces[length:],
            k=game.k - length if game.objective == "pieces" else game.k,
        )
        wells = (self._well(self._regular(region)) for region in self._frame.regions(cells, self._budget.check))
        return Structure(game.pieces[:length], tuple(wells), ending, self._counted)

    def _cells_of_wells(self) -> int:
        """Each new type of piece may open more regions. Wells are regions whose area runs out before the next does."""
        game = self._game
        queue = game.pieces[: game.k] if game.objective == "pieces" else game.pieces
        firsts = sorted(map(queue.index, set(queue)))
        usable, best, reached = 0, 0, dict[str, list[int]]()
        for first, end in zip(firsts, [*firsts[1:], len(queue)], strict=False):
            reached[queue[first]], homes = self._reach(queue[first])
            usable = self._regions(usable | homes, self._gaps)
            if not self._locked(self._gaps ^ usable, reached):
                break
            pieces, odd_cells = divmod(self._area(usable), 4)
            if not odd_cells and first < pieces <= end:
                best = usable
        return best

    def _cells_beside_the_last_pieces(self) -> int:
        """A bay that any piece can enter still locks every row, if the queue's last pieces need all of it.

        A bay is a run of columns with gaps. By the count each piece lies in one, and each ends full. A dropped S or Z
        leaves a gap above one of its cells, so a later piece goes to its bay. A queue that ends in S's and Z's and one
        more piece therefore puts all those into one bay. If only one has room, and none to spare, they have it alone.
        """
        game, board = self._game, self._frame
        if self._counted.by != "count" or game.rule_set.movement != "drop":
            return 0
        last_cells = 4 * (len(game.pieces) - len(game.pieces[:-1].rstrip("SZ")))
        columns = board.pack([reduce(or_, board.unpack(self._gaps))] * board.height)
        bays = (bay & self._gaps for bay in board.regions(columns, self._budget.check))
        roomy = [bay for bay in bays if self._area(bay) >= last_cells]
        if len(roomy) != 1 or self._area(roomy[0]) != last_cells or not self._locked(roomy[0], {}):
            return 0
        cells = self._gaps ^ roomy[0]
        with_a_mouth = self._regions(board.neighbours(self._free & ~self._gaps) & cells, cells)
        return cells if with_a_mouth == cells else 0

    def _reach(self, letter: str) -> tuple[list[int], int]:
        """The positions that granted moves reach, and a cell of each one that lies inside the gaps."""
        board = self._frame
        reached = list(map(self._regular, board.reachable(letter, self._free)))
        return reached, reduce(or_, map(and_, reached, board.fits(letter, self._gaps)))

    def _locked(self, left_over: int, reached: Mapping[str, list[int]]) -> bool:
        """Whether no row can clear while these cells get no piece that lies wholly in the counted rows.

        A piece that sticks out over a limit survives only by clearing a row, for which it must cover all that is left
        over there. That can only be one of the top three.
        """
        board, top = self._frame, len(self._rows)
        if sum(map(bool, board.unpack(left_over))) < sum(self._rows):
            return False
        if self._counted.by == "limit" and self._game.loss == "after-clear":
            for y, (letter, positions) in product(range(max(top - 3, 0), top), reached.items()):
                for index in bits(left_over & board.rows(y, y + 1)):
                    positions = list(map(and_, positions, board.touching(letter, 1 << index)))
                if any(positions):
                    return False
        return True

    def _regular(self, cells: int) -> int:
        y, period = self._repeat.y, self._repeat.period
        if (cells ^ cells << period) & self._frame.rows(y - _SEAM, y + _SEAM):  # against itself, one period lower
            raise _Irregular
        return cells

    def _area(self, cells: int) -> int:
        unit = self._frame.rows(self._repeat.y, self._repeat.y + self._repeat.period)
        return cells.bit_count() + self._repeat.hidden * (cells & unit).bit_count()

    def _regions(self, seeds: int, cells: int) -> int:
        """The connected regions of `cells` that hold a seed."""
        return self._regular(self._frame.connected(seeds, cells, self._budget.check))

    def _well(self, region: int) -> Well:
        """Take away all of the board but the filled cells that touch `region`. That only makes the board emptier.

        What is left depends on the well's own shape and mouths alone, so equal wells behave alike wherever they stand.
        """
        board, margin, columns = self._frame, PAD + 1, self._frame.columns(region)
        left, width = columns.start, len(columns) + 2 * PAD
        space = frame(board.rules, width, board.height + 2 * margin)
        mouths = board.neighbours(region) & self._free & ~region
        cells, outside = (board.moved(part, space, PAD - left, margin) for part in (region, mouths))
        open_space = space.everything & ~(cells | space.neighbours(cells)) | outside
        for _ in range(PAD):
            outside |= space.neighbours(outside) & open_space
        used = [y for y, row in enumerate(space.unpack(cells | outside)) if row]
        rows, y, repeat = slice(used[0], used[-1] + 1), used[0] - margin, HiddenRows()
        if region & board.rows(self._repeat.y, self._repeat.y + self._repeat.period):
            if not region & board.rows(self._repeat.y, self._repeat.y + 1):
                raise _Irregular  # it does not run through the unit, so each hidden unit has a well of its own
            repeat = replace(self._repeat, y=self._repeat.y - y)
        elif y > self._repeat.y:
            y += self._repeat.rows
        return Well(left - PAD, y, width, tuple(space.unpack(cells)[rows]), tuple(space.unpack(outside)[rows]), repeat)
