"""Decide a game that has wells: the prefix with granted moves, then the ending, then the prefix with exact moves."""

from dataclasses import replace

from reducer.search.outcome import Argument, Outcome
from reducer.search.task import Ending, Task
from reducer.search.wells import log
from reducer.search.wells.exact import ExactPlay
from reducer.search.wells.layout import Atlases, lay_out
from reducer.search.wells.multisets import Multisets
from reducer.search.wells.structure import HandedOn, find_wells

STEPS = ("windows", "lookahead", "height", "repeats", "stretches", "finish", "itineraries")


def search_wells(task: Task) -> Outcome | Ending:
    """Raises Unsuited and OutOfBudget."""
    effort, budget = task.effort, task.effort.budget
    found = task.cache.of(HandedOn)
    structure = (found.pop(task.game, None) if found else None) or find_wells(task.game, budget)
    wells, stages = lay_out(structure, task.without, Atlases() if task.log else task.cache.of(Atlases), effort)
    multisets = Multisets(stages, task.without, effort)
    if not multisets.wins(0, wells):
        if cover := multisets.no_cover:
            why = Argument("stretches", lambda: log.stretches(structure, wells, stages, cover, budget))
        else:
            why = Argument("walk", lambda: log.walk(structure, wells, stages, exact=False))
        return Outcome("no", "wells", alive=multisets.alive(wells), argument=why if task.log else None)

    def after_ending(ending: Outcome) -> Outcome:
        if ending.play is None:
            alive, then = multisets.alive(wells), ending.argument
            argument = then and Argument(
                "ending", lambda: [log.claim(structure, wells), {"argument": then.name}, *then.lines()]
            )
            return replace(ending, method="wells", alive=alive and alive + ending.alive, argument=argument)
        exact = ExactPlay(task.game, structure, multisets, effort)
        if (play := exact.find(wells)) is None and exact.unrouted:
            exact = ExactPlay(task.game, structure, multisets, effort, wary=True)
            play = exact.find(wells)
        if play is None:
            why = Argument("walk", lambda: log.walk(structure, wells, stages, exact=True))
            return Outcome("no", "wells", alive=exact.alive(), argument=why if task.log else None)
        return Outcome("yes", "wells", play + ending.play)

    return Ending(structure.ending, after_ending)
