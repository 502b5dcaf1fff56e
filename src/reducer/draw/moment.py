"""One moment of a play: the board with a piece just fixed, before the rows that it fills have gone."""

import itertools
from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from reducer.check import Replay, check_play
from reducer.draw.marks import Mark, queue_marks
from reducer.errors import InputError
from reducer.system.text import counted, printable
from reducer.tetris import Cell, Game, Play

EMPTY, WALL = 0, -1
"""What a cell holds, besides the number of a piece from 1. A wall is a cell that was filled at the start."""

_GOALS = {
    "rows": "clear {} row{}",
    "tetrises": "clear four rows at once {} time{}",
    "pieces": "fix {} piece{}",
    "empty": "empty the board {} time{}",
}


@dataclass(frozen=True)
class Moment:
    """`replay` is that of the whole play, and `piece` counts the pieces fixed so far.

    Pieces are coloured `by_block` or else by number. One `cell` may be marked.
    """

    game: Game
    play: Play
    replay: Replay
    piece: int
    by_block: bool = False
    cell: Cell | None = None

    @cached_property
    def _stack(self) -> list["str | array[int]"]:
        """A row stays the game's own text until a piece touches it."""
        stack: list[str | array[int]] = [row for row in reversed(self.game.rows) if "#" in row]
        for number, cells, cleared in zip(
            range(1, self.piece + 1), self.replay.cells, self.replay.cleared, strict=False
        ):
            for x, y in cells:
                stack += ["." * self.game.width] * (y + 1 - len(stack))
                if isinstance(row := stack[y], str):
                    row = stack[y] = array("i", _holders(row))
                row[x] = number
            for y in reversed(cleared) if number < self.piece else ():
                del stack[y]
        return stack

    @cached_property
    def queue_mark(self) -> Callable[[int], Mark]:
        return queue_marks(self.game, by_block=self.by_block)

    def mark(self, piece: int) -> Mark:
        return self.queue_mark(self.replay.pieces[piece - 1])

    def letter(self, piece: int) -> str:
        return self.game.pieces[self.replay.pieces[piece - 1]]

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
        return _holders(row) if isinstance(row := self._stack[y], str) else list(row)

    def describe(self) -> str:
        """The piece just fixed, in a line."""
        if not self.piece:
            return f"before piece 1 of {len(self.replay.cells):,}"
        parts = [f"piece {self.piece:,} of {len(self.replay.cells):,}: {self.letter(self.piece)}"]
        if self.play[self.piece - 1].hold:
            parts.append("after using the hold")
        if moves := self.replay.moves[self.piece - 1]:
            parts.append(f"by {printable(moves)}")
        if self.full_rows:
            parts.append(f"clears {counted(len(self.full_rows), 'row')}")
        if earlier := sum(map(len, self.replay.cleared[: self.piece - 1])):
            parts.append(f"{counted(earlier, 'row')} cleared before it")
        if self.game.hold:
            held = next(itertools.islice(held_pieces(self.game, self.play, self.replay), self.piece - 1, None))
            parts.append(f"holding {'nothing' if held is None else self.game.pieces[held]}")
        return ", ".join(parts)


def _holders(row: Sequence[str]) -> list[int]:
    return [WALL if cell == "#" else EMPTY for cell in row]


def held_pieces(game: Game, play: Play, replay: Replay) -> Iterator[int | None]:
    """After each legal entry, the index in the queue of the piece that is held.

    Once the hold has been used, one more piece has left the queue than has been fixed, until the queue ends.
    """
    used, unplayed = False, 0
    for count, index in enumerate(replay.pieces, 1):
        used, unplayed = used or (game.hold and play[count - 1].hold), unplayed + count - index
        yield unplayed if used and count < len(game.pieces) else None


def moment(game: Game, play: Play = (), piece: int | None = None) -> Moment:
    """The moment at which `piece` is fixed: 0 is the start, and None the fullest board. Raises InputError."""
    replay = check_play(game, play)
    return Moment(game, play, replay, chosen_piece(game, replay, piece))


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
    size = f"{game.width:,} x {game.height:,}, {counted(len(game.pieces), 'piece')}"
    return f"{size}, {printable(game.rules_in_words)}: {goal}{limit}"
