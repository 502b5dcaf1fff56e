"""A second engine, for small games: the game as CNF. It shares no moves and no pruning with the other searches."""

from reducer.search.sat.encoding import encode_game
from reducer.search.sat.engine import search_sat

__all__ = ["encode_game", "search_sat"]
