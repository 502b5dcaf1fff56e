"""Decide a game whose wells branch: find the corridor, then follow the prefix through the rooms, then the ending."""

from reducer.board.moves import frame
from reducer.search.chambers import log
from reducer.search.chambers.corridor import Corridor, corridors
from reducer.search.chambers.panes import Panes
from reducer.search.chambers.rooms import Rooms
from reducer.search.chambers.walk import PrefixWalk
from reducer.search.outcome import Argument, Outcome, Unsuited
from reducer.search.task import Task
from reducer.search.wells import find_wells
from reducer.search.wells.log import claim
from reducer.search.wells.structure import Well
from reducer.tetris import Placement

STEPS = ("corridor", "shut", "tidy")

MOST_PIECES = 3000
"""Each state is a whole board, so a longer queue is left to the search on wells."""

BESIDE = 4
"""A well branches if it has two parts side by side in so many rows running."""


def search_chambers(task: Task) -> Outcome:
    """Raises Unsuited and OutOfBudget."""
    game, effort = task.game, task.effort
    if len(game.pieces) > MOST_PIECES:
        raise Unsuited(f"the queue has over {MOST_PIECES:,} pieces")
    structure = find_wells(game, effort.budget)
    if not any(map(_branches, structure.wells)):
        raise Unsuited("no well branches")
    board = frame(game.rule_set, game.width, game.height)
    free = board.everything ^ board.pack(game.board)
    panes = Panes(board, free, free & board.pack(structure.ending.board), effort.budget)
    corridor = _narrowest(structure.prefix, panes, "corridor" not in task.without)
    rooms = Rooms(panes, corridor, task.without)
    tidy, walk = (
        PrefixWalk(moves, panes, structure.prefix, effort) for moves in (rooms.tidy_successors, rooms.successors)
    )
    if (pieces := ("tidy" not in task.without and tidy.with_exact_moves()) or walk.with_exact_moves()) is None:
        why = Argument("chambers", lambda: log.steps(structure, panes, corridor, walk))
        return Outcome("no", "chambers", alive=walk.alive(), argument=why)
    ending = task.decide_ending(structure.ending)
    if ending.play is None:
        return Outcome("no", "chambers", argument=ending.argument and ending.argument.after("ending", claim(structure)))
    return Outcome("yes", "chambers", tuple(Placement(board.cells(piece)) for piece in pieces) + ending.play)


def _branches(well: Well) -> bool:
    split = bytes((row & ~(row << 1)).bit_count() > 1 for row in well.cells)  # a row with several left edges
    return bytes([True] * BESIDE) in split


def _narrowest(prefix: str, panes: Panes, wanted: bool) -> Corridor:
    """The corridor with the fewest cells to spare."""
    whole = Corridor(prefix, len(prefix), panes.wells)
    found = corridors(prefix, panes) if wanted else ()
    return min([*found, whole], key=lambda corridor: corridor.cells.bit_count() - corridor.late_cells)
