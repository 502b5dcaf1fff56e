"""Counts of verdicts."""

from collections import Counter
from dataclasses import dataclass, field

from reducer.verify.result import Result


@dataclass
class Tally:
    """`agreed` counts by s and answer. `certified` counts the results that are certified on both sides.

    `settled` counts those whose game was won by the forward map and not by the search.
    """

    agreed: Counter[tuple[int, str]] = field(default_factory=Counter)
    mismatched: int = 0
    undecided: int = 0
    certified: int = 0
    settled: int = 0

    def add(self, result: Result) -> None:
        self.certified += result.certified
        self.settled += result.tetris.settled
        if result.verdict == "agree":
            self.agreed[result.s, result.partition.answer] += 1
        elif result.verdict == "mismatch":
            self.mismatched += 1
        else:
            self.undecided += 1

    @property
    def total(self) -> int:
        return self.agreed.total() + self.mismatched + self.undecided

    def agreed_on(self, answer: str) -> int:
        return sum(count for (_, given), count in self.agreed.items() if given == answer)
