"""The order of the pieces under a hold.

After n pieces, just one of the first n + 1 in the queue is unplayed. It is **waiting**, and at first it is
`game.pieces[:1]`. With a hold the player places either that one or the piece after those. Which of the two is in the
hold makes no difference, so a search keeps only the waiting letter, and `with_holds` marks the swaps afterwards.
"""

from functools import lru_cache

from reducer.tetris import RULES, Cell, Game, Placement, Play
from reducer.tetris.rules import outline

_LETTERS = {outline(shape): letter for letter, piece in RULES["srs"].pieces.items() for shape in piece.shapes}


def choices(game: Game, played: int, waiting: str) -> list[tuple[str, str]]:
    """Each letter that can be placed after `played` pieces, in alphabetical order, with the one left waiting."""
    following = game.pieces[played + 1 : played + 2]
    if game.hold and following and following != waiting:
        return sorted([(waiting, following), (following, waiting)])
    return [(waiting, following)] if waiting else []


def with_holds(game: Game, play: Play) -> Play:
    """`play`, whose entries give cells in an order that a hold allows, with `hold` set where the player swaps."""
    if not game.hold:
        return play
    entries, waiting, held = [], game.pieces[:1], False
    for played, placement in enumerate(play):
        following, letter = game.pieces[played + 1 : played + 2], _letter(placement.cells)
        swaps = letter != (following if held else waiting)
        entries.append(placement if placement.hold == swaps else Placement(placement.cells, placement.moves, swaps))
        waiting, held = following if letter == waiting else waiting, held or swaps
    return tuple(entries)


@lru_cache(maxsize=4096)
def _letter(cells: tuple[Cell, ...] | None) -> str | None:
    return _LETTERS.get(outline(cells)) if cells else None
