"""One turn of a game on a whole board: place the piece, clear the rows, score or lose."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TypeAlias

from reducer.board.hold import with_holds
from reducer.board.moves import Frame, bits, frame
from reducer.tetris import Game, Placement, Play

Trail: TypeAlias = "tuple[Trail, int, int] | None"
"""A play so far, last piece outermost: the trail before it, its shape, and its position."""

Successor = tuple[int, int, int, int]
"""A placement's shape and position, the board after it, and the points that it scores."""

_POINTS = {"rows": (0, 1, 2, 3, 4), "tetrises": (0, 0, 0, 0, 1), "pieces": (1, 1, 1, 1, 1), "empty": (0, 1, 1, 1, 1)}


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


@lru_cache(maxsize=4096)
def _placement(frame: Frame, shape: int, position: int) -> Placement:
    return Placement(tuple(sorted(frame.cell(position + offset) for offset in bits(shape))))
