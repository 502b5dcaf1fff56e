"""Routes for a replay."""

from collections.abc import Sequence

from reducer.board.router import Cells, Router
from reducer.system.budget import Budget
from reducer.tetris import Game


class Guide:
    """Reads the growing lists of a replay: the cells `fixed` by each entry, and the rows that it `cleared`.

    It catches up with them only when it is asked, so a play that gives its own moves pays nothing.
    """

    def __init__(self, game: Game, fixed: Sequence[Cells], cleared: Sequence[Sequence[int]], budget: Budget) -> None:
        self._game, self._fixed, self._cleared, self._budget = game, fixed, cleared, budget
        self._router: Router | None = None
        self._seen = 0

    def moves(self, letter: str, cells: Cells) -> str | None:
        """A trajectory of the next piece to `cells`, or None if there is none."""
        router = self._router = self._router or Router(self._game, self._budget)
        for index in range(self._seen, len(self._fixed)):
            router.fill(self._fixed[index])
            if self._cleared[index]:
                router.remove(self._cleared[index])
        self._seen = len(self._fixed)
        placement = router.route(letter, cells)
        return placement.moves if placement else None
