"""The search on wells: games in which a prefix of the queue must fill some regions exactly. See docs/search.md."""

from reducer.search.wells.count import NoWells
from reducer.search.wells.layout import Atlases
from reducer.search.wells.search import STEPS, search_wells
from reducer.search.wells.structure import find_wells

__all__ = ["STEPS", "Atlases", "NoWells", "find_wells", "search_wells"]
