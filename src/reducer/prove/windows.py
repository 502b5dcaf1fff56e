"""Which placements leave a well that can no longer be filled, by the search's test of windows."""

from collections.abc import Sequence
from functools import cache

from reducer.board.moves import Frame, frame
from reducer.formats.refutation import DeadWindow, Split
from reducer.prove.wells import SOLID
from reducer.search.wells.windows import CUT, Cases, Window
from reducer.system.budget import Budget
from reducer.tetris.rules import RuleSet, Shape

SIDE, SKY = 3, 4
"""The columns on each side of a gadget, and the rows above it, that a piece on its way in can touch."""


class Windows:
    """Judges each window once, for a well that pieces of the types `letters` must fill."""

    def __init__(self, rules: RuleSet, letters: str, budget: Budget) -> None:
        self._rules, self._letters, self._budget = rules, letters, budget
        self._judged = cache(self._judge)

    def dead(
        self, letter: str, width: int, well: str, low: int, piece: Shape, margins: Sequence[int]
    ) -> DeadWindow | None:
        """The narrowest dead window around a piece whose cells count from row `low`."""
        rows = SOLID + well
        for margin in margins:
            bottom, top = max(low + 1 - margin, 0), low + 5 + margin
            sky = min(top - len(rows), SKY) if top >= len(rows) else None
            if found := self._judged(letter, width, rows[bottom:top], low + 1 - bottom, piece, sky):
                return found
        return None

    def _judge(self, letter: str, width: int, rows: str, low: int, shape: Shape, sky: int | None) -> DeadWindow | None:
        """`sky` is how many rows above the well the window shows, and None if it ends below the well's top row."""
        self._budget.check()
        top = CUT + len(rows)
        space = frame(self._rules, width + 2 * SIDE, top + (sky or 0) + CUT)
        gaps = space.pack([0] * CUT + [ord(row) << SIDE for row in rows])
        piece = sum(1 << space.index(SIDE + x, CUT + low + y) for x, y in shape)
        outside = 0
        if sky is not None:
            mouth = sum(1 << space.index(SIDE + x, top - 1) for x in range(width))
            outside = space.rows(top - 1, top + sky) ^ mouth
        split = None
        if Window(space, gaps, outside, False).reaches((letter, piece // (piece & -piece), piece)):
            if (cases := Window(space, gaps ^ piece, outside, False).refute(self._letters)) is None:
                return None
            split = _split(space, cases)
        picture = [["#"] * space.width + [" "] for _ in range(space.height)]
        for mark, cells in ((".", gaps), ("o", outside), ("*", piece)):
            for x, y in space.cells(cells):
                picture[-1 - y][x] = mark
        return DeadWindow(letter, "".join(map("".join, picture[CUT:-CUT])), False, split)


def _split(space: Frame, cases: Cases) -> Split:
    covers = tuple((space.cells(cells), _split(space, later)) for cells, later in cases.covers)
    return Split(space.cell(cases.cell), covers)
