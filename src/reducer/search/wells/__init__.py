"""The search on wells: games in which a prefix of the queue must fill some regions exactly. See docs/wells.md."""

from reducer.search.wells.count import NoWells
from reducer.search.wells.layout import WellTables
from reducer.search.wells.search import STEPS, search_wells
from reducer.search.wells.structure import find_wells

__all__ = ["STEPS", "NoWells", "WellTables", "find_wells", "search_wells"]
