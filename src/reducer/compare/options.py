"""What a comparison can be told."""

from dataclasses import dataclass
from pathlib import Path

from reducer.errors import InputError
from reducer.partition.solver import METHODS
from reducer.reductions.reduction import SCALES, Reduction, find_reduction
from reducer.system.budget import DEFAULT_TIMEOUT
from reducer.system.text import chosen, listed
from reducer.tetris.game import Loss, Variant
from reducer.tetris.rules import Entry


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of `reducer verify`, by the same names. Raises InputError for a value that means nothing.

    `reduction` is a built-in name, a FILE.toml, a FILE.py or a loaded Reduction. `rules`, `entry`, `loss` and `hold`
    replace the reduction's own where they are not None. `timeout` is in seconds for all the work on one instance, and
    `memory` in MB for one worker. None is no timeout, and a worker's share of the machine's memory.
    With `settle`, a forward map that wins settles a YES that the search left unknown.
    """

    reduction: str | Path | Reduction = "dhl2002"
    rules: str | None = None
    entry: Entry | None = None
    loss: Loss | None = None
    hold: bool | None = None
    scale: str = "minimal"
    timeout: float | None = DEFAULT_TIMEOUT
    memory: float | None = None
    method: str = "auto"
    engine: str = "auto"
    certify: bool = True
    cross_check: bool = False
    allow_out_of_bounds: bool = False
    without: tuple[str, ...] = ()
    settle: bool = True

    def __post_init__(self) -> None:
        variant = Variant(None, self.entry, self.loss)
        names: dict[str, object] = {"entry": variant.entry, "loss": variant.loss, "without": ()}
        names |= {"method": chosen("method", self.method, METHODS), "scale": chosen("scale", self.scale, SCALES)}
        if self.without or self.engine != "auto":  # otherwise only the workers need to import the search
            from reducer.search.decide import ENGINES, STEPS

            steps = {chosen("step", step, STEPS) for step in listed(self.without)}
            names |= {"engine": chosen("engine", self.engine, ENGINES), "without": tuple(sorted(steps))}
        vars(self).update(names)
        for name, limit in (("timeout", self.timeout), ("memory", self.memory)):
            if limit is not None and not limit > 0:
                raise InputError(f"{name} is {limit}; it must be more than 0")

    def find_reduction(self) -> Reduction:
        """The reduction under these rules. A plug-in is read but not run. Raises InputError."""
        found = self.reduction if isinstance(self.reduction, Reduction) else find_reduction(self.reduction)
        return found.under(Variant(self.rules, self.entry, self.loss, self.hold))
