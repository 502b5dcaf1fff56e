"""The corridor: in a winning play, the pieces of the prefix from the split on lie wholly in it.

So the early pieces fill every other cell of the wells, and leave the late ones room and a way to it.
"""

from reducer.check.board import Board, CellSet
from reducer.check.granted import Positions, fitting
from reducer.check.memory import tabled
from reducer.check.refutation.chambers.panes import Panes
from reducer.check.ruling import Rejected
from reducer.system.budget import Budget
from reducer.tetris.rules import RuleSet


class Corridor:
    """`letters`, `early` and `late` are the types in the whole prefix, and in its parts before and from the `split`."""

    def __init__(
        self, board: Board, rules: RuleSet, wells: CellSet, prefix: str, split: int, cells: CellSet, budget: Budget
    ) -> None:
        self.board, self.wells, self.cells, self._rules, self._budget = board, wells, cells, rules, budget
        self._area = 4 * len(prefix[split:])
        self.letters, self.early, self.late = (
            "".join(sorted(set(part))) for part in (prefix, prefix[:split], prefix[split:])
        )

    def reached(self, letter: str, filled: CellSet) -> Positions:
        """The positions in the wells to which granted moves bring a piece, once the cells `filled` are."""
        return fitting(self.board.filled(filled), self._rules, letter).entering().moved(self._budget).inside(self.wells)

    def check(self, panes: Panes) -> None:
        """Each place of a late type that is not inside the corridor must have a dead window. Raises Rejected."""
        earlier = "".join(letter for letter in self.letters if letter not in self.late)
        for letter in self.late:
            for piece in sorted(self.reached(letter, 0).touching(self.wells & ~self.cells).pieces()):
                self._budget.check()
                if not any(panes.is_dead(pane, 0, self.letters, piece, letter, earlier) for pane in panes.of(piece)):
                    raise Rejected(f"the corridor: a late {letter} might lie at {self.board.cells(piece)}")

    def may_fill(self, filled: CellSet, early: bool) -> bool:
        """Whether later pieces might cover the rest of the wells, once an `early` or a late one has left `filled`."""
        return filled | self._coverable(filled & self.cells, early) == self.wells

    @tabled
    def _coverable(self, filled: CellSet, early: bool) -> CellSet:
        """The cells that they might cover if only the corridor's cells `filled` were."""
        cells = 0
        for letter in self.late:
            cells |= self.reached(letter, filled | self.wells & ~self.cells).covered()
        if early and cells.bit_count() < self._area:
            return 0
        for letter in self.early if early else "":
            cells |= self.reached(letter, filled).covered()
        return cells
