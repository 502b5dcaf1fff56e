"""Decide a game that has wells: the prefix with granted moves, then the ending, then the prefix with exact moves."""

from reducer.search.outcome import Argument, Outcome
from reducer.search.task import Ending, Task
from reducer.search.wells.exact import ExactSearch
from reducer.search.wells.layout import WellTables, lay_out
from reducer.search.wells.log import WellsLog
from reducer.search.wells.multisets import PrefixSearch
from reducer.search.wells.structure import find_wells

STEPS = ("windows", "lookahead", "height", "repeats", "stretches", "finish", "itineraries")


def search_wells(task: Task) -> Outcome | Ending:
    """Raises Unsuited and OutOfBudget."""
    effort, tables = task.effort, task.cache.of(WellTables)
    structure = find_wells(task.game, effort.budget)
    wells, stages = lay_out(structure, task.without, tables, effort)
    memo, used = tables.memo, tables.memo.used
    granted = PrefixSearch(stages, task.without, effort)

    def log() -> WellsLog:
        return WellsLog(structure, wells, stages, tuple(used), effort.budget)

    def no(alive: tuple[int, ...], why: Argument | None) -> Outcome:
        return Outcome("no", "wells", alive=alive, argument=why)

    if not granted.wins(0, wells):
        why = log().stretches(granted.no_cover) if granted.no_cover else log().walk(exact=False)
        return no(granted.alive(wells), why)

    def after_ending(ending: Outcome) -> Outcome:
        memo.used, memo.budget = used, effort.budget  # the ending may have had wells of its own
        if ending.play is None:
            alive, why = granted.alive(wells), ending.argument and log().ending(ending.argument)
            return no(alive and alive + ending.alive, why)
        exact = ExactSearch(task.game, structure, granted, effort, thorough=False)
        if (play := exact.find(wells, ending.play)) is None and exact.took_a_shortcut:
            exact = ExactSearch(task.game, structure, granted, effort, thorough=True)
            play = exact.find(wells, ending.play)
        if play is None:
            return no(exact.alive(), log().walk(exact=True))
        return Outcome("yes", "wells", play)

    return Ending(structure.ending, after_ending)
