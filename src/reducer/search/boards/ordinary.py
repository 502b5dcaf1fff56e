"""The search on whole boards."""

import math
from collections.abc import Collection

from reducer.search.boards.branching import Brancher
from reducer.search.boards.depth_first import DepthFirst
from reducer.search.boards.shared import Shared
from reducer.search.effort import Effort
from reducer.search.outcome import Outcome
from reducer.tetris import Game


def search_boards(game: Game, effort: Effort, without: Collection[str], shared: Shared) -> Outcome:
    """Decide `game`. The play of a yes has cells only. Raises OutOfBudget."""
    if game.k == 0:
        return Outcome("yes", "boards", ())
    brancher = Brancher(game, effort.budget, without)
    turns = brancher.turns
    cells = turns.frame.everything.bit_length()
    search = DepthFirst(
        brancher.successors, turns.start, game.k, len(brancher.queue), cells, "transpositions" not in without
    )
    search.run(effort, math.inf)
    if search.win is None:
        return Outcome("no", "boards", alive=tuple(search.alive))
    return Outcome("yes", "boards", turns.play(search.win))
