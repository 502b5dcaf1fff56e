"""The router's board, and one piece's moves on it. A position is the x and y of the pivot, and the orientation."""

from collections.abc import Iterable, Iterator

from reducer.tetris import Cell, Game

Position = tuple[int, int, int]
Route = list[tuple[str, int]]
"""Moves with their counts."""

SIDEWAYS = {"L": -1, "R": 1}
_QUARTERS = {1: "C", 2: "F", 3: "A"}
_BYTES = bytes.maketrans(b".#", b"\0\1")


class Grid:
    """A byte for each cell, column by column. A column ends at its highest filled cell, at or below `sky`."""

    def __init__(self, game: Game) -> None:
        self.width, self.height = game.width, game.height
        cells = "".join(reversed(game.rows)).encode().translate(_BYTES)
        self.columns = [bytearray(cells[x :: game.width].rstrip(b"\0")) for x in range(game.width)]
        self.sky = len(game.rows)

    def fill(self, cells: Iterable[Cell]) -> None:
        """No row clears."""
        for x, y in cells:
            column = self.columns[x]
            if y >= len(column):
                column += bytes(y + 1 - len(column))
            if y >= self.sky:
                self.sky = y + 1
            column[y] = 1

    def unfill(self, cells: Iterable[Cell]) -> None:
        for x, y in cells:
            column = self.columns[x]
            column[y] = 0
            del column[column.rfind(1) + 1 :]

    def remove(self, rows: Iterable[int]) -> None:
        """Let these full rows vanish. Python drops the front of a bytearray for nothing, so the shorter side moves."""
        for y in sorted(rows, reverse=True):
            for column in self.columns:
                if 2 * y < len(column):
                    column[: y + 1] = column[:y]
                else:
                    del column[y]
                del column[column.rfind(1) + 1 :]
            self.sky -= 1


class Pilot:
    """Steers one kind of piece on a grid, by the game's exact rules."""

    def __init__(self, grid: Grid, game: Game, letter: str) -> None:
        rules = game.rule_set
        self._grid, self._columns = grid, grid.columns
        self.shapes, self._falls = rules.pieces[letter].shapes, rules.movement == "fall"
        self._lowest = [min(y for _, y in shape) for shape in self.shapes]
        self._left = [-min(shape)[0] for shape in self.shapes]
        self._right = [grid.width - 1 - max(shape)[0] for shape in self.shapes]
        self._top = [grid.height - 1 - max(y for _, y in shape) for shape in self.shapes]
        self.turns = {(a, _QUARTERS[(b - a) % 4]): (b, kicks) for (a, b), kicks in rules.pieces[letter].kicks.items()}

    def fits(self, x: int, y: int, o: int) -> bool:
        if not (-self._lowest[o] <= y <= self._top[o] and self._left[o] <= x <= self._right[o]):
            return False
        for u, v in self.shapes[o] if y + self._lowest[o] < self._grid.sky else ():
            column = self._columns[x + u]
            if y + v < len(column) and column[y + v]:
                return False
        return True

    def floor(self, x: int, y: int, o: int) -> int:
        """The y at which a piece that fits here comes to rest."""
        rest = -self._lowest[o]
        for u, v in self.shapes[o]:
            column = self._columns[x + u]
            if len(column) - v > rest and (stop := column.rfind(1, 0, y + v) + 1 - v) > rest:
                rest = stop
        return rest

    def ceiling(self, x: int, y: int, o: int) -> int:
        """The highest y from which the piece falls through this position, in which it fits."""
        above = [(self._columns[x + u].find(1, y + v), v) for u, v in self.shapes[o]]
        return min([self._top[o], *(filled - 1 - v for filled, v in above if filled >= 0)])

    def enter(self, x: int, o: int) -> Position | None:
        y = self._top[o]
        if not self.fits(x, y, o):
            return None
        return x, self.floor(x, y, o) if self._falls else y, o

    def steer(self, position: Position, route: Route) -> Position | None:
        """Where `route` leads, or None if it is blocked. A fall, or a slide above the stack, is one step."""
        x, y, o = position
        for move, count in route:
            if move == "D":
                if count < 0 or y - count < self.floor(x, y, o):
                    return None
                y -= count
                continue
            side = SIDEWAYS.get(move)
            if side and count > 1 and not self._falls and y + self._lowest[o] >= self._grid.sky:
                side, count = side * count, 1
            for _ in range(count):
                end, kicks = (o, ((side, 0),)) if side else self.turns.get((o, move), (o, ()))
                for u, v in kicks:
                    if self.fits(x + u, y + v, end):
                        x, y, o = x + u, y + v, end
                        break
                else:
                    return None
                if self._falls:
                    y = self.floor(x, y, o)
        return x, y, o

    def steps_to(self, position: Position) -> Iterator[tuple[Position, tuple[str, int]]]:
        """Every position one move before this one, under free movement; and the start of the longest fall to it."""
        x, y, o = position
        if (top := self.ceiling(x, y, o)) > y:
            yield (x, top, o), ("D", top - y)
            yield (x, y + 1, o), ("D", 1)
        for move, side in SIDEWAYS.items():
            if self.fits(x - side, y, o):
                yield (x - side, y, o), (move, 1)
        for (start, move), (end, kicks) in self.turns.items():
            for u, v in kicks if end == o else ():
                if self.fits(*(before := (x - u, y - v, start))) and self.steer(before, [(move, 1)]) == position:
                    yield before, (move, 1)
