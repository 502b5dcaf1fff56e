"""Second looks for a hunt or a matrix, which search without certificates for speed: a proof, a beam, a certificate."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from reducer.compare.options import Options
from reducer.compare.result import Result
from reducer.counterexamples.suspects import instance_of
from reducer.reductions import Reduction
from reducer.runs.job import compare_in
from reducer.runs.workers import Failure, Job, Pool


class ProverAnswer(NamedTuple):
    """The `theorem` that the checker accepted, if the whole proof was; or the numbers of a `counterexample`."""

    theorem: str | None = None
    counterexample: tuple[int, ...] | None = None


def ask_prover(pool: Pool, options: Options, *, refute: bool) -> ProverAnswer:
    """In a worker. The answer is empty for a reduction that is built by code, or if a limit is met."""
    if (reduction := options.find_reduction()).scheme is None:
        return ProverAnswer()
    found = pool.run(Job(partial(_prove, reduction, options.timeout, refute), options.timeout, options.memory))
    return ProverAnswer() if isinstance(found, Failure) else found


def _prove(reduction: Reduction, timeout: float | None, refute: bool) -> ProverAnswer:
    from reducer.prove import prove  # only the worker needs the prover and the search

    found = prove(reduction, timeout=timeout, refute=refute)
    numbers = found.counterexample.numbers if found.counterexample else None
    return ProverAnswer(found.theorem if found.answer == "proved" else None, numbers)


def left_open(result: Result) -> bool:
    """Whether the search gave up on its game, so that the beam may still find a win."""
    return result.tetris.answer == "unknown" and result.tetris.pieces is not None and not result.rejected


def certified(pool: Pool, result: Result, options: Options) -> Result:
    """A mismatch with a certificate for each no that it rests on. It is undecided if the checker rejects one.

    If a limit comes first, the mismatch stands, and says why it is not certified.
    """
    if result.verdict != "mismatch" or result.uncertified is None:
        return result
    again = compare_in(pool, instance_of(result), replace(options, certify=True), result)
    return again if again.verdict == "mismatch" or again.rejected else result


def certainty(result: Result) -> str | None:
    """In words, whether the no of a mismatch is certified. None if it has none."""
    if "no" not in (result.partition.answer, result.tetris.answer):
        return None
    return f"its NO is not certified: {result.uncertified}" if result.uncertified else "its NO is certified"
