"""One turn of a game on a whole board: place the piece, clear the rows, score or lose."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import TypeAlias

from reducer.board.moves import Frame, bits, frame
from reducer.tetris import RULES, Game, Placement, Play
from reducer.tetris.rules import outline

Trail: TypeAlias = "tuple[Trail, int, int] | None"
"""A play so far, last piece outermost: the trail before it, its shape, and its position."""

Successor = tuple[int, int, int, int]
"""A placement's shape and position, the board after it, and the points that it scores."""

_POINTS = {"rows": (0, 1, 2, 3, 4), "tetrises": (0, 0, 0, 0, 1), "pieces": (1, 1, 1, 1, 1), "empty": (0, 1, 1, 1, 1)}
_LETTERS = {outline(shape): letter for letter, piece in RULES["srs"].pieces.items() for shape in piece.shapes}


class Turns:
    """The rules and the objective of a game. A board is the set of its filled cells in `frame`.

    `points[n]` is the score of a piece that clears n rows. Under the objective `empty` it is the most that it can be.
    """

    def __init__(self, game: Game) -> None:
        self._game = game
        self.frame = frame(game.rule_set, game.width, game.height)
        self.start = self.frame.pack(game.board)
        self.losing = 0 if game.limit is None else self.frame.rows(game.limit, game.height)
        self.points = _POINTS[game.objective]

    def successors(self, board: int, letter: str, check: Callable[[], None] | None = None) -> Iterator[Successor]:
        """Every placement that does not lose. `check` is called while the piece's moves are explored."""
        frame, must_empty = self.frame, self._game.objective == "empty"
        forbidden = self.losing if self._game.loss == "before-clear" else 0
        for shape, positions in frame.resting(letter, board, check).items():
            for position in bits(positions):
                after, cleared = frame.clear(filled := board | shape << position)
                if not after & self.losing and not filled & forbidden:
                    yield shape, position, after, 0 if must_empty and after else self.points[len(cleared)]

    def play(self, trail: Trail) -> Play:
        placements = []
        while trail is not None:
            trail, shape, position = trail
            placements.append(_placement(self.frame, shape, position))
        return with_holds(self._game, tuple(reversed(placements)))


def choices(game: Game, played: int, waiting: str) -> set[tuple[str, str]]:
    """Each letter that can be placed after `played` pieces, with the letter that is then left waiting.

    With a hold the player always picks one of two: the one unplayed piece among the first `played` + 1, which is
    `waiting` (at first `game.pieces[:1]`), or the piece after those. Which one is in the hold makes no difference.
    """
    following = game.pieces[played + 1 : played + 2]
    return {(waiting, following), (following, waiting)} if game.hold and following else {(waiting, following)}


def with_holds(game: Game, play: Play) -> Play:
    """`play`, whose entries give cells in an order that a hold allows, with `hold` set where the player swaps."""
    if not game.hold:
        return play
    entries, waiting, held = [], game.pieces[:1], False
    for played, placement in enumerate(play):
        following, letter = game.pieces[played + 1 : played + 2], _LETTERS.get(outline(placement.cells or ((0, 0),)))
        swaps = letter != (following if held else waiting)
        entries.append(replace(placement, hold=swaps))
        waiting, held = following if letter == waiting else waiting, held or swaps
    return tuple(entries)


@lru_cache(maxsize=4096)
def _placement(frame: Frame, shape: int, position: int) -> Placement:
    return Placement(tuple(sorted(frame.cell(position + offset) for offset in bits(shape))))
