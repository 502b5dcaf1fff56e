"""Where a proof fails."""

from typing import Literal

from reducer.check.ruling import Rejected

ProofStep = Literal[
    "the format", "the scheme", "the rules", "the queue", "the board", "the gadgets", "the goal",
    "the count", "the lock", "the limit", "the windows", "the cut-off", "the gadget lemma", "the arithmetic",
    "the deal", "the plays", "the budget",
]  # fmt: skip


class Unproved(Rejected):
    """A `step` of the argument does not hold, or nothing was found that shows it."""

    def __init__(self, step: ProofStep, reason: str) -> None:
        super().__init__(step, reason)
        self.step, self.reason = step, reason

    def __str__(self) -> str:
        return f"{self.step}: {self.reason}"
