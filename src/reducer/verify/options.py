"""What a comparison can be told."""

from dataclasses import dataclass, replace
from pathlib import Path

from reducer.budget import DEFAULT_TIMEOUT
from reducer.errors import InputError
from reducer.partition.solver import check_method
from reducer.reductions.reduction import Reduction, check_scale, find_reduction
from reducer.tetris.rules import rule_set


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of `reducer verify`, by the same names. Raises InputError for a value that means nothing.

    `reduction` is a built-in name, a FILE.py or a loaded Reduction. `timeout` is in seconds for all the work on one
    instance, and `memory` in MB for one worker; None is no limit.
    """

    reduction: str | Path | Reduction = "dhl2002"
    rules: str | None = None
    scale: str = "minimal"
    timeout: float | None = DEFAULT_TIMEOUT
    memory: float | None = None
    method: str = "auto"
    engine: str = "auto"
    certify: bool = False
    cross_check: bool = False
    allow_out_of_bounds: bool = False
    without: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "without", tuple(sorted(set(self.without))))
        check_method(self.method)
        check_scale(self.scale)
        if self.without or self.engine != "auto":  # otherwise only the workers need to import the search
            from reducer.search.decide import check_choices

            check_choices(self.engine, self.without)
        for name, limit in (("timeout", self.timeout), ("memory", self.memory)):
            if limit is not None and not limit > 0:
                raise InputError(f"{name} is {limit}; it must be more than 0")

    def find_reduction(self) -> Reduction:
        """The reduction under these rules. A plug-in is read but not run. Raises InputError."""
        if not isinstance(self.reduction, Reduction):
            return find_reduction(self.reduction, self.rules)
        return self.reduction if self.rules is None else replace(self.reduction, override=rule_set(self.rules).name)
