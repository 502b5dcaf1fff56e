"""From the finder's plan of a play to a real one, on the whole board with the exact moves."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reducer.board.counts import cheapest, deficits
from reducer.board.hold import choices
from reducer.board.moves import bits
from reducer.board.turns import Successor, Trail, Turns
from reducer.search.paths import find_path
from reducer.system.budget import Budget
from reducer.tetris import Cell, Game, Play

Plan = Sequence[tuple[str, tuple[Cell, ...]]]
"""Each piece with its cells on the starting board, as if no row cleared. A piece with no cells is to be dumped."""

_DETOURS = 60
"""The ending may try this many boards, beyond one for each of its pieces."""


class _Finish(NamedTuple):
    board: int
    score: int
    played: int
    waiting: str
    trail: Trail


class Finisher:
    """`dumps` holds the letters that can be put above the stack without covering a column that pieces must go down."""

    def __init__(self, game: Game, sealed: Sequence[Cell], budget: Budget) -> None:
        self._game, self._budget, self._turns = game, budget, Turns(game)
        frame, shafts = self._turns.frame, {x for x, _ in sealed}
        walls = [x for x in range(game.width) if game.board[-1] >> x & 1 and x not in shafts]
        self._walls = frame.pack([sum(1 << x for x in walls)] * game.height)
        self.dumps = {letter for letter in set(game.pieces) if self._dump(self._turns.start, letter, 0)}

    def finish(self, plan: Plan, waiting: str) -> Play | None:
        """A winning play that starts as the plan does, if a short search finds one."""
        turns, frame = self._turns, self._turns.frame
        pieces = [frame.at((x, y) for x, y in cells if y < frame.height) for _, cells in plan]
        board, score, later = turns.start, 0, sum(pieces)
        trail: Trail = None
        for played, (letter, _) in enumerate(plan):
            self._budget.check()
            found = [move for move in turns.successors(board, letter) if move[0] << move[1] == pieces[played]]
            move = next(iter(found), None) if plan[played][1] else self._dump(board, letter, later)
            if move is None:
                return None
            shape, position, after, points = move
            if cleared := frame.clear(board | shape << position)[1]:
                pieces, later = [frame.without_rows(p, cleared) for p in pieces], frame.without_rows(later, cleared)
            board, score, trail = after, score + points, (trail, shape, position)
        return self._end(_Finish(board, score, len(plan), waiting, trail))

    def _dump(self, board: int, letter: str, later: int) -> Successor | None:
        """The lowest placement on top of the walls that is out of the way of `later` pieces."""
        allowed = self._walls & ~later
        moves = [move for move in self._turns.successors(board, letter) if not move[0] << move[1] & ~allowed]
        return min(moves, key=self._height, default=None)

    def _height(self, move: Successor) -> int:
        return sum(self._turns.frame.cell(index)[1] for index in bits(move[0] << move[1]))

    def _end(self, start: _Finish) -> Play | None:
        """Depth first, the lowest placement first."""
        game, tries_left = self._game, len(self._game.pieces) - start.played + _DETOURS

        def successors(_: int, node: _Finish) -> Iterator[_Finish]:
            nonlocal tries_left
            if tries_left > 1 and self._enough(node):
                tries_left -= 1
                yield from self._after(node)

        path = find_path(start, lambda _, node: node.score >= game.k, successors, lambda node: node[:4])
        return self._turns.play(path[-1].trail) if path else None

    def _after(self, node: _Finish) -> Iterator[_Finish]:
        options = choices(self._game, node.played, node.waiting)
        moves = [(move, waiting) for letter, waiting in options for move in self._turns.successors(node.board, letter)]
        for (shape, position, board, points), waiting in sorted(moves, key=lambda entry: self._height(entry[0])):
            yield _Finish(board, node.score + points, node.played + 1, waiting, (node.trail, shape, position))

    def _enough(self, node: _Finish) -> bool:
        self._budget.check()
        game, width = self._game, self._game.width
        rows = (game.k - node.score) * (4 if game.objective == "tetrises" else 1)
        needed = cheapest(deficits(self._turns.frame.unpack(node.board), width), rows, width).cells
        return needed <= 4 * (len(game.pieces) - node.played)
