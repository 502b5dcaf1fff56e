"""The game that `explain` is about, built from a reduction. This imports little, so that its worker starts soon."""

import functools
from typing import NamedTuple

from reducer.partition import Instance, prepare
from reducer.reductions import Reduction, ReductionFailed
from reducer.reductions.reduction import reduced
from reducer.runs.job import REDUCING_ERRORS
from reducer.runs.workers import Failure, Job, Pool
from reducer.system.budget import Budget
from reducer.tetris import Game

USUAL, DISTINCT = (5, 6, 5, 5, 5, 6), (11, 15, 12, 13, 14, 17)
"""Small YES instances, for when none is given."""


class Subject(NamedTuple):
    """`numbers` are the instance's as the game has them: prepared and scaled."""

    title: str
    game: Game
    numbers: tuple[int, ...] = ()


def build_subject(instance: Instance | None, reduction: Reduction, scale: str, budget: Budget) -> Subject:
    """A plug-in runs in a worker, so that the limits hold even if it hangs. Raises as `Reduction.reduce` does."""
    task = functools.partial(_build, instance, reduction, scale)
    if reduction.plugin is None:
        return task()
    with Pool() as pool:
        built = pool.run(Job(task, budget.timeout, budget.memory, raises=REDUCING_ERRORS))
    if isinstance(built, Failure):
        raise ReductionFailed(f"{built.reason} while reducing")
    return built


def _build(instance: Instance | None, reduction: Reduction, scale: str) -> Subject:
    instance = instance or Instance(DISTINCT if reduction.distinct else USUAL)
    game, factor = reduced(instance, reduction, scale, False)
    return Subject(reduction.title, game, tuple(factor * number for number in prepare(instance).numbers))
