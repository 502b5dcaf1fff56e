"""A stretch of a play as the viewer needs it: the board before it, and every position of each piece."""

import itertools
from collections.abc import Iterator
from typing import Any

from reducer.check import Replay
from reducer.check.moves import Position
from reducer.check.stack import Stack, StackMover
from reducer.check.trajectory import begin, follow, spell
from reducer.draw.moment import held_pieces
from reducer.tetris import Game, Play

MAX_STEPS = 50_000
"""The most pieces of one play that a page holds."""

_SIGNS = bytes.maketrans(b"\0\1", b".#")


def window(replay: Replay, piece: int) -> range:
    """The entries of the play that a page holds: all, or as many as it can around `piece`."""
    total = len(replay.cells)
    start = max(0, min(piece - MAX_STEPS // 2, total - MAX_STEPS))
    return range(start, min(total, start + MAX_STEPS))


def steps_data(game: Game, play: Play | None, replay: Replay, entries: range) -> dict[str, Any]:
    """A board repeats its rows, so each is given once, and `rows` are indices from the bottom up."""
    stack = Stack(game)
    for cells in replay.cells[: entries.start]:
        stack.fix(cells)
    rows = _rows(stack) if entries.start else reversed(game.rows)
    patterns: dict[str, int] = {}
    return {
        "rows": [patterns.setdefault(row, len(patterns)) for row in rows],
        "patterns": list(patterns),
        "first": entries.start,
        "total": len(replay.cells),
        "clearedBefore": sum(map(len, replay.cleared[: entries.start])),
        "steps": None if play is None else list(_steps(game, play, replay, entries, stack)),
    }


def _rows(stack: Stack) -> Iterator[str]:
    cells = b"".join(column.ljust(stack.top, b"\0") for column in stack.columns).translate(_SIGNS)
    return (cells[y :: stack.top].decode() for y in range(stack.top))


def _steps(game: Game, play: Play, replay: Replay, entries: range, stack: Stack) -> Iterator[tuple[object, ...]]:
    """For each piece: its moves, its position on entering and after each, the rows that it fills, its letter and
    its index in the queue; then whether it used the hold, and the letter and index of the piece that is now held."""
    movers = {letter: StackMover(stack, game.rule_set, letter) for letter in game.rule_set.pieces}
    holds = itertools.islice(held_pieces(game, play, replay), entries.start, None)
    for entry, held in zip(entries, holds, strict=False):
        index, cells = replay.pieces[entry], replay.cells[entry]
        mover = movers[letter := game.pieces[index]]
        path: list[Position]
        if (moves := replay.moves[entry]) is None:
            rest = mover.position(cells) or (0, 0, 0)
            words, path = ["drop"], [mover.at_top(rest[0], rest[2]) or rest, rest]
        else:
            start, parsed = begin(mover, moves)
            runs = [run for run in parsed if run[1]]
            words, path = [spell([run]) for run in runs], [start]
            for run in runs:
                path.append(follow(mover, path[-1], [run]))
        hold = (play[entry].hold, None if held is None else (game.pieces[held], held)) if game.hold else ()
        yield words, path, stack.fix(cells), letter, index, *hold
