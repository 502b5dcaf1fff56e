"""Set up the search on wells: the starting states, how far to look ahead, and the stages."""

from collections.abc import Collection
from dataclasses import replace

from reducer.search.effort import Effort
from reducer.search.wells.stages import SinglePieces, Stages, TooManyStates, Wells
from reducer.search.wells.states import Atlas
from reducer.search.wells.stretches import Stretches
from reducer.search.wells.strips import LINK, Geometry
from reducer.search.wells.structure import Structure
from reducer.search.wells.views import Folds, Hanging
from reducer.search.wells.words import Words
from reducer.system.budget import Budget

LOOKAHEAD = 2
"""Pieces after the present one that the wells must be able to share out."""

_KEPT = 1_000_000
"""States and verdicts that are kept from one game for the next."""


class Atlases(dict[Geometry, Folds]):
    """All that is known of wells, whatever their game."""


def lay_out(structure: Structure, without: Collection[str], atlases: Atlases, effort: Effort) -> tuple[Wells, Stages]:
    """The empty wells and the stages of the prefix.

    Where a word lets its piece hang at any height, it is given one piece more. If the piece still hangs, every height
    has to be listed, so the wells are not folded.
    """
    if sum(len(folds.atlas) for folds in atlases.values()) > _KEPT:
        atlases.clear()
    words = Words(structure.prefix, 0 if "lookahead" in without else LOOKAHEAD)
    fold = "repeats" not in without and "height" not in without
    while "stretches" not in without:
        wells = _start(structure, words, without, fold, atlases, effort.budget)
        try:
            return wells, Stretches(words, wells, 500 + 2 * sum(view.state.height for view, _ in set(wells)), effort)
        except Hanging as hanging:
            if words.can_grow(hanging.word):
                words = replace(words, longer=words.longer | {hanging.word})
            else:
                fold = False
        except TooManyStates:
            break
    return _start(structure, words, without, False, atlases, effort.budget), SinglePieces(words)


def _start(
    structure: Structure, words: Words, without: Collection[str], fold: bool, atlases: Atlases, budget: Budget
) -> Wells:
    """The empty wells, each in the atlas of its geometry. Without "height", one strip holds a whole well."""
    rules, letters, wells = structure.ending.rule_set, "".join(sorted(set(structure.prefix))), []
    for well in structure.wells:
        radius = well.height if "height" in without else LINK * (words.depth + bool(words.longer))
        geometry = Geometry(rules, letters, well.width, "windows" not in without, radius)
        if geometry not in atlases:
            atlases[geometry] = Folds(Atlas(geometry, budget))
        atlases[geometry].atlas.strips.budget = budget
        wells.append(atlases[geometry].start(well, fold))
    return tuple(wells)
