"""Cover every play on whole boards, with the exact moves, and drop the boards that have too many stranded cells."""

from reducer.board.moves import can_jump
from reducer.board.turns import Trail, Turns
from reducer.search.effort import Effort
from reducer.search.outcome import Argument, Outcome, Unsuited
from reducer.search.spare.stranded import Shaft
from reducer.tetris import Game


class Exhaustion:
    """A search, piece by piece, that can be stopped and taken up again. Raises Unsuited."""

    def __init__(self, game: Game, effort: Effort) -> None:
        if game.hold:
            raise Unsuited("a held piece can fill holes after the rows have cleared")
        if can_jump(game.rule_set):
            raise Unsuited("a kick can jump a wall")
        if game.objective != "rows":
            raise Unsuited(f"no exhaustion for the objective {game.objective}")
        self._game, self._effort, self._turns = game, effort, Turns(game)
        start = self._turns.start
        self._shaft = max((Shaft(self._turns.frame, x) for x in range(game.width)), key=lambda one: one.depth(start))
        self.allowance = self._shaft.allowance(start, game.pieces, game.k)
        self._alive: list[int] = []
        self._layer: dict[tuple[int, int], Trail] = {}
        if not self._shaft.hopeless(start, game.pieces, game.k):
            self._layer[start, 0] = None

    def run(self, width: float) -> Outcome | None:
        """The yes or no, or None as soon as more than `width` boards are alive at once."""
        game = self._game
        while self._layer:
            if len(self._layer) > width:
                return None
            played, seen = len(self._alive), set()
            layer: dict[tuple[int, int], Trail] = {}
            self._alive.append(len(self._layer))
            rest = game.pieces[played + 1 :]
            for (board, score), trail in self._layer.items():
                self._effort.visit(played, len(self._layer))
                for shape, position, after, points in self._turns.successors(board, game.pieces[played]):
                    if score + points >= game.k:
                        return Outcome("yes", "spare", self._turns.play((trail, shape, position)))
                    if (state := (after, score + points)) not in seen:
                        seen.add(state)
                        self._effort.budget.check()
                        if not self._shaft.hopeless(after, rest, game.k - score - points):
                            layer[state] = trail, shape, position
            self._layer = layer
        lines = [{"shaft": self._shaft.x}, {"alive": self._alive}]
        return Outcome("no", "spare", alive=tuple(self._alive), argument=Argument("stranded", lambda: lines))
