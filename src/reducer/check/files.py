"""A refutation in a file."""

import re

from reducer.check.refutation.judge import Ruling, judge
from reducer.check.refutation.lines import GZIP
from reducer.errors import InputError
from reducer.system.budget import Budget
from reducer.system.records import Source, read_bytes, source_name
from reducer.tetris import Game


def check_refutation(game: Game, path: Source, *, timeout: float | None = None, memory: float | None = None) -> Ruling:
    """Whether the refutation in a file proves that no play wins `game`.

    Raises InputError if the file cannot be read as a refutation, and OutOfBudget past `timeout` seconds or `memory` MB.
    """
    return rule_on(game, read_bytes(path), path, Budget(timeout, memory))


def rule_on(game: Game, data: bytes, source: Source, budget: Budget) -> Ruling:
    """The same for the bytes that were read from `source`."""
    try:
        return judge(game, data, budget)
    except InputError as error:
        raise error.at(source_name(source)) from None


def is_refutation(data: bytes) -> bool:
    """Whether a certificate is packed, or names the format of refutations on its first line."""
    return data.startswith(GZIP) or re.match(rb'.*?"format"\s*:\s*"reducer-refutation/', data) is not None
