"""One moment of a play: the board with a piece just fixed, before the rows that it fills have gone."""

from dataclasses import dataclass, field

from reducer.check import Replay, check_play
from reducer.errors import InputError
from reducer.tetris import Game, Play
from reducer.text import counted, printable

EMPTY, WALL = 0, -1
"""What a cell holds, besides the number of a piece from 1. A wall is a cell that was filled at the start."""

_GOALS = {"rows": "clear {} row{}", "tetrises": "clear four rows at once {} time{}", "pieces": "fix {} piece{}"}


@dataclass(frozen=True)
class _Row:
    start: str
    pieces: dict[int, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Moment:
    """`replay` is that of the whole play, and `piece` counts the pieces fixed so far."""

    game: Game
    replay: Replay
    piece: int
    _stack: list[_Row]

    @property
    def top(self) -> int:
        """The number of rows that hold a filled cell."""
        return len(self._stack)

    @property
    def full_rows(self) -> tuple[int, ...]:
        return self.replay.cleared[self.piece - 1] if self.piece else ()

    def row(self, y: int) -> list[int]:
        """What each cell of a row holds."""
        if y >= self.top:
            return [EMPTY] * self.game.width
        row = self._stack[y]
        return [row.pieces.get(x, WALL if cell == "#" else EMPTY) for x, cell in enumerate(row.start)]

    def describe(self) -> str:
        """The piece just fixed, in a line."""
        if not self.piece:
            return f"before piece 1 of {len(self.replay.cells):,}"
        parts = [f"piece {self.piece:,} of {len(self.replay.cells):,}: {self.game.pieces[self.piece - 1]}"]
        if moves := self.replay.moves[self.piece - 1]:
            parts.append(f"by {printable(moves)}")
        if self.full_rows:
            parts.append(f"clears {counted(len(self.full_rows), 'row')}")
        if earlier := sum(map(len, self.replay.cleared[: self.piece - 1])):
            parts.append(f"{counted(earlier, 'row')} cleared before it")
        return ", ".join(parts)


def moment(game: Game, play: Play = (), piece: int | None = None) -> Moment:
    """The moment at which `piece` is fixed: 0 is the start, and None the fullest board. Raises InputError."""
    replay = check_play(game, play)
    piece = chosen_piece(game, replay, piece)
    stack = [_Row(row) for row in reversed(game.rows) if "#" in row]
    for number, (cells, cleared) in enumerate(zip(replay.cells[:piece], replay.cleared, strict=False), 1):
        for x, y in cells:
            stack += [_Row("." * game.width) for _ in range(y + 1 - len(stack))]
            stack[y].pieces[x] = number
        if number < piece:
            for y in reversed(cleared):
                del stack[y]
    return Moment(game, replay, piece, stack)


def chosen_piece(game: Game, replay: Replay, piece: int | None) -> int:
    """`piece` if the play reaches it, and for None the first piece at which the board is fullest."""
    if piece is None:
        filled, most, fullest = 0, 0, 0
        for number, cleared in enumerate(replay.cleared, 1):
            filled += 4
            if filled > most:
                most, fullest = filled, number
            filled -= game.width * len(cleared)
        return fullest
    if not 0 <= piece <= len(replay.cells):
        raise InputError(f"there is no piece {piece} to show: the play has {counted(len(replay.cells), 'legal piece')}")
    return piece


def describe_game(game: Game) -> str:
    goal = _GOALS[game.objective].format(f"{game.k:,}", "" if game.k == 1 else "s")
    limit = "" if game.limit is None else f", below a limit of {game.limit:,}"
    return f"{game.width:,} x {game.height:,}, {counted(len(game.pieces), 'piece')}, {game.rules}: {goal}{limit}"
