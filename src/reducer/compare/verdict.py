"""The judge: from two answers to a verdict."""

from dataclasses import replace

from reducer.compare.result import Kind, Result


def judge(result: Result, *, fault: tuple[Kind, str] | None = None, unfinished: str | None = None) -> Result:
    """`result` with its verdict. Only two equal answers agree, and only if nothing else is wrong or left open.

    `fault` is one that the reduction's game or maps showed. `unfinished` says why one of them could not be checked.
    """
    partition, tetris = result.partition, result.tetris
    if (partition.answer, tetris.answer) == ("no", "yes"):
        fault = "no-became-yes", "the instance is a NO, but its game can be won"
    elif (partition.answer, tetris.answer) == ("yes", "no"):
        fault = "yes-became-no", "the instance is a YES, but its game cannot be won"
    found = tetris.answer if partition.answer == "unknown" else partition.answer
    if fault is None and found != "unknown" and result.expected not in (None, found):
        fault = "unexpected-answer", f"the answer is {found}, but {result.expected} was expected"
    if fault is not None:
        return replace(result, verdict="mismatch", kind=fault[0], reason=fault[1])
    open_sides = [side.reason or "no answer" for side in (partition, tetris) if side.answer == "unknown"]
    if reason := next(iter(open_sides), unfinished):
        return replace(result, verdict="undecided", kind=None, reason=reason)
    return replace(result, verdict="agree", kind=None, reason=None)
