"""Reducing alone, in a worker, so that the limits hold even if a plug-in hangs."""

from functools import partial

from reducer.partition import Instance
from reducer.reductions import MalformedGame, Reduction, ReductionFailed
from reducer.reductions.instances import reduced
from reducer.runs.workers import Crew, Failure, Job
from reducer.tetris import Game


def reduce_in(
    crew: Crew,
    instance: Instance,
    reduction: Reduction,
    scale: str,
    allow_out_of_bounds: bool,
    timeout: float | None,
    memory: float | None,
) -> tuple[Game, int]:
    """As `reduced`. A worker that is stopped, or dies, raises ReductionFailed."""
    task = partial(_reduced, instance, reduction, scale, allow_out_of_bounds)
    value = crew.submit(Job(task, timeout, memory)).result()
    if isinstance(value, Failure):
        raise ReductionFailed(f"{value.reason} while reducing")
    if isinstance(value, Exception):
        raise value
    return value


def _reduced(instance: Instance, reduction: Reduction, scale: str, bounds: bool) -> tuple[Game, int] | Exception:
    try:
        return reduced(instance, reduction, scale, bounds)
    except (MalformedGame, ReductionFailed) as error:
        return error
