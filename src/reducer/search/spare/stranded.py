"""The step `stranded`: drop a board whose holes need more pieces than its shaft can do without.

A **shaft** is a column that is empty from the floor up, between filled cells. Its rows cannot clear before the next I,
but for the top few. So a cell in them that no piece before that I can cover is **stranded**: if its row is to clear,
the I or a later piece must fill it, and that piece is then missing from the shaft.
The numbers in the comments are the steps of the proof in docs/refutations.md.
"""

from typing import NamedTuple

from reducer.board.counts import cheapest, deficits
from reducer.board.moves import Frame


class Allowance(NamedTuple):
    """No row below `level` clears before the next I. Of the `due` cells there, so many `cells` may be stranded."""

    level: int
    due: int
    cells: int


class Shaft:
    """The shaft in column `x`. Its depth is read from each board, and may be 0."""

    def __init__(self, frame: Frame, x: int) -> None:
        self._frame, self.x = frame, x
        self._column = frame.column(x, 0, frame.height)

    def depth(self, board: int) -> int:
        frame = self._frame
        free = frame.everything ^ board
        faults = (board | free << frame.stride | free >> frame.stride) & self._column
        return frame.cell(faults.bit_length() - 1)[1] if faults else frame.height

    def allowance(self, board: int, queue: str, need: int) -> Allowance | None:
        """What a play that clears `need` more rows can afford. None if there is no such play."""
        frame, width = self._frame, self._frame.width
        rows = [row for row in frame.unpack(board) if row]
        least = cheapest(lacks := deficits(rows, width), need, width)
        if (slack := 4 * len(queue) - least.cells) < 0:
            return None
        # 1. To leave out a row that lacks at most `must_clear`, or to clear one over `may_clear`, overdraws the slack.
        must_clear, may_clear = least.runner_up - slack - 1, least.dearest + slack
        if may_clear >= width:
            return Allowance(0, 0, 0)
        depth = self.depth(board)
        # 2, 3. A piece in the shaft that is no upright I has two cells above it, in a row that clears or as slack.
        hooks = slack // 2 + sum(lacks[y] <= may_clear and not rows[y] >> self.x & 1 for y in range(depth, len(rows)))
        # 4. Each such hook fills at most two of the shaft's rows, and upright I pieces must fill the others.
        forced = [lack <= must_clear for lack in lacks[:depth]]
        if (bars := max(sum(forced) - 2 * hooks + 3, 0) // 4) > queue.count("I"):
            return None
        # 5, 6. Until the next I only hooks fill the shaft, so the rows under them stay, and only gain cells.
        level, late = depth - 2 * hooks, len(queue) - len(queue.partition("I")[0])
        due = frame.top_row * sum(1 << frame.height - 1 - y for y in range(level) if forced[y])
        return Allowance(level, due & ~board & ~self._column, 4 * (late - bars))

    def hopeless(self, board: int, queue: str, need: int) -> bool:
        """Granted moves with nothing above `level` reach all that real ones do, so no win strands more than allowed."""
        if (allowed := self.allowance(board, queue, need)) is None:
            return True
        if allowed.due.bit_count() <= allowed.cells:
            return False
        free = self._frame.everything ^ (board & self._frame.rows(0, allowed.level))
        return (allowed.due & ~self._frame.coverable(set(queue.partition("I")[0]), free)).bit_count() > allowed.cells
