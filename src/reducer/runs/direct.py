"""The direct route alone, in a worker, so that its limits hold even inside a native solver."""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from reducer.errors import InputError
from reducer.partition import Certificate, Instance, Solution, certify_no, solve
from reducer.runs.workers import Failure, Job, Pool
from reducer.system.outputs import write_bytes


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
    """As `partition.certify_no`. The worker writes to a scratch folder, and this process to `stem`."""
    with tempfile.TemporaryDirectory(prefix="reducer-") as scratch:
        draft = Path(scratch, "no")
        task = partial(certify_no, _blind(instance), draft, timeout=timeout, allow_out_of_bounds=allow_out_of_bounds)
        try:
            value = pool.run(Job(task, timeout, memory))
        except InputError as error:
            raise InputError(str(error).replace(str(draft), str(stem))) from None
        if isinstance(value, Failure):
            return Certificate(False, value.reason)
        if value.cnf is None or value.proof is None:
            return value
        cnf, proof = Path(f"{stem}.cnf"), Path(f"{stem}.drat")
        write_bytes(proof, value.proof.read_bytes())
        write_bytes(cnf, value.cnf.read_bytes())
        return replace(value, cnf=cnf, proof=proof)


def _blind(instance: Instance) -> Instance:
    return replace(instance, expected=None, origin=instance.origin if instance.is_bin_packing else None)
