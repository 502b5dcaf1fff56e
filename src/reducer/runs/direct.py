"""The direct route alone, in a worker, so that its limits hold even inside a native solver."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from reducer.partition import Certificate, Instance, Solution, certify_no, solve
from reducer.runs.workers import Failure, Job, Pool


def solve_in(
    pool: Pool,
    instance: Instance,
    method: str,
    timeout: float | None,
    memory: float | None = None,
    *,
    allow_out_of_bounds: bool = False,
) -> Solution:
    """As `partition.solve`. A worker that is stopped, or dies, gives unknown."""
    task = partial(solve, _blind(instance), method=method, timeout=timeout, allow_out_of_bounds=allow_out_of_bounds)
    value = pool.run(Job(task, timeout, memory))
    return (
        Solution("unknown", method, reason=value.reason, seconds=value.seconds) if isinstance(value, Failure) else value
    )


def certify_in(
    pool: Pool,
    instance: Instance,
    stem: Path,
    timeout: float | None,
    memory: float | None = None,
    *,
    allow_out_of_bounds: bool = False,
) -> Certificate:
    """As `partition.certify_no`."""
    task = partial(certify_no, _blind(instance), stem, timeout=timeout, allow_out_of_bounds=allow_out_of_bounds)
    value = pool.run(Job(task, timeout, memory))
    return Certificate(False, value.reason) if isinstance(value, Failure) else value


def _blind(instance: Instance) -> Instance:
    return replace(instance, expected=None, origin=None)
