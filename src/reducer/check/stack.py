"""The board of a replay. It changes in place, so that a piece costs the same on a board of any size."""

from reducer.check.moves import Cells, Moves, Position
from reducer.tetris import Game
from reducer.tetris.rules import RuleSet


class Stack:
    """`columns[x][y]` is 1 where the cell is filled. Columns end at their highest filled cell, `top` at most."""

    def __init__(self, game: Game) -> None:
        cells = "".join(reversed(game.rows)).encode().translate(bytes.maketrans(b".#", b"\0\1"))
        self.columns = [bytearray(cells[x :: game.width].rstrip(b"\0")) for x in range(game.width)]
        self.height, self.top = game.height, max(map(len, self.columns))
        self._last_gap = self.columns[0]

    def fix(self, cells: Cells) -> tuple[int, ...]:
        """Fill `cells` and let the full rows vanish. Returns the y of each."""
        for x, y in cells:
            column = self.columns[x]
            if y >= len(column):
                column += bytes(y + 1 - len(column))
            if y >= self.top:
                self.top = y + 1
            column[y] = 1
        cleared = sorted({y for _, y in cells if self._is_full(y)})
        for y in reversed(cleared):
            for column in self.columns:
                if 2 * y < len(column):  # as `del column[y]`, but it moves the shorter side
                    column[: y + 1] = column[:y]
                else:
                    del column[y]
                del column[column.rfind(1) + 1 :]
            self.top = max(map(len, self.columns))
        return tuple(cleared)

    def _is_full(self, y: int) -> bool:
        """The column that last showed a gap is asked first, which mostly spares the others."""
        if y >= len(self._last_gap) or not self._last_gap[y]:
            return False
        for column in self.columns:
            if y >= len(column) or not column[y]:
                self._last_gap = column
                return False
        return True


class StackMover(Moves):
    """One kind of piece on a stack, as it stands at the time of each call."""

    def __init__(self, stack: Stack, rules: RuleSet, letter: str) -> None:
        super().__init__(len(stack.columns), stack.height, rules, letter)
        self._stack, self._columns = stack, stack.columns
        self._lowest = [min(dy for _, dy in shape) for shape in self.piece.shapes]

    def fits(self, position: Position) -> bool:
        x, y, orientation = position
        columns, width, height = self._columns, self.width, self.height
        for dx, dy in self.shapes[orientation]:
            u, v = x + dx, y + dy
            if not (0 <= u < width and 0 <= v < height) or (v < len(columns[u]) and columns[u][v]):
                return False
        return True

    def fall(self, position: Position) -> Position:
        x, y, orientation = position
        rest = -self._lowest[orientation]
        for dx, dy in self.shapes[orientation]:
            column = self._columns[x + dx]
            floor = len(column) if y + dy >= len(column) else column.rfind(1, 0, y + dy) + 1
            if floor - dy > rest:
                rest = floor - dy
        return x, rest, orientation

    def is_above_stack(self, position: Position) -> bool:
        _, y, orientation = position
        return y + self._lowest[orientation] >= self._stack.top
