"""The checker's own moves: one piece and one step at a time, straight from the rule tables."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from reducer.tetris import Cell, Game
from reducer.tetris.rules import RuleSet

Cells = tuple[Cell, ...]
"""The four cells of a piece, sorted."""

Position = tuple[int, int, int]
"""The x and y of a piece's pivot, and its orientation."""

SLIDES = {"L": (-1, 0), "R": (1, 0), "D": (0, -1)}
TURNS = {"C": 1, "A": -1, "F": 2}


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

    def after(self, game: Game, cells: Cells) -> "tuple[Board, int] | None":
        """The board that a piece fixed on `cells` leaves, and the points that it scores. None if it loses."""
        board, cleared = self.fix(cells)
        stack = max(board.columns).bit_length()
        return None if loses(game, cells, stack) else (board, points(game, len(cleared), stack))


def loses(game: Game, cells: Cells, stack: int) -> bool:
    """Whether a piece fixed on `cells` breaks the limit, if `stack` rows are left once the full ones have gone."""
    if game.limit is None:
        return False
    return stack > game.limit or (game.loss == "before-clear" and any(y >= game.limit for _, y in cells))


def points(game: Game, cleared: int, stack: int) -> int:
    """What a piece adds to the objective if it clears so many rows, leaves `stack` rows and does not lose."""
    if game.objective == "rows":
        return cleared
    return int({"tetrises": cleared == 4, "pieces": True, "empty": stack == 0}[game.objective])


class Moves(ABC):
    """The moves of one piece under one rule set, on a board that tells where the piece fits and where it lands."""

    def __init__(self, width: int, height: int, rules: RuleSet, letter: str) -> None:
        self.width, self.height, self.letter = width, height, letter
        self.movement, self.anywhere = rules.movement, rules.entry == "anywhere"
        self.piece = rules.pieces[letter]
        self.shapes = [sorted(shape) for shape in self.piece.shapes]
        self._highest = [max([dy for _, dy in shape]) for shape in self.shapes]

    @abstractmethod
    def fits(self, position: Position) -> bool:
        """Whether all four cells are inside the board and empty."""

    @abstractmethod
    def fall(self, position: Position) -> Position:
        """Where a piece that fits at `position` comes to rest."""

    def cells(self, position: Position) -> Cells:
        x, y, orientation = position
        return tuple([(x + dx, y + dy) for dx, dy in self.shapes[orientation]])

    def position(self, cells: Cells) -> Position | None:
        """A position in which the piece covers exactly `cells`."""
        (x, y), corners = cells[0], map(min, self.piece.shapes)
        candidates = [(x - dx, y - dy, orientation) for orientation, (dx, dy) in enumerate(corners)]
        return next((position for position in candidates if self.cells(position) == cells), None)

    def at_top(self, x: int, orientation: int) -> Position | None:
        """The position whose highest cell is in the top row, if the piece fits there."""
        position = x, self.height - 1 - self._highest[orientation], orientation
        return position if self.fits(position) else None

    def enter(self, start: tuple[int, int] | None = None) -> Position | None:
        """Where the piece stands before its first move, or None if it has no room.

        `start` is the column and the orientation that the player picks, if the rules leave a choice.
        """
        position = self.at_top(*start or (self.width // 2 - 1, 0))
        return self.fall(position) if position and self.movement == "fall" else position

    def starts(self) -> list[tuple[int, int]]:
        """Every column of the pivot, with an orientation, in which the piece could lie inside the board."""
        return [(x - shape[0][0], o) for o, shape in enumerate(self.piece.shapes) for x in range(self.width)]

    def move(self, position: Position, move: str) -> Position | None:
        """The position after one of L, R, D, C, A and F, or None if the move is blocked."""
        x, y, start = position
        end = (start + TURNS.get(move, 0)) % 4
        for dx, dy in (SLIDES[move],) if move in SLIDES else self.piece.kicks.get((start, end), ()):
            if self.fits(moved := (x + dx, y + dy, end)):
                return self.fall(moved) if self.movement == "fall" else moved
        return None

    def reach(self, *entries: Position) -> Iterator[tuple[Position, str, Position]]:
        """Every other position that moves lead to, nearest first, as (before, move, position)."""
        frontier, seen = list(entries), set(entries)
        for before in frontier:
            for move in (*SLIDES, *TURNS):
                if (position := self.move(before, move)) and position not in seen:
                    seen.add(position)
                    frontier.append(position)
                    yield before, move, position

    def placements(self) -> set[Cells]:
        """Everywhere the piece can be fixed."""
        if not self.anywhere and not self.enter():
            return set()
        picks = self.anywhere or self.movement == "drop"
        entries = {entry for entry in (map(self.enter, self.starts()) if picks else [self.enter()]) if entry}
        if self.movement == "drop":
            return {self.cells(self.fall(entry)) for entry in entries}
        positions = [*entries, *(position for _, _, position in self.reach(*entries))]
        return {self.cells(position) for position in positions if self.fall(position) == position}


class Mover(Moves):
    """One piece on one Board."""

    def __init__(self, board: Board, rules: RuleSet, letter: str) -> None:
        super().__init__(len(board.columns), board.height, rules, letter)
        self.columns = board.columns

    def fits(self, position: Position) -> bool:
        x, y, orientation = position
        for dx, dy in self.piece.shapes[orientation]:
            if not (0 <= x + dx < self.width and 0 <= y + dy < self.height) or self.columns[x + dx] >> (y + dy) & 1:
                return False
        return True

    def fall(self, position: Position) -> Position:
        x, y, orientation = position
        shape = self.piece.shapes[orientation]
        return x, max([(self.columns[x + dx] & (1 << y + dy) - 1).bit_length() - dy for dx, dy in shape]), orientation
