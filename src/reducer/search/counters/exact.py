"""Turn a choice of loads into a real play, on the whole board and with the exact moves."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reducer.board.turns import Trail, Turns
from reducer.search.counters.segments import Load, ScoredTop, Segments, changed
from reducer.search.counters.tops import TopMove, Tops
from reducer.search.effort import Effort
from reducer.search.paths import find_path
from reducer.tetris import Game


class RealState(NamedTuple):
    """The rest of the segment still owes the counters the load `owed`. `trail` led to the real `board`."""

    state: ScoredTop
    owed: Load
    board: int
    trail: Trail


def follow_exactly(
    game: Game, tops: Tops, turns: Turns, segments: Segments, chosen: Sequence[Load], effort: Effort
) -> RealState | None:
    """Where a real play with these loads ends. None if the rules allow none, which says nothing of other loads."""
    owed, whole, columns = dict(zip(segments.cuts, chosen, strict=False)), turns.frame, tops.columns

    def cells(move: TopMove, board: int) -> int:
        """The piece on the whole board. An I that goes into a counter lands on those before it."""
        if move.uses is not None and move.piece == tops.windows[move.uses]:
            counter = columns.counters[move.uses]
            floor = counter.floor + (board & whole.column(counter.x, counter.floor, counter.mouth)).bit_count()
            return whole.column(counter.x, floor, floor + 4)
        return whole.at((x, columns.base + y) for x, y in tops.frame.cells(move.piece))

    def successors(piece: int, at: RealState) -> Iterator[RealState]:
        effort.visit(piece, 1)
        letter = game.pieces[piece]
        legal = {found[0] << found[1]: found for found in turns.successors(at.board, letter)}
        for move in tops.moves(letter, at.state.top).moves:
            state, left = at.state.after(move), changed(at.owed, move.uses, -1)
            if left in segments.loads[piece].get(state, ()) and (found := legal.get(cells(move, at.board))):
                shape, position, board, _ = found
                yield RealState(state, owed.get(piece + 1, left), board, (at.trail, shape, position))

    start = RealState(ScoredTop(tops.start, 0), chosen[0], turns.start, None)
    path = find_path(start, lambda piece, _: piece == segments.cuts[-1], successors, lambda at: at[:3])
    return path[-1] if path else None
