"""The step `stranded`: drop a board whose holes need more pieces than its shaft can do without.

A **shaft** is a column that is empty from the floor up, between filled cells. Its rows cannot clear before the next I,
but for the top few. So a cell in them that no piece before that I can cover is **stranded**: if its row is to clear,
the I or a later piece must fill it, and that piece is then missing from the shaft. docs/search-spare.md has the proof.
"""

from typing import NamedTuple

from reducer.board.moves import Frame
from reducer.search.spare.lanes import covered


class Allowance(NamedTuple):
    """No row below `level` clears before the next I. Of the `due` cells there, so many `cells` may be stranded."""

    level: int
    due: int
    cells: int


class Shaft:
    """The shaft in column `x`. Its depth is read from each board, and may be 0."""

    def __init__(self, frame: Frame, x: int) -> None:
        self._frame, self.x = frame, x
        self._column = (1 << frame.height) - 1 << x * frame.stride

    def depth(self, board: int) -> int:
        frame = self._frame
        free = frame.everything ^ board
        faults = (board | free << frame.stride | free >> frame.stride) & self._column
        return frame.cell(faults.bit_length() - 1)[1] if faults else frame.height

    def allowance(self, board: int, queue: str, need: int) -> Allowance | None:
        """What a play that clears `need` more rows can afford. None if there is no such play."""
        frame, width = self._frame, self._frame.width
        rows = [row for row in frame.unpack(board) if row]
        lacks = [width - row.bit_count() for row in rows]
        costs = [*sorted(lacks), *[width] * (need + 1 - len(rows))]
        if (slack := 4 * len(queue) - sum(costs[:need])) < 0:
            return None
        must_clear, may_clear = costs[need] - slack - 1, costs[need - 1] + slack
        if may_clear >= width:
            return Allowance(0, 0, 0)
        depth = self.depth(board)
        hooks = slack // 2 + sum(lacks[y] <= may_clear and not rows[y] >> self.x & 1 for y in range(depth, len(rows)))
        forced = [lack <= must_clear for lack in lacks[:depth]]
        if (bars := max(sum(forced) - 2 * hooks + 3, 0) // 4) > queue.count("I"):
            return None
        level, late = depth - 2 * hooks, len(queue) - len(queue.partition("I")[0])
        due = frame.top_row * sum(1 << frame.height - 1 - y for y in range(level) if forced[y])
        return Allowance(level, due & ~board & ~self._column, 4 * (late - bars))

    def hopeless(self, board: int, queue: str, need: int) -> bool:
        if (allowed := self.allowance(board, queue, need)) is None:
            return True
        if allowed.due.bit_count() <= allowed.cells:
            return False
        free = self._frame.everything ^ (board & self._frame.rows(0, allowed.level))
        return (allowed.due & ~covered(self._frame, set(queue.partition("I")[0]), free)).bit_count() > allowed.cells
