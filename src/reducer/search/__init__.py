"""Everything that decides a game. It sees a board, a queue, a rule set and an objective, and nothing else."""

from reducer.search.decide import ENGINES, STEPS, search
from reducer.search.maximum import Maximum, maximize
from reducer.search.outcome import Outcome, Progress
from reducer.search.refutation import write_refutation
from reducer.search.task import Cache
from reducer.search.wells.automaton import explain

__all__ = [
    "ENGINES",
    "STEPS",
    "Cache",
    "Maximum",
    "Outcome",
    "Progress",
    "explain",
    "maximize",
    "search",
    "write_refutation",
]
