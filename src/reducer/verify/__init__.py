"""Comparisons as people ask for them: one instance, a batch, a study, a hunt, a matrix, a climb or a sweep."""

from reducer.compare.models import export_game
from reducer.compare.options import Options
from reducer.compare.result import Result, result_to_json
from reducer.compare.verification import compare
from reducer.runs.batch import Watcher
from reducer.runs.job import Activity
from reducer.runs.stored import Run, read_results, read_run, with_witness
from reducer.runs.study import combinations, study, verify
from reducer.verify.climbing import Climb, climb
from reducer.verify.hunting import Hunt, hunt
from reducer.verify.matrices import matrix
from reducer.verify.sweeping import SweepRow, sweep

__all__ = [
    "Activity",
    "Climb",
    "Hunt",
    "Options",
    "Result",
    "Run",
    "SweepRow",
    "Watcher",
    "climb",
    "combinations",
    "compare",
    "export_game",
    "hunt",
    "matrix",
    "read_results",
    "read_run",
    "result_to_json",
    "study",
    "sweep",
    "verify",
    "with_witness",
]
