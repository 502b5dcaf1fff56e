"""Checking a refutation that lies in a file."""

import sys
from pathlib import Path

from reducer.budget import Budget
from reducer.check.refutation.format import GZIP, MAX_BYTES
from reducer.check.refutation.judge import Ruling, judge
from reducer.errors import InputError
from reducer.records import Source, source_name
from reducer.tetris import Game


def check_refutation(
    game: Game, source: Source, *, timeout: float | None = None, memory: float | None = None
) -> Ruling:
    """Whether the refutation in a file proves that no play wins `game`.

    Raises InputError if the file cannot be read as a refutation, and OutOfBudget past `timeout` seconds or `memory` MB.
    """
    try:
        return judge(game, _read(source), Budget(timeout, memory))
    except InputError as error:
        raise error.at(source_name(source)) from None


def is_refutation(source: Source) -> bool:
    """Whether a certificate starts as a refutation does, packed or not. It takes nothing out of a pipe."""
    if str(source) == "-" or not Path(source).is_file():
        return False
    try:
        with open(source, "rb") as file:
            start = file.read(64)
    except OSError:
        return False
    return start.startswith(GZIP) or b"reducer-refutation/" in start


def _read(source: Source) -> bytes:
    try:
        with open(sys.stdin.fileno() if str(source) == "-" else source, "rb", closefd=str(source) != "-") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError((error.strerror or "cannot be read").lower()) from None
    if len(data) > MAX_BYTES:
        raise InputError(f"larger than the limit of {MAX_BYTES >> 20} MB")
    return data
