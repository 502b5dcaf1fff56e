"""Write down the steps by which the search came to a no."""

import gzip
import itertools
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import msgspec

from reducer.formats import refutation as limits
from reducer.search.boards import UNCHECKED_STEPS
from reducer.search.decide import decide
from reducer.search.effort import Effort
from reducer.search.outcome import Outcome, Progress
from reducer.system.budget import Budget, OutOfBudget
from reducer.system.outputs import write_bytes
from reducer.tetris import Game
from reducer.version import __version__


def write_refutation(
    game: Game,
    path: str | Path,
    *,
    timeout: float | None = None,
    memory: float | None = None,
    progress: Progress | None = None,
) -> Outcome:
    """Decide `game` by the steps that the checker can follow, and if the answer is no write them to `path`.

    Any other answer leaves `path` alone. The file is not checked here. Raises InputError if it cannot be written.
    """
    return write_for_no(game, None, path, Budget(timeout, memory), progress)


def write_for_no(
    game: Game, outcome: Outcome | None, path: str | Path, budget: Budget, progress: Progress | None
) -> Outcome:
    """As `write_refutation`, for a game whose `outcome` was a no. It is searched again only if that kept no log."""
    if outcome is None or outcome.argument is None:
        effort = Effort(Budget(budget.remaining, budget.memory), progress)
        outcome = decide(game, effort, without=UNCHECKED_STEPS, log=True)
    return write_steps(game, outcome, path, budget)


def write_steps(game: Game, outcome: Outcome, path: str | Path, budget: Budget) -> Outcome:
    """As `write_refutation`, for the `outcome` of a search that was asked for its log."""
    if outcome.answer != "no":
        return outcome
    if outcome.argument is None:
        return replace(outcome, answer="unknown", reason=f"the engine {outcome.method} keeps no log", alive=())
    header = {"format": limits.FORMAT, "game": limits.binding(game), "writer": f"reducer {__version__}"}
    try:
        data = _packed(itertools.chain([header], outcome.argument.named_lines()), budget)
    except OutOfBudget as stop:
        return replace(outcome, answer="unknown", reason=str(stop), limit=stop.limit, alive=(), argument=None)
    write_bytes(path, data)
    return replace(outcome, seconds=budget.elapsed, argument=None)


def _packed(lines: Iterable[object], budget: Budget) -> bytes:
    """Raises OutOfBudget, also for a refutation that the checker would refuse to read."""
    text = bytearray()
    for line in lines:
        budget.check()
        encoded = msgspec.json.encode(line, order="deterministic") + b"\n"
        text += encoded
        if len(encoded) > limits.MAX_LINE_BYTES:
            raise OutOfBudget(f"the refutation would have a line of over {limits.MAX_LINE_BYTES >> 20} MB")
        if len(text) > limits.MAX_BYTES:
            raise OutOfBudget(f"the refutation would unpack to more than the limit of {limits.MAX_BYTES >> 20} MB")
    return gzip.compress(text, compresslevel=6, mtime=0)
