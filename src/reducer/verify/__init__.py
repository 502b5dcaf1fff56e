"""The comparison of an instance's two answers, batches of them, and the results that they leave.

Names are imported on first use, so that a worker or a report loads only the part that it needs.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reducer.verify.batch import Watcher, verify
    from reducer.verify.climbing import Climb, climb
    from reducer.verify.comparison import compare
    from reducer.verify.hunting import Hunt, hunt
    from reducer.verify.job import Activity
    from reducer.verify.matrices import matrix
    from reducer.verify.models import export_game
    from reducer.verify.options import Options
    from reducer.verify.result import Result, Run, read_results, read_run, result_to_json, with_witness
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
    "Activity": "job",
    "Options": "options",
    "Watcher": "batch",
    "compare": "comparison",
    "verify": "batch",
    "Hunt": "hunting",
    "hunt": "hunting",
    "matrix": "matrices",
    "Climb": "climbing",
    "climb": "climbing",
    "SweepRow": "sweeping",
    "sweep": "sweeping",
    "export_game": "models",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_HOMES.get(name, 'result')}"), name)

    def __dir__() -> list[str]:
        return __all__
