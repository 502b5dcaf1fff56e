"""What a 3-Partition solver reports."""

from dataclasses import dataclass

from reducer.partition.instance import Groups
from reducer.system.budget import Answer


@dataclass(frozen=True)
class Solution:
    """A yes has `groups` of positions, rechecked exactly. An unknown has a `reason`, as has a no that is not by SAT.

    `method` is what answered: "ilp", "assignment", "sat", the cheap proof "no-group", or "lp" for exact
    branch and bound.
    `effort` counts branch-and-bound nodes for an ILP, and conflicts for SAT. `minor_effort` counts their
    smaller steps: simplex iterations, and decisions.
    """

    answer: Answer
    method: str
    groups: Groups | None = None
    reason: str | None = None
    effort: int = 0
    seconds: float = 0.0
    minor_effort: int = 0
