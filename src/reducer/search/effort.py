"""What every engine does as it goes: count states, keep to the budget, and show progress."""

from reducer.budget import Budget
from reducer.search.outcome import Progress

_PROGRESS_SECONDS = 0.1


class Effort:
    """The running count of one search's states."""

    def __init__(self, budget: Budget, progress: Progress | None = None) -> None:
        self.budget = budget
        self.states = 0
        self._progress = progress
        self._next_report = 0.0

    def visit(self, piece: int, alive: int) -> None:
        """Count a state that has `piece` pieces behind it. Raises OutOfBudget."""
        self.states += 1
        self.budget.check()
        if self._progress is not None and (now := self.budget.elapsed) >= self._next_report:
            self._next_report = now + _PROGRESS_SECONDS
            self._progress(piece, alive)
