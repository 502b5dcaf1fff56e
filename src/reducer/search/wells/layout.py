"""Set up the search on wells: the starting states, how far to look ahead, and the stages."""

from collections.abc import Collection
from dataclasses import replace

from reducer.search.effort import Effort
from reducer.search.wells.looks import Looks
from reducer.search.wells.memo import Memo
from reducer.search.wells.rows import RowLists
from reducer.search.wells.stages import Stages, TooManyStates, Wells
from reducer.search.wells.stretches import Stretches
from reducer.search.wells.strips import LINK, Geometry, Strips
from reducer.search.wells.structure import Structure
from reducer.search.wells.views import Folds, Hanging
from reducer.search.wells.words import PrefixWords

LOOKAHEAD = 2
"""Pieces after the present one that the wells must be able to share out."""

_KEPT = 600_000
"""Answers and rows that are kept from one game for the next."""


class WellTables:
    """All that is known of wells, whatever their game."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self.memo, self._folds = Memo(), dict[Geometry, Folds]()

    def size(self) -> int:
        return sum(map(len, self.memo.answers.values())) + sum(len(folds.lists) for folds in self._folds.values())

    def empty_wells(self, structure: Structure, words: PrefixWords, without: Collection[str], fold: bool) -> Wells:
        """A search starts here, and has used no answer yet. Without "height", one strip holds a whole well."""
        rules, letters, wells = structure.ending.rule_set, "".join(sorted(set(structure.prefix))), []
        for well in structure.wells:
            radius = well.height if "height" in without else LINK * (words.depth + bool(words.longer))
            geometry = Geometry(rules, letters, well.width, "windows" not in without, radius)
            if geometry not in self._folds:
                self._folds[geometry] = Folds(RowLists(Looks(Strips(geometry, self.memo))))
            wells.append(self._folds[geometry].start(well, fold))
        self.memo.used = set()
        return tuple(wells)


def lay_out(structure: Structure, without: Collection[str], tables: WellTables, effort: Effort) -> tuple[Wells, Stages]:
    """The empty wells and the stages of the prefix.

    Where a word lets its piece hang at any height, it is given one piece more. If the piece still hangs, every height
    has to be listed, so the wells are not folded.
    """
    if tables.size() > _KEPT:
        tables.forget()
    tables.memo.budget = effort.budget
    words = PrefixWords(structure.prefix, 0 if "lookahead" in without else LOOKAHEAD)
    fold = "repeats" not in without and "height" not in without
    while "stretches" not in without:
        wells = tables.empty_wells(structure, words, without, fold)
        try:
            most = 500 + 2 * sum(view.rows.height for view, _ in set(wells))
            return wells, Stretches(words, wells, most, effort)
        except Hanging as hanging:
            if words.is_longest(hanging.word):
                fold = False
            else:
                words = replace(words, longer=words.longer | {hanging.word})
        except TooManyStates:
            break
    return tables.empty_wells(structure, words, without, False), Stages(words)
