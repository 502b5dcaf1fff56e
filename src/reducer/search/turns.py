"""One turn of a game on a whole board: place the piece, clear the rows, score or lose."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TypeAlias

from reducer.search.moves import Frame, bits, frame
from reducer.tetris import Game, Placement, Play

Trail: TypeAlias = "tuple[Trail, int, int] | None"
"""A play so far, last piece outermost: the trail before it, its shape, and its position."""

Successor = tuple[int, int, int, int]
"""A placement's shape and position, the board after it, and the points that it scores."""


class Turns:
    """The rules and the objective of a game. A board is the set of its filled cells in `frame`."""

    def __init__(self, game: Game) -> None:
        self.frame = frame(game.rule_set, game.width, game.height)
        self.start = self.frame.pack(game.board)
        self.losing = 0 if game.limit is None else self.frame.rows(game.limit, game.height)
        self.points = {"rows": (0, 1, 2, 3, 4), "tetrises": (0, 0, 0, 0, 1), "pieces": (1, 1, 1, 1, 1)}[game.objective]

    def successors(self, board: int, letter: str, check: Callable[[], None] | None = None) -> Iterator[Successor]:
        """Every placement that does not lose. `check` is called while the piece's moves are explored."""
        frame = self.frame
        for shape, positions in frame.resting(letter, board, check).items():
            for position in bits(positions):
                after, cleared = frame.clear(board | shape << position)
                if not after & self.losing:
                    yield shape, position, after, self.points[len(cleared)]

    def play(self, trail: Trail) -> Play:
        placements = []
        while trail is not None:
            trail, shape, position = trail
            placements.append(_placement(self.frame, shape, position))
        return tuple(reversed(placements))


@lru_cache(maxsize=4096)
def _placement(frame: Frame, shape: int, position: int) -> Placement:
    return Placement(tuple(sorted(frame.cell(position + offset) for offset in bits(shape))))
