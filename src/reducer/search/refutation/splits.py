"""The search's test of windows, with the case split kept for each window that it finds dead."""

from reducer.budget import Budget
from reducer.check.refutation.windows import DeadWindow, Split
from reducer.search.moves import Frame, frame
from reducer.search.wells.windows import CUT, Cases, Window
from reducer.tetris.rules import RuleSet


class DeadWindows:
    """The set of all dead windows, judged as they are asked for. `found` has the proof of each one so far."""

    def __init__(self, rules: RuleSet, letters: str, budget: Budget) -> None:
        self._rules, self._letters, self._budget = rules, letters, budget
        self._verdicts: dict[object, bool] = {}
        self.found: list[DeadWindow] = []

    def __contains__(self, window: object) -> bool:
        if window not in self._verdicts:
            assert isinstance(window, tuple)
            self._verdicts[window] = self._judge(*window)
        return self._verdicts[window]

    def _judge(self, letter: str, picture: str, leaks: bool) -> bool:
        self._budget.check()
        rows = picture.split()[::-1]
        space = frame(self._rules, len(rows[0]), len(rows) + 2 * CUT)
        cells, piece, outside = (
            space.pack([0] * CUT + [sum(1 << x for x, mark in enumerate(row) if mark == wanted) for row in rows])
            for wanted in ".*o"
        )
        split = None
        if Window(space, cells | piece, outside, leaks).reaches((letter, piece // (piece & -piece), piece)):
            if (cases := Window(space, cells, outside, leaks).refute(self._letters)) is None:
                return False
            split = _split(space, cases)
        self.found.append(DeadWindow(letter, picture, leaks, split))
        return True


def _split(space: Frame, cases: Cases) -> Split:
    covers = tuple((space.cells(cells), _split(space, later)) for cells, later in cases.covers)
    return Split(space.cell(cases.cell), covers)
