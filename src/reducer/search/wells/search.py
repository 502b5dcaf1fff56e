"""Decide a game that has wells: the prefix with granted moves, then the ending, then the prefix with exact moves."""

import contextlib
from collections.abc import Callable, Collection
from dataclasses import replace

from reducer.budget import Budget
from reducer.search.effort import Effort
from reducer.search.outcome import Outcome
from reducer.search.wells.exact import ExactPlay
from reducer.search.wells.multisets import Multisets
from reducer.search.wells.stages import SinglePieces, Stages, Stretches, TooManyStates, Wells
from reducer.search.wells.states import Atlas
from reducer.search.wells.strips import LINK, Geometry
from reducer.search.wells.structure import Structure
from reducer.tetris import RULES, Game

STEPS = ("wells", "symmetry", "windows", "lookahead", "height", "stretches", "finish", "itineraries")

LOOKAHEAD = 2
"""Pieces after the present one that the wells must be able to share out."""

Atlases = dict[Geometry, Atlas]

_KEPT = 1_000_000
"""States and verdicts that are kept from one game for the next."""


def search_wells(
    game: Game,
    structure: Structure,
    effort: Effort,
    without: Collection[str],
    atlases: Atlases,
    decide_ending: Callable[[Game], Outcome],
) -> Outcome:
    """Decide `game`, given its structure. Raises OutOfBudget."""
    words, wells = start(structure, without, atlases, effort.budget)
    stages = find_stages(words, wells, without, effort.budget)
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


def start(structure: Structure, without: Collection[str], atlases: Atlases, budget: Budget) -> tuple[list[str], Wells]:
    """Each piece of the prefix with those that the lookahead sees after it, and the empty wells."""
    if sum(map(len, atlases.values())) > _KEPT:
        atlases.clear()
    prefix, depth = structure.prefix, 0 if "lookahead" in without else LOOKAHEAD
    letters, wells = "".join(sorted(set(prefix))), []
    for well in structure.wells:
        radius = len(well.cells) if "height" in without else depth * LINK
        geometry = Geometry(RULES[structure.ending.rules], letters, well.width, "windows" not in without, radius)
        if geometry not in atlases:
            atlases[geometry] = Atlas(geometry, budget)
        atlases[geometry].strips.budget = budget
        wells.append(atlases[geometry].start(well))
    return [prefix[piece : piece + depth + 1] for piece in range(len(prefix))], tuple(wells)


def find_stages(words: list[str], wells: Wells, without: Collection[str], budget: Budget) -> Stages:
    if "stretches" not in without:
        with contextlib.suppress(TooManyStates):
            return Stretches(words, wells, 500 + 2 * sum(state.height for state in set(wells)), budget)
    return SinglePieces(words)
