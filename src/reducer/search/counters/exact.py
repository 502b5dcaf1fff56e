"""Turn a choice of loads into a real play, on the whole board and with the exact moves."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reducer.board.moves import bits
from reducer.board.turns import Trail, Turns
from reducer.search.counters.columns import Columns, cells_of
from reducer.search.counters.stretches import End, Load, State, Stretches, changed
from reducer.search.counters.tops import Move, Tops
from reducer.search.effort import Effort
from reducer.search.paths import find_path
from reducer.tetris import Game


class Position(NamedTuple):
    """The rest of the stretch still owes the counters the load `owed`. `trail` led to the real `board`."""

    state: State
    owed: Load
    board: int
    trail: Trail


class ExactPlay:
    def __init__(self, game: Game, columns: Columns, tops: Tops, turns: Turns, effort: Effort) -> None:
        self._game, self._columns, self._tops, self._turns, self._effort = game, columns, tops, turns, effort

    def find(self, end: End, stretches: Stretches, chosen: Sequence[Load]) -> Position | None:
        """Where a real play with these loads ends. None if the rules allow none, which says nothing of other loads."""
        owed = dict(zip(stretches.cuts, chosen, strict=False))

        def successors(piece: int, at: Position) -> Iterator[Position]:
            self._effort.visit(piece, 1)
            letter = self._game.pieces[piece]
            legal = {found[0] << found[1]: found for found in self._turns.successors(at.board, letter)}
            for move in self._tops.moves(letter, at.state.top).moves:
                state, left = at.state.after(move), changed(at.owed, move.uses, -1)
                if left in stretches.loads[piece].get(state, ()) and (found := legal.get(self._cells(move, at.board))):
                    shape, position, board, _ = found
                    yield Position(state, owed.get(piece + 1, left), board, (at.trail, shape, position))

        start = Position(State(self._tops.start, 0), chosen[0], self._turns.start, None)
        path = find_path(start, end.pieces, successors, lambda at: at[:3])
        return path[-1] if path else None

    def _cells(self, move: Move, board: int) -> int:
        """The piece on the whole board. An I that goes into a counter lands on those before it."""
        whole = self._turns.frame
        if move.uses is not None and move.piece == self._tops.windows[move.uses]:
            counter = self._columns.counters[move.uses]
            floor = counter.floor + (board & cells_of(whole, counter.x, counter.floor, counter.mouth)).bit_count()
            return cells_of(whole, counter.x, floor, floor + 4)
        return sum(1 << whole.index(x, self._columns.base + y) for x, y in map(self._tops.frame.cell, bits(move.piece)))
