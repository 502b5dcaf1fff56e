"""Decide a game that has wells: the prefix with granted moves, then the ending, then the prefix with exact moves."""

from functools import partial

from reducer.search.outcome import Outcome
from reducer.search.task import Task
from reducer.search.wells import log
from reducer.search.wells.exact import ExactSearch
from reducer.search.wells.layout import WellTables, lay_out
from reducer.search.wells.multisets import PrefixSearch
from reducer.search.wells.structure import find_wells

STEPS = ("windows", "lookahead", "height", "repeats", "stretches", "finish", "itineraries")


def search_wells(task: Task) -> Outcome:
    """Raises Unsuited and OutOfBudget."""
    effort, tables = task.effort, task.cache.of(WellTables)
    structure = find_wells(task.game, effort.budget)
    wells, stages = lay_out(structure, task.without, tables, effort)
    memo, used = tables.memo, tables.memo.used
    granted = PrefixSearch(stages, task.without, effort)
    logged = partial(log.argument, structure, wells, stages, used, effort.budget)
    if not granted.wins(0, wells):
        why = logged(cover=granted.no_cover)  # before the states are counted, which uses more windows
        return Outcome("no", "wells", alive=granted.alive(wells), argument=why)
    ending = task.decide_ending(structure.ending)
    memo.used, memo.budget = used, effort.budget  # the ending may have had wells of its own
    if ending.play is None:
        alive = granted.alive(wells)
        then = ending.argument and ending.argument.after("ending", log.claim(structure, wells))
        return Outcome("no", "wells", alive=alive and alive + ending.alive, argument=then)
    for thorough in (False, True):
        exact = ExactSearch(task.game, structure, granted, effort, thorough)
        if (play := exact.find(wells, ending.play)) is not None:
            return Outcome("yes", "wells", play)
        if not exact.took_a_shortcut:
            break
    return Outcome("no", "wells", alive=exact.alive(), argument=logged(exact=True))
