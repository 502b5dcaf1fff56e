"""The exact rules: one piece and one step at a time, straight from the rule tables."""

from collections.abc import Iterator
from typing import TypeVar

from reducer.check.board import Board, Cells, CellSet, is_subset
from reducer.tetris import Game
from reducer.tetris.rules import RuleSet

Position = tuple[int, int, int]
"""The x and y of a piece's pivot, and its orientation."""

SLIDES = {"L": (-1, 0), "R": (1, 0), "D": (0, -1)}
TURNS = {"C": 1, "A": -1, "F": 2}

T = TypeVar("T")


def next_pieces(spare: T, following: T | None, hold: bool) -> list[tuple[T, T | None]]:
    """Each piece that may be fixed next, with the spare that it leaves.

    Once n pieces are fixed, just one of the first n + 1 is unplayed, in the hold or not. That is the `spare`. Without a
    hold it comes next. With one, the piece `following` those n + 1 may come in its place, if the queue is that long.
    """
    return [(spare, following), (following, spare)] if hold and following is not None else [(spare, following)]


def outcome(game: Game, board: Board, cells: Cells) -> tuple[Board, int] | None:
    """The board that a piece fixed on `cells` leaves, and the points that it scores. None if it loses."""
    after, cleared = board.fix(cells)
    stack = after.stack()
    return None if loses(game, cells, stack) else (after, points(game, len(cleared), stack))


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


class Mover:
    """The moves of one piece on one board."""

    def __init__(self, board: Board, rules: RuleSet, letter: str) -> None:
        self._board, self.width, self.height, self.letter = board, board.width, board.height, letter
        self.movement, self.anywhere = rules.movement, rules.entry == "anywhere"
        self.piece = rules.pieces[letter]
        self.shapes = [sorted(shape) for shape in self.piece.shapes]
        self._corners = [(shape[0][0], min([y for _, y in shape])) for shape in self.shapes]
        pairs = zip(self.shapes, self._corners, strict=True)
        self._in_corner = [board.at((x - left, y - low) for x, y in shape) for shape, (left, low) in pairs]
        self._walls: dict[int, CellSet] = {}

    def fits(self, position: Position) -> bool:
        """Whether all four cells are inside the board and empty."""
        x, y, orientation = position
        board, (left, low) = self._board, self._corners[orientation]
        if not (0 <= x + left < self.width and y + low >= 0):
            return False
        return is_subset(self._in_corner[orientation], board.shifted(board.empty, -x - left, -y - low))

    def fall(self, position: Position) -> Position:
        """Where a piece that fits at `position` comes to rest."""
        x, y, orientation = position
        return x, max([self._floor(x + dx, y + dy) - dy for dx, dy in self.shapes[orientation]]), orientation

    def _floor(self, x: int, y: int) -> int:
        """The lowest row to which the cell (x, y) can fall."""
        board = self._board
        if x not in self._walls:
            self._walls[x] = board.column(x, 0, board.height) & ~board.empty
        return board.top(board.below(self._walls[x], y))

    def cells(self, position: Position) -> Cells:
        x, y, orientation = position
        return tuple([(x + dx, y + dy) for dx, dy in self.shapes[orientation]])

    def at_top(self, x: int, orientation: int) -> Position | None:
        """The position whose highest cell is in the top row, if the piece fits there."""
        position = x, self.height - 1 - max([dy for _, dy in self.shapes[orientation]]), orientation
        return position if self.fits(position) else None

    def at_centre(self) -> Position | None:
        return self.at_top(self.width // 2 - 1, 0)

    def picks_entry(self) -> bool:
        """Whether the player picks a column and an orientation. Under hard-drop that takes room at the centre."""
        return self.anywhere or (self.movement == "drop" and self.at_centre() is not None)

    def enter(self, start: tuple[int, int] | None = None) -> Position | None:
        """Where the piece stands before its first move, or None if it has no room.

        `start` is the column and the orientation that the player picks, if the rules leave a choice.
        """
        position = self.at_top(*start) if start else self.at_centre()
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
        entries = set(filter(None, map(self.enter, self.starts()) if self.picks_entry() else [self.enter()]))
        if self.movement == "drop":
            return {self.cells(self.fall(entry)) for entry in entries}
        positions = [*entries, *(position for _, _, position in self.reach(*entries))]
        return {self.cells((x, y, turned)) for x, y, turned in positions if not self.fits((x, y - 1, turned))}
