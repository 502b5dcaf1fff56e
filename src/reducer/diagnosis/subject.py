"""The game that `explain` is about, built from a reduction. This imports little, so that its worker starts soon."""

import functools
from typing import NamedTuple

from reducer.partition import Instance, prepare
from reducer.reductions import MalformedGame, Reduction, ReductionFailed
from reducer.reductions.instances import reduced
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
        built = task()
    else:
        with Pool() as pool:
            value = pool.run(Job(task, budget.timeout, budget.memory))
        built = ReductionFailed(f"{value.reason} while reducing") if isinstance(value, Failure) else value
    if isinstance(built, Exception):
        raise built
    return built


def _build(instance: Instance | None, reduction: Reduction, scale: str) -> Subject | Exception:
    try:
        instance = instance or Instance(DISTINCT if reduction.distinct else USUAL)
        game, factor = reduced(instance, reduction, scale, False)
        return Subject(reduction.title, game, tuple(factor * number for number in prepare(instance).numbers))
    except (MalformedGame, ReductionFailed) as error:
        return error
