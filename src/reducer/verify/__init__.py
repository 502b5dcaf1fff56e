"""The comparison of an instance's two answers, and the result that it leaves.

This file is also the public door to `runs` and `experiments`, which lie above the comparison. So no module of the
three imports from it, and it imports each name on first use.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reducer.experiments.climbing import Climb, climb
    from reducer.experiments.hunting import Hunt, hunt
    from reducer.experiments.matrices import matrix
    from reducer.experiments.sweeping import SweepRow, sweep
    from reducer.runs.batch import Watcher, verify
    from reducer.runs.job import Activity
    from reducer.verify.comparison import compare
    from reducer.verify.models import export_game
    from reducer.verify.options import Options
    from reducer.verify.result import Result, Run, read_results, read_run, result_to_json, with_witness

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
    "compare",
    "export_game",
    "hunt",
    "matrix",
    "read_results",
    "read_run",
    "result_to_json",
    "sweep",
    "verify",
    "with_witness",
]

_HOMES = {
    "runs.batch": ("Watcher", "verify"),
    "runs.job": ("Activity",),
    "experiments.climbing": ("Climb", "climb"),
    "experiments.hunting": ("Hunt", "hunt"),
    "experiments.matrices": ("matrix",),
    "experiments.sweeping": ("SweepRow", "sweep"),
    "verify.comparison": ("compare",),
    "verify.models": ("export_game",),
    "verify.options": ("Options",),
    "verify.result": ("Result", "Run", "read_results", "read_run", "result_to_json", "with_witness"),
}
"""Repeats the imports above, which are the ones that import-linter sees."""

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(importlib.import_module(f"reducer.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
