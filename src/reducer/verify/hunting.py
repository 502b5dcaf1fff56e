"""Looking for the smallest instance on which a reduction is wrong."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from reducer.compare.options import Options
from reducer.compare.result import Result, Verdict
from reducer.diagnosis.mismatch import Diagnosis, diagnose
from reducer.reductions import Reduction
from reducer.runs.provenance import describe_in
from reducer.runs.workers import Failure, Job, Pool
from reducer.system.budget import Budget
from reducer.verify.hunter import Coverage, Hunter, variant_of

_LOAD_SECONDS = 60.0
_DIAGNOSE_SECONDS = 5.0


@dataclass(frozen=True)
class Hunt:
    """The smallest `mismatch` found, if any, and what was covered.

    A wrong answer is preferred to a failed certificate map, which is then kept as `map_fault`. `smallest` says that
    every smaller instance of the census was decided without such a mismatch. The `undecided` have no witnesses.
    `variant` has each of a game's entry, loss, hold and rotation that is not the classic one, and `played` all the
    rules in words. `skipped` instances broke a precondition of the reduction. `theorem` is what the checker accepted
    for every size, if the reduction is a scheme that was proved on the way.
    """

    reduction: str
    reconstruction: bool
    rules: str | None
    mismatch: Result | None
    map_fault: Result | None
    smallest: bool
    diagnosis: Diagnosis | None
    covered: tuple[Coverage, ...]
    undecided: tuple[Result, ...]
    seconds: float
    variant: dict[str, Any] = field(default_factory=dict, hash=False)
    played: str | None = None
    skipped: int = 0
    theorem: str | None = None

    @property
    def untested(self) -> tuple[str, ...]:
        """Of soundness and completeness, those for which no instance was decided: a NO, and a YES."""
        decided = {row.answer for row in self.covered} | {self.mismatch.partition.answer if self.mismatch else None}
        return tuple(what for what, answer in (("soundness", "no"), ("completeness", "yes")) if answer not in decided)

    @property
    def verdict(self) -> Verdict:
        if self.mismatch:
            return "mismatch"
        return "undecided" if self.rejected or (not self.theorem and (self.undecided or self.untested)) else "agree"

    @property
    def rejected(self) -> bool:
        """Whether the checker refused a no, which is a fault of reducer's own."""
        return any(result.rejected for result in self.undecided)


class CutShort(KeyboardInterrupt):
    """Ctrl-C ended a hunt, which had `found` this much."""

    def __init__(self, found: Hunt) -> None:
        self.found = found


def hunt(
    options: Options | None = None,
    *,
    count: int | None = None,
    seed: int = 0,
    progress: Callable[[Result], None] = lambda result: None,
) -> Hunt:
    """Try instances until one mismatches, then shrink and certify it. `options.timeout` is for the whole hunt.

    With a `count` it tries a repeatable series of that many at most. `progress` is given each result.
    Raises InputError if the reduction cannot be loaded, and CutShort after Ctrl-C.
    """
    options = options or Options()
    reduction = options.find_reduction()
    budget = Budget(options.timeout)
    with Pool() as pool:
        info = describe_in(pool, reduction, min(options.timeout or math.inf, _LOAD_SECONDS), None)
        reconstruction = info.reconstruction
        hunter = Hunter(pool, replace(options, reduction=reduction), budget, progress, info.distinct)
        try:
            hunter.find(count, seed)
            hunter.shrink()
            hunter.certify()
            diagnosis = _diagnosis(pool, hunter.mismatch, reduction) if hunter.mismatch else None
        except KeyboardInterrupt as cause:
            raise CutShort(_so_far(hunter, reduction, reconstruction, None, budget)) from cause
    return _so_far(hunter, reduction, reconstruction, diagnosis, budget)


def _diagnosis(pool: Pool, mismatch: Result, reduction: Reduction) -> Diagnosis | None:
    """In a worker too, since it runs a plug-in's maps."""
    explain = functools.partial(diagnose, mismatch, timeout=_DIAGNOSE_SECONDS)
    found = pool.run(Job(functools.partial(explain, reduction), 2 * _DIAGNOSE_SECONDS))
    return explain(None) if isinstance(found, Failure) else found


def _so_far(
    hunter: Hunter, reduction: Reduction, reconstruction: bool, diagnosis: Diagnosis | None, budget: Budget
) -> Hunt:
    mismatch = hunter.mismatch or hunter.map_fault
    return Hunt(
        reduction=reduction.name,
        reconstruction=reconstruction,
        rules=hunter.example.rules,
        mismatch=mismatch,
        map_fault=None if hunter.map_fault is mismatch else hunter.map_fault,
        smallest=hunter.is_smallest(),
        diagnosis=diagnosis,
        covered=tuple(hunter.coverage()),
        undecided=tuple(hunter.undecided[key] for key in sorted(hunter.undecided)),
        seconds=round(budget.elapsed, 3),
        variant=variant_of(hunter.example),
        played=hunter.example.played,
        skipped=len(hunter.skipped),
        theorem=hunter.theorem,
    )
