"""The openings of a game's plays, by exact moves and with no lookahead, for showing to people."""

import itertools
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from reducer.board.beam import narrow
from reducer.board.counts import cheapest, deficits, rows_needed
from reducer.board.hold import choices, with_holds
from reducer.board.moves import bits, frame
from reducer.diagnosis.basins import dearest_row
from reducer.diagnosis.regions import Region, row_masks
from reducer.system.budget import Budget
from reducer.tetris import Game, Placement, Play


@dataclass(frozen=True, slots=True)
class Opening:
    """The board after `length` pieces. The last, number `index` of the queue, went to `cells` and `cleared` rows.

    `gaps` has the deficit of each row, and `waiting` is the index of the piece that waits.
    """

    filled: int
    gaps: tuple[int, ...]
    rows_cleared: int = 0
    length: int = 0
    waiting: int = 0
    index: int = -1
    cells: int = 0
    cleared: tuple[int, ...] = ()
    before: "Opening | None" = None


class Openings:
    """`work` grows with each board looked at, by its size. A limit on it gives the same result on every machine."""

    def __init__(self, game: Game, budget: Budget) -> None:
        self.game, self.budget, self.work = game, budget, 0
        self.frame = frame(game.rule_set, game.width, game.height)
        self._rows = rows_needed(game)
        gaps = deficits(game.board, game.width)
        self.start = Opening(self.frame.pack(game.board), (*gaps, *[game.width] * (game.height - len(gaps))))

    def after(self, before: Opening) -> Iterator[Opening]:
        """Every way to fix one more piece, even those that lose."""
        board, letter_waiting = self.frame, self.game.pieces[before.waiting : before.waiting + 1]
        for letter, _ in choices(self.game, before.length, letter_waiting):
            pair = before.waiting, before.length + 1
            index, waiting = pair if letter == letter_waiting else pair[::-1]
            self._charge(5)
            for cells in board.placements(letter, before.filled):
                self._charge(1)
                filled, cleared = board.clear(before.filled | cells)
                gaps = list(before.gaps)
                for bit in bits(cells):
                    gaps[board.cell(bit)[1]] -= 1
                left = (*filter(None, gaps), *[board.width] * len(cleared))
                progress = before.rows_cleared + len(cleared), before.length + 1
                yield Opening(filled, left, *progress, waiting, index, cells, cleared, before)

    def _charge(self, steps: int) -> None:
        self.budget.check()
        self.work += steps * (1 + self.game.height // 100 + self.frame.size // 20_000)

    def over_limit(self, at: Opening) -> int:
        """The cells by which the last piece loses."""
        if self.game.limit is None:
            return 0
        above = self.frame.rows(self.game.limit, self.game.height)
        return (at.cells if self.game.loss == "before-clear" else 0) & above or at.filled & above

    def can_pay(self, at: Opening, given_up: Collection[int] = ()) -> bool:
        """Whether the pieces that are left have enough cells for the rows that are still needed."""
        if self._rows is None:
            return True
        gaps = (gap for y, gap in enumerate(at.gaps) if y not in given_up) if given_up else at.gaps
        needed = cheapest(gaps, max(0, self._rows - at.rows_cleared), self.game.width).cells
        return needed <= 4 * (len(self.game.pieces) - at.length)

    def cover(self, letters: Collection[str], filled: int, room: int) -> int:
        """The cells that a piece inside `room` can cover now. While no row clears, a fuller board has no more."""
        self._charge(3 * len(letters))
        return self.frame.coverable(letters, self.frame.everything ^ filled, room)

    def room(self) -> int:
        """The cells of the starting board in which a piece can lie, in a win, until a row clears."""
        if (dearest := dearest_row(self.game)) is None:
            return self.frame.everything
        return self.frame.pack([(1 << self.game.width) - 1 if gap <= dearest else 0 for gap in self.start.gaps])

    def spare_room(self) -> int | None:
        """For survival when no row can clear: the cells within reach below the limit, less those of k pieces."""
        if self.game.limit is None:
            return None
        reach = self.cover(set(self.game.pieces), self.start.filled, self.frame.rows(0, self.game.limit))
        return reach.bit_count() - 4 * self.game.k

    @cached_property
    def earliest_clear(self) -> int | None:
        """No play that can still win clears a row before this piece, from 1; None if it never does.

        By then each gap of some row is within reach of a piece so far, and enough pieces have come. Only the piece
        that clears the row can pass the limit, so the gaps that need that lie within four columns.
        """
        game, board, filled, room = self.game, self.frame, self.start.filled, self.room()
        below = room & board.rows(0, game.height if game.limit is None else game.limit)
        covered, reached, best = 0, 0, len(game.pieces) + 1
        for index in sorted(map(game.pieces.index, set(game.pieces))):
            if best <= index + 1 - game.hold:
                break
            covered |= self.cover(game.pieces[index], filled, below)
            reached |= covered if below == room else self.cover(game.pieces[index], filled, room)
            rows = (board.unpack(board.everything & ~(filled | cells)) for cells in (0, covered, reached))
            for gaps, high, unreached in set(zip(*rows, strict=True)):
                if not unreached and high < (high & -high or 1) << 4:
                    best = min(best, max(index + 1 - game.hold, self._pieces_for(gaps)))
        return best if best <= len(game.pieces) else None

    def _pieces_for(self, gaps: int) -> int:
        """The fewest pieces that can fill these cells of one row. A piece's cells in a row lie side by side."""
        runs, pieces = [len(run) for run in f"{gaps:b}".split("0") if run], self.game.pieces
        brought = itertools.accumulate({"I": 4, "O": 2}.get(letter, 3) for letter in pieces)
        cells = gaps.bit_count()
        by_cells = next((count for count, so_far in enumerate(brought, 1) if so_far >= cells), len(pieces) + 2)
        return max(by_cells - self.game.hold, sum(-(-run // 4) for run in runs))

    def cells_of(self, regions: Sequence[Region]) -> int:
        return self.frame.pack(row_masks(regions) or [0])

    def rows_of(self, cells: int) -> set[int]:
        return {y for y, row in enumerate(self.frame.unpack(cells)) if row} if cells else set()

    def edges(self, at: Opening) -> int:
        """The sides at which a filled cell meets an empty one. The fewer, the more snugly the pieces lie."""
        free, stride = self.frame.everything ^ at.filled, self.frame.stride
        return (free ^ free << 1).bit_count() + (free ^ free << stride).bit_count()

    def beam(
        self, width: int, keep: Callable[[Opening], bool], key: Callable[[Opening], int]
    ) -> Iterator[tuple[list[Opening], bool]]:
        """For each length, the best `width` openings to `keep`, and whether those are all that there are."""
        level, whole = [self.start], True
        while level:
            found = {(at.filled, at.waiting): at for before in level for at in self.after(before)}
            level, all_kept = narrow(found.values(), width, key, keep)
            whole &= all_kept
            yield level, whole

    def play(self, last: Opening) -> Play:
        entries, at = [], last
        while at.before is not None:
            entries.append(Placement(self.frame.cells(at.cells)))
            at = at.before
        return with_holds(self.game, tuple(reversed(entries)))
