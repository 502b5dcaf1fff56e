"""The search's test of windows, with the case split kept for each window that it finds dead."""

from reducer.budget import Budget
from reducer.check.refutation.format import DeadWindow, Split
from reducer.search.moves import frame
from reducer.search.wells.windows import CUT, DEPTH, NODES, Cover, Homes, Window
from reducer.tetris.rules import RuleSet


class DeadWindows:
    """The set of all dead windows, judged as they are asked for. `found` has the proof of each one so far."""

    def __init__(self, rules: RuleSet, letters: str, budget: Budget) -> None:
        self._rules, self._letters, self._budget = rules, letters, budget
        self._verdicts: dict[object, bool] = {}
        self._nodes = 0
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
            window, self._nodes = Window(space, cells, outside, leaks), 0
            if (split := self._split(window, window.homes(self._letters), [], 0)) is None:
                return False
        self.found.append(DeadWindow(letter, picture, leaks, split))
        return True

    def _split(self, window: Window, homes: Homes, order: list[Cover], taken: int) -> Split | None:
        """Why the pieces of `order` are not part of any cover; None if they may be."""
        self._nodes += 1
        if not window.cells & ~taken or self._nodes > NODES or len(order) > DEPTH:
            return None
        index, cases = window.scarcest(homes, taken), []
        for cover in window.covers(homes, index, taken):
            if (longer := window.ordered(order, taken, cover)) is not None:
                if (split := self._split(window, homes, longer, taken | cover[2])) is None:
                    return None
                cases.append((window.frame.cells(cover[2]), split))
        return Split(window.frame.cell(index), tuple(cases))
