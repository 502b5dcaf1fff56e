"""Tops: boards that do not say how full their counters are, and the moves between them.

A top shows the highest four cells of each counter, and shows them empty until a piece tells otherwise. That board is
no fuller than the real one, so granted moves on it include every real move. A real placement is one of four kinds:

- It has no cell in a counter, and rests on something that the top shows.
- It is an I that goes wholly into a counter. That uses one of its capacity, and the top stays as it is.
- It pokes into a counter. There was room for one more I, and now nothing can get in, so that also uses one.
- It rests on the pieces in a counter, and on nothing else. That counter is full, and the top shows it from now on.
"""

from collections import defaultdict
from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from reducer.board.moves import at_rest, frame
from reducer.board.turns import Turns
from reducer.search.counters.columns import Columns
from reducer.tetris import Game


class TopMove(NamedTuple):
    """A `piece` takes the top `before` to the top `after`, scores `points`, and perhaps `uses` a counter."""

    before: int
    piece: int
    uses: int | None
    points: int
    after: int


class TopMoves(NamedTuple):
    """All `moves` of one piece on one top, unless at least `danger` earlier I pieces have gone into counters.

    From then on the piece might clear a row under the line.
    """

    moves: list[TopMove]
    danger: float


class Tops:
    """A top is the set of its filled cells in `frame`, which starts at the base.

    `windows` are the cells that it shows of each counter, and `into[letter, top]` the moves found that lead to it.
    """

    def __init__(self, game: Game, columns: Columns, turns: Turns) -> None:
        self._game, self.columns, self._points, base = game, columns, turns.points, columns.base
        self.frame = board = frame(game.rule_set, game.width, game.height - base)
        self.windows = [board.column(c.x, c.mouth - 4 - base, c.mouth - base) for c in columns.counters]
        self._all_windows = sum(self.windows)
        self.start = board.pack(game.board[base:])
        self.start |= sum(board.column(c.x, c.floor - base, c.mouth - 4 - base) for c in columns.counters)
        self._low, self._losing = board.rows(0, columns.line - base), board.rows((game.limit or 0) - base, board.height)
        whole = turns.frame
        counted = sum(whole.column(c.x, c.floor, c.mouth) for c in columns.counters)
        unlocked = [y for y in whole.clear(turns.start | counted)[1] if y < base]
        self._deep_cost = min((self._cost(y, 0) for y in unlocked), default=inf)
        self._moves: dict[tuple[str, int], TopMoves] = {}
        self.into: defaultdict[tuple[str, int], list[TopMove]] = defaultdict(list)

    def full(self, top: int) -> frozenset[int]:
        """The counters that a top shows to be full."""
        return frozenset(number for number, window in enumerate(self.windows) if top & window == window)

    def moves(self, letter: str, top: int) -> TopMoves:
        if (known := self._moves.get((letter, top))) is None:
            moves, danger = [], inf
            for piece, filled, uses in self._placements(letter, top):
                if piece & self._low:
                    danger = min(danger, self._danger(filled, swallowed=not filled & piece))
                above, cleared = self.frame.clear(filled & ~self._low)
                if not (above if self._game.loss == "after-clear" else filled) & self._losing:
                    points = 0 if self._game.objective == "empty" else self._points[len(cleared)]
                    moves.append(TopMove(top, piece, uses, points, above | filled & self._low))
                    self.into[letter, moves[-1].after].append(moves[-1])
            known = self._moves[letter, top] = TopMoves(moves, danger)
        return known

    def _placements(self, letter: str, top: int) -> Iterator[tuple[int, int, int | None]]:
        """The cells of each placement, the top with it before any row goes, and the counter that it uses."""
        board, free = self.frame, self.frame.everything ^ top
        fits, outside = board.fits(letter, free), board.fits(letter, free & ~self._all_windows)
        reached = zip(board.granted(letter, fits, board.entry(letter, fits)), fits, outside, strict=True)
        resting = [at_rest(here, fit) | at_rest(here & out, out) for here, fit, out in reached]
        for piece in board.pieces(letter, resting):
            touched = [n for n, window in enumerate(self.windows) if window & piece] if piece & self._low else []
            if touched:
                yield piece, top if piece == self.windows[touched[0]] else top | piece, touched[0]
            elif piece << 1 & ~free:
                yield piece, top | piece, None
            else:
                yield from ((piece, top | piece | window, None) for window in self.windows if window & piece << 1)

    def _danger(self, filled: int, swallowed: bool) -> float:
        """The fewest earlier I pieces in counters with which a row under the line might now be full."""
        rows = self.frame.clear((filled | self._all_windows) & self._low)[1]
        cost = min((self._cost(self.columns.base + y, filled) for y in rows), default=inf)
        return min(cost, self._deep_cost) - 1 if swallowed else cost

    def _cost(self, y: int, filled: int) -> int:
        """The I pieces that it takes to fill the counters' cells in row y, but for those that their windows show."""
        base = self.columns.base
        shown = filled & self.frame.rows(y - base, y - base + 1)
        return sum(
            (y - counter.floor) // 4 + 1
            for counter, window in zip(self.columns.counters, self.windows, strict=True)
            if counter.floor <= y < counter.mouth and not shown & window
        )
