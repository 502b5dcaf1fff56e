"""A verification as a worker's job, and what is left of it if the worker is killed."""

import functools
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from reducer.compare.options import Options
from reducer.compare.partial import PartialResult, Stage
from reducer.compare.result import Result
from reducer.compare.verification import Assignment, Verification, blank_result
from reducer.errors import InputError, Skipped
from reducer.partition import Instance
from reducer.reductions import MalformedGame, ReductionFailed
from reducer.runs.serve import notify
from reducer.runs.workers import Failure, Job, Notes, Pool
from reducer.system.budget import default_memory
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


def verification_job(assignment: Assignment) -> Job[PartialResult]:
    options, task = assignment.options, functools.partial(_verify, assignment)
    return Job(task, options.timeout, options.memory, rescue=functools.partial(_settling, assignment))


def _verify(assignment: Assignment, partial: PartialResult | None = None) -> PartialResult:
    verification = Verification(assignment, _cache(), notify, watched=True)
    return verification.run() if partial is None else verification.resume(partial)


def _settling(assignment: Assignment, failure: Failure) -> Job[PartialResult] | None:
    """If the search of a YES ran out of memory, the forward map gets the time that is left, in a fresh worker."""
    options, partial = assignment.options, last_known(assignment, failure)
    left = None if options.timeout is None else options.timeout - failure.seconds
    killed = failure.limit == "memory" and partial.stage == "searching"
    if not (killed and options.settle and partial.result.partition.groups) or (left is not None and left <= 0):
        return None
    return Job(functools.partial(_verify, assignment, partial), left, options.memory)


def last_known(assignment: Assignment, value: PartialResult | Failure) -> PartialResult:
    if isinstance(value, PartialResult):
        return value
    partial: PartialResult = value.notes.get("partial", PartialResult(assignment.blank))
    reason = f"{value.reason} while {activity(value.notes)}" if value.notes else value.reason
    return partial.cut_short(reason, value.seconds, certify=assignment.options.certify, crashed=value.crashed)


def activity(notes: Notes) -> Activity:
    partial: PartialResult = notes["partial"]
    piece, alive = notes["progress"] or (None, None)
    return Activity(partial.result.name, partial.stage, piece, partial.result.tetris.pieces, alive)


def compare_in(pool: Pool, instance: Instance, options: Options, earlier: Result | None = None) -> Result:
    """As `compare`, but in one of the pool's workers, which keeps its cache and is held to the limits."""
    reduction, options = options.find_reduction(), replace(options, memory=options.memory or default_memory())
    assignment = Assignment(instance, options, reduction, blank_result(instance, options, reduction), earlier)
    return last_known(assignment, pool.run(verification_job(assignment))).judged()


@functools.cache
def _cache() -> "Cache":
    """What this worker has learned. The pool bounds it by replacing a worker that grows too large."""
    from reducer.search import Cache

    return Cache()
