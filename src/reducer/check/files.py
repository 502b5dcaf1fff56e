"""A refutation in a file. It is read as it is checked, a line at a time."""

from typing import TYPE_CHECKING, BinaryIO

from reducer.errors import InputError
from reducer.formats.refutation import read_lines
from reducer.system.budget import Budget
from reducer.system.records import Source, opened, source_name
from reducer.tetris import Game

if TYPE_CHECKING:
    from reducer.check.refutation.judge import RefutationRuling


def check_refutation(
    game: Game, path: Source, *, timeout: float | None = None, memory: float | None = None
) -> "RefutationRuling":
    """Whether the refutation in a file proves that no play wins `game`.

    Raises InputError if the file cannot be read as a refutation, and OutOfBudget past `timeout` seconds or `memory` MB.
    """
    with opened(path) as file:
        return rule_on(game, file, path, Budget(timeout, memory))


def rule_on(game: Game, file: BinaryIO, source: Source, budget: Budget) -> "RefutationRuling":
    """The same for a `file` that is open."""
    from reducer.check.refutation.judge import judge  # here, since many runs check no refutation
    from reducer.formats.upgrade import upgraded

    lines = read_lines(file)

    def read_on() -> None:
        """gzip tells of damage only at its end, and a damaged file is not to be blamed for what it seems to say."""
        for _ in lines:
            budget.check()

    try:
        try:
            ruling = judge(game, upgraded(lines, budget), budget)
        except InputError:
            read_on()
            raise
        read_on()
    except InputError as error:
        raise error.at(source_name(source)) from None
    return ruling
