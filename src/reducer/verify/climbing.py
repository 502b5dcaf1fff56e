"""Local search for the instance of a given size that costs an engine the most."""

import random
import statistics
from collections.abc import Callable
from dataclasses import dataclass, replace

from reducer.compare.options import Options
from reducer.errors import InputError
from reducer.partition import Instance, planted, uniform
from reducer.partition.generators import bounds, default_target, redraw_two
from reducer.partition.hard import peak_target
from reducer.runs.workers import Pool
from reducer.system.budget import Budget
from reducer.system.text import chosen
from reducer.verify.cost import UNITS, Cost, measure


@dataclass(frozen=True)
class Climb:
    """The costliest `instance` decided so far, or the first to show a mismatch, after `tried` instances.

    `medians` holds the median effort on random instances of this size, by kind. `stopped` is why the climb
    ended early, if it did, and `out_of_time` says that it was for its timeout.
    """

    instance: Instance
    effort: Cost
    unit: str
    medians: dict[str, float]
    tried: int
    stopped: str | None = None
    out_of_time: bool = False

    @property
    def ratio(self) -> float:
        """The effort over the larger median. A median below 1 counts as 1."""
        return self.effort.count / max([1, *self.medians.values()])


def climb(
    s: int,
    target: int | None = None,
    *,
    engine: str = "sat",
    steps: int = 1000,
    enough: float = 100,
    sample: int = 15,
    seed: int = 0,
    options: Options | None = None,
    progress: Callable[[Climb], None] = lambda climb: None,
) -> Climb:
    """Start from the costliest of `sample` uniform and `sample` planted instances, and try small changes.

    A change is kept unless it lowers the effort. The climb ends after `steps` changes, or at `enough` times the
    median. `options.timeout` is for the whole of it, and `progress` is told of each gain. Unless it is stopped,
    the same arguments give the same instance.
    """
    engine = chosen("engine", engine, UNITS)
    if sample < 1:
        raise InputError(f"the sample is {sample}; it must be at least 1")
    total = (default_target(s) if engine == "search" else peak_target(s)) if target is None else target
    starts = [(kind.__name__, each) for kind in (uniform, planted) for each in kind(s, total, count=sample, seed=seed)]
    rng = random.Random(f"climb {s} {total} {seed}")
    with Pool() as pool:
        climber = _Climber(pool, engine, options or Options(), progress)
        for kind, start in starts:
            if (best := climber.offer(start, kind)).stopped:
                break
        for _ in range(steps):
            if best.stopped or best.ratio >= enough:
                break
            best = climber.offer(Instance(_neighbour(rng, best.instance, ordered=engine == "search"), total))
    origin: dict[str, object] = {"kind": "climb", "groups": s, "target": total, "seed": seed, "engine": engine}
    origin |= {"steps": steps, "enough": enough, "sample": sample}
    answer = None if best.effort.answer == "unknown" or best.effort.mismatch else best.effort.answer
    name = f"climb-{engine}-s{s}-T{total}-seed{seed}"
    return replace(best, instance=Instance(best.instance.numbers, total, name, answer, origin=origin))


class _Climber:
    """Measures each instance that it is offered, and keeps the costliest."""

    def __init__(self, pool: Pool, engine: str, options: Options, progress: Callable[[Climb], None]) -> None:
        self._pool, self._engine, self._options, self._progress = pool, engine, options, progress
        self._budget = Budget(options.timeout)
        self._samples: dict[str, list[int]] = {}
        self._best: Climb | None = None

    def offer(self, instance: Instance, kind: str | None = None) -> Climb:
        """The climb after this instance. One with a `kind` counts towards that kind's median."""
        left = self._budget.remaining
        options = replace(self._options, timeout=None if left is None else max(left, 1e-3))
        effort = measure(self._pool, instance, self._engine, options)
        if kind and effort.answer != "unknown":
            self._samples.setdefault(kind, []).append(effort.count)
        medians = {name: statistics.median(counts) for name, counts in self._samples.items()}
        here = Climb(instance, effort, UNITS[self._engine], medians, self._best.tried + 1 if self._best else 1)
        before = replace(self._best or here, medians=medians, tried=here.tried)
        if effort.mismatch:
            return replace(here, stopped=f"mismatch: {effort.mismatch}")
        if effort.answer == "unknown":
            late = self._budget.remaining == 0
            why = f"timeout after {self._budget.timeout:g} s" if late else effort.reason
            return replace(before, stopped=why, out_of_time=late)
        if effort.count > before.effort.count:
            self._progress(here)
        self._best = here if effort.rank >= before.effort.rank else before
        return self._best


def _neighbour(rng: random.Random, instance: Instance, *, ordered: bool) -> list[int]:
    """Move one number to another place, if order matters to the engine, or move an amount between two numbers."""
    numbers, target = list(map(int, instance.numbers)), int(instance.target)
    low, high = bounds(target)
    choice = rng.random()
    if ordered and choice < 0.4:
        numbers.insert(rng.randrange(len(numbers)), numbers.pop(rng.randrange(len(numbers))))
    elif choice < 0.7:
        redraw_two(rng, numbers, target)
    else:
        i, j = rng.sample(range(len(numbers)), 2)
        amount = min(rng.randint(1, 3), high - numbers[i], numbers[j] - low)
        numbers[i], numbers[j] = numbers[i] + amount, numbers[j] - amount
    return numbers
