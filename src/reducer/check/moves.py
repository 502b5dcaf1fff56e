"""The checker's own moves: one piece and one step at a time, straight from the rule tables."""

from collections.abc import Iterator
from typing import NamedTuple

from reducer.tetris import RULES, Cell, Game

Cells = tuple[Cell, ...]
"""The four cells of a piece, sorted."""

Position = tuple[int, int, int]
"""The x and y of a piece's pivot, and its orientation."""

SLIDES = {"L": (-1, 0), "R": (1, 0), "D": (0, -1)}
TURNS = {"C": 1, "A": -1}


class Board(NamedTuple):
    """Bit y of `columns[x]` is set where the cell (x, y) is filled, so a fall of any length is one operation."""

    columns: tuple[int, ...]
    height: int

    @classmethod
    def of(cls, game: Game) -> "Board":
        bits = "".join(game.rows).replace("#", "1").replace(".", "0")
        return cls(tuple(int(bits[x :: game.width] or "0", 2) for x in range(game.width)), game.height)

    def fix(self, cells: Cells) -> tuple["Board", tuple[int, ...]]:
        """The board once `cells` are filled and the full rows have gone, and the y of each such row."""
        columns, full = list(self.columns), 0
        for x, y in cells:
            columns[x] |= 1 << y
            full |= 1 << y
        for column in columns:
            full &= column
        cleared = tuple(sorted({y for _, y in cells if full >> y & 1})) if full else ()
        for y in reversed(cleared):
            below = (1 << y) - 1
            columns = [column >> (y + 1) << y | column & below for column in columns]
        return Board(tuple(columns), self.height), cleared

    def breaks(self, limit: int | None) -> bool:
        return limit is not None and max(self.columns).bit_length() > limit


class Mover:
    """One piece on one board, under one rule set."""

    def __init__(self, board: Board, rules: str, letter: str) -> None:
        self.columns, self.height = board
        self.width = len(self.columns)
        self.movement = RULES[rules].movement
        self.piece = RULES[rules].pieces[letter]

    def cells(self, position: Position) -> Cells:
        x, y, orientation = position
        return tuple(sorted([(x + dx, y + dy) for dx, dy in self.piece.shapes[orientation]]))

    def fits(self, position: Position) -> bool:
        x, y, orientation = position
        for dx, dy in self.piece.shapes[orientation]:
            if not (0 <= x + dx < self.width and 0 <= y + dy < self.height) or self.columns[x + dx] >> (y + dy) & 1:
                return False
        return True

    def fall(self, position: Position) -> Position:
        """Where a piece that fits at `position` comes to rest."""
        x, y, orientation = position
        shape = self.piece.shapes[orientation]
        return x, max([(self.columns[x + dx] & (1 << y + dy) - 1).bit_length() - dy for dx, dy in shape]), orientation

    def at_top(self, x: int, orientation: int) -> Position | None:
        """The position whose highest cell is in the top row, if the piece fits there."""
        position = x, self.height - 1 - max([dy for _, dy in self.piece.shapes[orientation]]), orientation
        return position if self.fits(position) else None

    def enter(self) -> Position | None:
        """Where the piece stands before its first move. None loses the game."""
        position = self.at_top(self.width // 2 - 1, 0)
        return self.fall(position) if position and self.movement == "fall" else position

    def move(self, position: Position, move: str) -> Position | None:
        """The position after one of L, R, D, C and A, or None if the move is blocked."""
        x, y, start = position
        if move in SLIDES:
            end, shifts = start, [SLIDES[move]]
        else:
            end = (start + TURNS[move]) % 4
            shifts = list(self.piece.kicks.get((start, end), ()))
        for dx, dy in shifts:
            if self.fits(moved := (x + dx, y + dy, end)):
                return self.fall(moved) if self.movement == "fall" else moved
        return None

    def reach(self, entry: Position) -> Iterator[tuple[Position, str, Position]]:
        """Every other position that moves lead to, nearest first, as (before, move, position)."""
        frontier, seen = [entry], {entry}
        for before in frontier:
            for move in (*SLIDES, *TURNS):
                if (position := self.move(before, move)) and position not in seen:
                    seen.add(position)
                    frontier.append(position)
                    yield before, move, position

    def placements(self) -> set[Cells]:
        """Everywhere the piece can be fixed."""
        if not (entry := self.enter()):
            return set()
        if self.movement == "drop":
            tops = (self.at_top(x, o) for o in range(len(self.piece.shapes)) for x in range(-1, self.width))
            return {self.cells(self.fall(top)) for top in tops if top}
        positions = [entry, *(position for _, _, position in self.reach(entry))]
        return {self.cells(position) for position in positions if self.fall(position) == position}
