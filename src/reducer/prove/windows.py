"""Which placements leave a well that can no longer be filled, by the search's test of windows."""

from collections.abc import Sequence
from functools import cache

import msgspec

from reducer.board.moves import frame
from reducer.formats.refutation import DeadWindow
from reducer.prove.wells import SOLID
from reducer.search.wells.log import drawn_window
from reducer.search.wells.windows import CUT, Window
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
        window, cases = Window(space, gaps, outside, False), None
        if window.reaches((letter, piece // (piece & -piece), piece)):
            cases = Window(space, gaps ^ piece, outside, False).refute(self._letters)
            if cases is None:
                return None
        return msgspec.convert(drawn_window(letter, window, piece, cases), DeadWindow)
