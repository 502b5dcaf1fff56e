"""Asking the prover about a scheme, in a worker that the limits can stop."""

import functools
from typing import NamedTuple

from reducer.reductions import Reduction
from reducer.runs.workers import Job, Pool


class ProverAnswer(NamedTuple):
    """The `theorem` that the checker accepted, if the whole proof was; or the numbers of a `counterexample`."""

    theorem: str | None = None
    counterexample: tuple[int, ...] | None = None


def ask_prover(
    pool: Pool, reduction: Reduction, timeout: float | None, memory: float | None, refute: bool
) -> ProverAnswer:
    """The answer is empty for a reduction that is built by code, or if a limit is met."""
    if reduction.scheme is None:
        return ProverAnswer()
    found = pool.run(Job(functools.partial(_prove, reduction, timeout, refute), timeout, memory))
    return found if isinstance(found, ProverAnswer) else ProverAnswer()


def _prove(reduction: Reduction, timeout: float | None, refute: bool) -> ProverAnswer:
    from reducer.prove import prove

    found = prove(reduction, timeout=timeout, refute=refute)
    example = found.counterexample.numbers if found.counterexample else None
    return ProverAnswer(found.theorem if found.answer == "proved" else None, example)
