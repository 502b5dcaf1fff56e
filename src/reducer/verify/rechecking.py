"""Second looks for a hunt or a matrix, which search without certificates, for speed."""

from dataclasses import replace

from reducer.compare.options import Options
from reducer.compare.result import Result
from reducer.partition import Instance
from reducer.runs.job import compare_in
from reducer.runs.workers import Pool


def instance_of(result: Result) -> Instance:
    expected = None if result.expected == "unknown" else result.expected
    return Instance(result.numbers, result.target, result.name, expected, origin=result.origin)


def left_open(result: Result) -> bool:
    """Whether the search gave up on its game, so that another engine may be tried."""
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
