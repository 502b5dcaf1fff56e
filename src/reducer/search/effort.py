"""What every engine does as it goes: count states, keep to the budget, and show progress."""

from reducer.search.outcome import Progress
from reducer.system.budget import Budget, OutOfBudget

_PROGRESS_SECONDS, _LONG_SECONDS = 0.1, 2.0
_RESERVE_BYTES = 128 * 2**20


class Effort:
    """The running count of one engine's states, and the `furthest` piece that one of them has behind it.

    An engine may set `obstacle` to what makes the game hard for it, which the reason for an unknown then names.
    """

    def __init__(self, budget: Budget, progress: Progress | None = None) -> None:
        self.budget = budget
        self.states = self.furthest = 0
        self.obstacle: str | None = None
        self.progress = progress
        self._next_report = 0.0

    def visit(self, piece: int, alive: int, states: int = 1) -> None:
        """Count a state that has `piece` pieces behind it, or several. Raises OutOfBudget."""
        self.states += states
        if piece > self.furthest:
            self.furthest = piece
        self.budget.check()
        if (now := self.budget.elapsed) >= self._next_report:
            self._next_report = now + _PROGRESS_SECONDS
            if self.progress is not None:
                self.progress(piece, alive)
            if now > _LONG_SECONDS:
                _check_machine()


def _check_machine() -> None:
    """With no cap of its own, a search should still answer "unknown" before the system kills it."""
    import psutil

    if psutil.virtual_memory().available < _RESERVE_BYTES:
        raise OutOfBudget("the machine is nearly out of memory", "memory")
