"""What one instance costs one engine, counted in the engine's own steps so that a busy machine changes nothing."""

from dataclasses import dataclass, replace

from reducer.compare.options import Options
from reducer.partition import Instance
from reducer.runs.direct import solve_in
from reducer.runs.job import compare_in
from reducer.runs.workers import Pool
from reducer.system.budget import Answer

UNITS = {"ilp": "nodes", "sat": "conflicts", "search": "states"}


@dataclass(frozen=True)
class Cost:
    """For an unknown answer, `count` is only a lower bound. `mismatch` says how two answers disagreed, if they did."""

    answer: Answer
    count: int
    seconds: float
    reason: str | None = None
    mismatch: str | None = None
    minor: int = 0

    @property
    def rank(self) -> tuple[int, int]:
        """An engine's smaller steps break ties, which gives a climb a slope where every instance takes one node."""
        return self.count, self.minor


def measure(pool: Pool, instance: Instance, engine: str, options: Options) -> Cost:
    """The Tetris search is measured in a whole comparison, so that no mismatch goes unseen."""
    if engine == "search":
        result = compare_in(pool, instance, replace(options, settle=False, certify=False))
        side = result.tetris
        return Cost(side.answer, side.states, side.seconds, side.reason, result.kind)
    solution = solve_in(pool, instance, engine, options.timeout, options.memory)
    mismatch = "unexpected-answer" if {instance.expected, solution.answer} == {"yes", "no"} else None
    return Cost(solution.answer, solution.effort, solution.seconds, solution.reason, mismatch, solution.minor_effort)
