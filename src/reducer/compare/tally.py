"""Counts of verdicts."""

from collections import Counter
from dataclasses import dataclass, field

from reducer.compare.result import Result

_REASONS = 3


@dataclass
class Tally:
    """`agreed` counts by s and answer. `certified` counts the results that are certified on both sides.

    `settled` counts those whose game was won by the forward map and not by the search. `uncertified` counts those
    that rest on a no without a certificate, by the reason.
    """

    agreed: Counter[tuple[int, str]] = field(default_factory=Counter)
    mismatched: int = 0
    undecided: int = 0
    certified: int = 0
    settled: int = 0
    uncertified: Counter[str] = field(default_factory=Counter)

    def add(self, result: Result) -> None:
        self.certified += result.certified
        self.settled += result.tetris.settled
        if result.verdict != "undecided" and (reason := result.uncertified):
            self.uncertified[
                reason if reason in self.uncertified or len(self.uncertified) < _REASONS else "others"
            ] += 1
        if result.verdict == "agree":
            self.agreed[result.s, result.partition.answer] += 1
        elif result.verdict == "mismatch":
            self.mismatched += 1
        else:
            self.undecided += 1

    @property
    def total(self) -> int:
        return self.agreed.total() + self.mismatched + self.undecided

    @property
    def not_certified(self) -> str | None:
        """Such as "2 NO not certified (timeout after 70 s)"."""
        if not self.uncertified:
            return None
        several = len(self.uncertified) > 1
        reasons = "; ".join(f"{count:,}: " * several + reason for reason, count in self.uncertified.most_common())
        return f"{self.uncertified.total():,} NO not certified ({reasons})"

    def agreed_on(self, answer: str) -> int:
        return sum(count for (_, given), count in self.agreed.items() if given == answer)
