"""Decide a game that has wells: the prefix with granted moves, then the ending, then the prefix with exact moves."""

from collections.abc import Callable, Collection
from dataclasses import replace

from reducer.search.effort import Effort
from reducer.search.outcome import Outcome
from reducer.search.wells.exact import ExactPlay
from reducer.search.wells.layout import Atlases, lay_out
from reducer.search.wells.multisets import Multisets
from reducer.search.wells.structure import Structure
from reducer.tetris import Game

STEPS = ("wells", "symmetry", "windows", "lookahead", "height", "stretches", "finish", "itineraries")


def search_wells(
    game: Game,
    structure: Structure,
    effort: Effort,
    without: Collection[str],
    atlases: Atlases,
    decide_ending: Callable[[Game], Outcome],
) -> Outcome:
    """Decide `game`, given its structure. Raises OutOfBudget."""
    wells, stages = lay_out(structure, without, atlases, effort)
    multisets = Multisets(stages, without, effort)
    if not multisets.wins(0, wells):
        return Outcome("no", "wells", alive=multisets.alive(wells))
    ending = decide_ending(structure.ending)
    if ending.play is None:
        return replace(ending, method="wells", alive=multisets.alive(wells) + ending.alive)
    exact = ExactPlay(game, structure, multisets, effort)
    if (play := exact.find(wells)) is None:
        return Outcome("no", "wells", alive=exact.alive())
    return Outcome("yes", "wells", play + ending.play)
