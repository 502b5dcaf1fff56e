"""Which placements leave a well that can no longer be filled, by the search's test of windows."""

from collections.abc import Sequence

from reducer.board.moves import Frame, frame
from reducer.check.refutation.windows import DeadWindow, Split
from reducer.prove.wells import Stamp
from reducer.search.wells.windows import CUT, Cases, Window
from reducer.system.budget import Budget
from reducer.tetris.rules import RuleSet

SIDE, SKY = 3, 4
"""The columns on each side of a gadget, and the rows above it, that a piece on its way in can touch."""

_Key = tuple[str, int, str, int, Stamp, int | None]


class Windows:
    """Judges each window once. `dead` has the proof of each that was found dead."""

    def __init__(self, rules: RuleSet, letters: str, budget: Budget) -> None:
        self._rules, self._letters, self._budget = rules, letters, budget
        self._verdicts: dict[_Key, bool] = {}
        self.dead: list[DeadWindow] = []

    def kill(self, letter: str, width: int, well: str, y: int, stamp: Stamp, margins: Sequence[int]) -> bool:
        """Whether a window around a piece with its lowest cell in row y is dead."""
        return any(self._is_dead(letter, width, well, y, stamp, margin) for margin in margins)

    def _is_dead(self, letter: str, width: int, well: str, y: int, stamp: Stamp, margin: int) -> bool:
        low, high = max(y + 1 - margin, 0), y + 5 + margin
        floored = "\0" + well
        sky = min(high - len(floored), SKY) if high >= len(floored) else None
        key = letter, width, floored[low:high], y + 1 - low, stamp, sky
        if key not in self._verdicts:
            self._budget.check()
            self._verdicts[key] = self._judge(*key)
        return self._verdicts[key]

    def _judge(self, letter: str, width: int, rows: str, y: int, stamp: Stamp, sky: int | None) -> bool:
        across = (1 << width + 2 * SIDE) - 1
        empty = [ord(row) << SIDE for row in rows] + [0] * (sky or 0)
        fixed = [0] * y + [mask << SIDE for mask in stamp]
        beyond = [0] * len(rows) + [across] * (sky or 0)
        if sky is not None:
            beyond[len(rows) - 1] = across & ~((1 << width) - 1 << SIDE)
        space = frame(self._rules, width + 2 * SIDE, len(empty) + 2 * CUT)
        cells, piece, outside = (space.pack([0] * CUT + masks) for masks in (empty, fixed, beyond))
        split = None
        if Window(space, cells, outside, False).reaches((letter, piece // (piece & -piece), piece)):
            if (cases := Window(space, cells ^ piece, outside, False).refute(self._letters)) is None:
                return False
            split = _split(space, cases)
        marks = {"*": piece, ".": cells, "o": outside, "#": -1}
        picture = "".join(
            "".join(next(m for m in marks if marks[m] >> space.index(x, row) & 1) for x in range(space.width)) + " "
            for row in reversed(range(CUT, CUT + len(empty)))
        )
        self.dead.append(DeadWindow(letter, picture, False, split))
        return True


def _split(space: Frame, cases: Cases) -> Split:
    covers = tuple((space.cells(cells), _split(space, later)) for cells, later in cases.covers)
    return Split(space.cell(cases.cell), covers)
