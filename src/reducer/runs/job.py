"""A comparison as a worker's job, and what is left of it if the worker is killed."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from reducer.compare.options import Options
from reducer.compare.result import Result
from reducer.compare.verification import PartialResult, Stage, Verification
from reducer.errors import InputError, Skipped
from reducer.partition import Instance
from reducer.reductions import MalformedGame, Reduction, ReductionFailed
from reducer.runs.serve import notify
from reducer.runs.workers import Failure, Job, Notes
from reducer.system.text import counted

if TYPE_CHECKING:
    from reducer.search import Cache


REDUCING_ERRORS = (Skipped, InputError, MalformedGame, ReductionFailed)
"""What a job `raises` if it builds a game."""


@dataclass(frozen=True)
class Activity:
    """An instance under way. During the search, `piece` of `pieces` is reached and `alive` states are left."""

    name: str
    stage: Stage
    piece: int | None = None
    pieces: int | None = None
    alive: int | None = None

    def __str__(self) -> str:
        if self.piece is None:
            return self.stage
        return f"{self.stage} at piece {self.piece:,} of {self.pieces:,} with {counted(self.alive or 0, 'state')} alive"


def comparison_job(
    instance: Instance, options: Options, reduction: Reduction, blank: Result, earlier: Result | None = None
) -> Job[PartialResult | InputError]:
    task = functools.partial(_compare, instance, options, reduction, blank, earlier)
    return Job(task, options.timeout, options.memory, functools.partial(_settling, task, options, blank))


def _settling(
    task: Callable[[PartialResult], PartialResult | InputError], options: Options, blank: Result, failure: Failure
) -> Job[PartialResult | InputError] | None:
    """If the search of a YES ran out of memory, the forward map gets the time that is left, in a fresh worker."""
    partial = last_known(failure, blank, options)
    left = None if options.timeout is None else options.timeout - failure.seconds
    wanted = (
        options.settle and failure.limit == "memory" and partial.stage == "searching" and partial.groups is not None
    )
    if not wanted or (left is not None and left <= 0):
        return None
    return Job(functools.partial(task, partial), left, options.memory)


def last_known(value: PartialResult | Failure, blank: Result, options: Options) -> PartialResult:
    if isinstance(value, PartialResult):
        return value
    partial: PartialResult = value.notes.get("partial", PartialResult(blank))
    reason = f"{value.reason} while {activity(value.notes)}" if value.notes else value.reason
    return partial.cut_short(reason, value.seconds, certify=options.certify, crashed=value.crashed)


def activity(notes: Notes) -> Activity:
    partial: PartialResult = notes["partial"]
    piece, alive = notes["progress"] or (None, None)
    return Activity(partial.result.name, partial.stage, piece, partial.result.tetris.pieces, alive)


def _compare(
    instance: Instance,
    options: Options,
    reduction: Reduction,
    blank: Result,
    earlier: Result | None,
    partial: PartialResult | None = None,
) -> PartialResult | InputError:
    try:
        comparison = Verification(instance, options, reduction, blank, _cache(), notify, earlier, watched=True)
        return comparison.run() if partial is None else comparison.resume(partial)
    except InputError as error:
        return (Skipped if isinstance(error, Skipped) else InputError)(str(error))


@functools.cache
def _cache() -> "Cache":
    """What this worker has learned. The pool bounds it by replacing a worker that grows too large."""
    from reducer.search import Cache

    return Cache()
