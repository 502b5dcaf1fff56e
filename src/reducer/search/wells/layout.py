"""Set up the search on wells: the starting states, how far to look ahead, and the stages."""

from collections.abc import Callable, Collection

from reducer.budget import Budget
from reducer.search.effort import Effort
from reducer.search.wells.stages import SinglePieces, Stages, Stretches, TooManyStates, Wells
from reducer.search.wells.states import Atlas
from reducer.search.wells.strips import LINK, Geometry
from reducer.search.wells.structure import Structure

LOOKAHEAD = 2
"""Pieces after the present one that the wells must be able to share out."""

Atlases = dict[Geometry, Atlas]

_KEPT = 1_000_000
"""States and verdicts that are kept from one game for the next."""


class _LookFurther(Exception):
    """A piece could hang at any height of a well."""


def lay_out(structure: Structure, without: Collection[str], atlases: Atlases, effort: Effort) -> tuple[Wells, Stages]:
    """The empty wells and the stages of the prefix.

    A word is a piece with those that the lookahead sees after it. Where a word lets its piece hang at any height,
    it is given one piece more before the heights are listed.
    """
    if sum(map(len, atlases.values())) > _KEPT:
        atlases.clear()
    prefix, depth = structure.prefix, 0 if "lookahead" in without else LOOKAHEAD
    short = [prefix[piece : piece + depth + 1] for piece in range(len(prefix))]
    longer: set[str] = set()

    def before_walking(word: str) -> None:
        if len(word) == depth + 1 > 1 and word not in longer:
            longer.add(word)
            raise _LookFurther

    words = short
    while True:
        radius = None if "height" in without else LINK * (depth + bool(longer))
        wells = _start(structure, radius, "windows" not in without, atlases, effort.budget, before_walking)
        try:
            if "stretches" not in without:
                return wells, Stretches(words, wells, 500 + 2 * sum(state.height for state in set(wells)), effort)
        except _LookFurther:
            words = [prefix[piece : piece + len(word) + (word in longer)] for piece, word in enumerate(short)]
            continue
        except TooManyStates:
            pass
        finally:
            for state in wells:
                state.atlas.before_walking = lambda word: None
        return wells, SinglePieces(words)


def _start(
    structure: Structure,
    radius: int | None,
    windows: bool,
    atlases: Atlases,
    budget: Budget,
    before_walking: Callable[[str], None],
) -> Wells:
    """The empty wells, each in the atlas of its geometry. With no radius, one strip holds a whole well."""
    rules, letters, wells = structure.ending.rule_set, "".join(sorted(set(structure.prefix))), []
    for well in structure.wells:
        geometry = Geometry(rules, letters, well.width, windows, len(well.cells) if radius is None else radius)
        if geometry not in atlases:
            atlases[geometry] = Atlas(geometry, budget)
        atlas = atlases[geometry]
        atlas.strips.budget, atlas.before_walking = budget, before_walking
        wells.append(atlas.start(well))
    return tuple(wells)
