"""Trajectories such as "C L3 D120 R", one after another on a game's board; and their faults in words."""

import re
from array import array
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from reducer.check import stack
from reducer.check.board import Cells
from reducer.check.stack import ENTERING, FINE, MOVES, QUARTERS, MoveTable, Script
from reducer.system.budget import Budget
from reducer.system.compiling import Patience, compiled
from reducer.tetris import Game
from reducer.tetris.play import LONG, MoveArray
from reducer.tetris.rules import PIECES, Piece, RuleSet, Shape

NO_ROOM = "the entry comes after a loss: the piece has no room to enter"

_PATIENCE = Patience()

_NOWHERE = (-(2**50), 0)
"""Far from any board. It stands in for a shape or a shift that the rules do not have, since arrays are not ragged."""

_PIECE_NUMBERS = bytes.maketrans(PIECES.encode(), bytes(range(len(PIECES))))
_SLIDES = ((-1, 0), (1, 0), (0, -1))
_NAMES = ("move left", "move right", "move down", "turn clockwise", "turn anticlockwise", "turn by half")
_RUN = re.compile(r"([LRDCAF])([0-9]*)", re.IGNORECASE)


class Cursor(NamedTuple):
    """How far a `Follower` has come; see `stack.follow`."""

    fault: int = FINE
    entry: int = 0
    at: int = 0
    x: int = 0
    y: int = 0
    orientation: int = ENTERING
    made: int = 0


class Follower:
    """Plays `letters` by `trajectories`, up to the first fault. Its `script` tells of the pieces fixed."""

    def __init__(self, game: Game, letters: str, trajectories: Sequence[str]) -> None:
        moves = trajectories if isinstance(trajectories, MoveArray) else MoveArray(trajectories)
        self._game, self._letters, self._moves, count = game, letters, moves, min(len(letters), len(moves))
        text = re.sub(r"[^\S ]", " ", moves.text).encode("ascii", "replace").upper()  # a byte for each character
        pieces, numbers = letters[:count].encode().translate(_PIECE_NUMBERS), array("i", [0]) * (8 * count)
        self.script = Script(pieces, text, moves.bounds, numbers, bytearray(count), array("i", [0]) * count)
        self.stack = stack.new_stack(game.width, game.height, game.rows, count)
        self.cursor, self._table = Cursor(), _table(game.rule_set)

    def step(self) -> Cursor:
        """Let a piece enter, make one run of its moves, or fix it."""
        self.cursor = Cursor(*stack.follow(self.stack, self._table, self.script, self.cursor, 1))
        return self.cursor

    def run(self, budget: Budget, entries: int) -> None:
        """Go on until so many entries are fixed, or to a fault. Raises OutOfBudget."""
        script = self.script._replace(pieces=self.script.pieces[:entries])
        is_short = len(script.pieces) + len(self._game.rows) + self._game.width <= LONG
        while self.cursor.fault == FINE and self.cursor.entry < len(script.pieces):
            budget.check()
            if is_short and _PATIENCE.lasts:
                cursor = _PATIENCE.run(stack.follow, self.stack, self._table, script, self.cursor, 500)
            else:
                follow = compiled(stack.follow, *stack.HELPERS)
                cursor = follow(self.stack, _in_arrays(self._game.rule_set), script, self.cursor[:], 500_000)
            self.cursor = Cursor(*cursor)

    def fault(self) -> str | None:
        """Why the entry at the cursor cannot be followed, if it cannot."""
        fault, entry, at, x, y, o, made = self.cursor
        if fault == FINE:
            return None
        game, text, start = self._game, self._moves[entry], self._moves.bounds[entry]
        piece, at = game.rule_set.pieces[self._letters[entry]], at - start
        if fault == stack.NO_ROOM:
            return "it has no room to enter at the centre" if game.entry == "anywhere" else NO_ROOM
        if fault == stack.NO_CHOICE:
            return f"it enters at {text.split()[0][:20]}, but in this game every piece enters at the centre"
        if fault == stack.BAD_START:
            return f"it cannot enter at @{x}:{o}"
        if fault == stack.NOT_A_MOVE:
            return f"its moves hold {text[at]!r}; write L, R, D, C, A or F, each with an optional count"
        cells = spell_cells(tuple(sorted((x + dx, y + dy) for dx, dy in piece.shapes[o])))
        if fault == stack.IN_THE_AIR:
            return f"its moves end at {cells}, where it can still move down"
        letter, digits = runs(text[at:])[0]
        if len(digits) > stack.LONGEST_COUNT:
            return f"{letter} has a count of {len(digits)} digits, which no board needs"
        move = MOVES.index(ord(letter))
        if fault == stack.TOO_OFTEN:
            why = f"has a count that no {game.width} x {game.height} board needs"
        elif move == stack.DOWN and game.rule_set.movement == "fall":
            why = "is not a move under these rules, where the falls are implied"
        elif not _shifts(piece, o, move):
            why = "is not a move of this piece, which never turns"
            why = "is a turn that these rules do not have" if piece.kicks else why
        else:
            why = f"is blocked{f' after {made}' if made else ''}: the piece cannot {_NAMES[move]} from {cells}"
        return f"move {len(runs(text[:at])) + 1}, {letter}{digits}, {why}"


def _shifts(piece: Piece, o: int, move: int) -> Shape:
    return piece.kicks.get((o, (o + QUARTERS[move]) % 4), ()) if QUARTERS[move] else (_SLIDES[move],)


@lru_cache(maxsize=64)
def _table(rules: RuleSet) -> MoveTable:
    pieces = [rules.pieces[letter] for letter in PIECES]
    most = max([1, *(len(kicks) for piece in pieces for kicks in piece.kicks.values())])
    shapes = [_padded([*map(sorted, piece.shapes)], [_NOWHERE] * 4, 4) for piece in pieces]
    shifts = [
        [[_padded(_shifts(piece, o, move), _NOWHERE, most) for move in range(len(MOVES))] for o in range(4)]
        for piece in pieces
    ]
    return MoveTable(shapes, shifts, rules.entry == "anywhere", rules.movement == "fall", rules.movement == "drop")


def _padded(items: Sequence[Any], filler: Any, length: int) -> list[Any]:
    return [*items, *[filler] * (length - len(items))]


@lru_cache(maxsize=64)
def _in_arrays(rules: RuleSet) -> MoveTable:
    import numpy

    table: Any = _table(rules)
    return MoveTable(numpy.array(table.shapes), numpy.array(table.shifts), *table[2:])  # type: ignore[arg-type]


def runs(trajectory: str) -> list[tuple[str, str]]:
    """Each move, with the digits of its count."""
    return [(letter.upper(), digits) for letter, digits in _RUN.findall(trajectory)]


def spell(runs: Iterable[tuple[str, int]]) -> str:
    return " ".join([move if count == 1 else f"{move}{count}" for move, count in runs if count])


def spell_cells(cells: Cells) -> str:
    return " ".join(f"({x},{y})" for x, y in cells)
