"""The comparison of an instance's two answers, batches of them, and the results that they leave."""

from reducer.verify.batch import Watcher, verify
from reducer.verify.comparison import compare
from reducer.verify.job import Activity
from reducer.verify.options import Options
from reducer.verify.result import Result, Run, read_results, read_run, result_to_json, with_witness

__all__ = [
    "Activity",
    "Options",
    "Result",
    "Run",
    "Watcher",
    "compare",
    "read_results",
    "read_run",
    "result_to_json",
    "verify",
    "with_witness",
]
