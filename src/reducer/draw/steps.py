"""A stretch of a play as the viewer needs it: the board before it, and every position of each piece."""

import itertools
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from reducer.check import Replay
from reducer.check.stack import Stack, place
from reducer.check.trajectory import Follower, runs, spell
from reducer.draw.moment import held_pieces
from reducer.system.budget import Budget
from reducer.tetris import Game, Play

MAX_STEPS = 50_000
"""The most pieces of one play that a page holds."""


def window(replay: Replay, piece: int) -> range:
    """The entries of the play that a page holds: all, or as many as it can around `piece`."""
    total = len(replay.cells)
    start = max(0, min(piece - MAX_STEPS // 2, total - MAX_STEPS))
    return range(start, min(total, start + MAX_STEPS))


def steps_data(game: Game, play: Play | None, replay: Replay, entries: range) -> dict[str, Any]:
    """A board repeats its rows, so each is given once, and `rows` are indices from the bottom up."""
    follower = Follower(game, "".join(map(game.pieces.__getitem__, replay.pieces)), replay.trajectories)
    follower.run(Budget(), entries.start)
    rows = _rows(follower.stack) if entries.start else reversed(game.rows)
    patterns: dict[str, int] = {}
    return {
        "rows": [patterns.setdefault(row, len(patterns)) for row in rows],
        "patterns": list(patterns),
        "first": entries.start,
        "total": len(replay.cells),
        "clearedBefore": sum(map(len, replay.cleared[: entries.start])),
        "steps": None if play is None else list(_steps(game, play, replay, entries, follower)),
    }


def _rows(stack: Stack) -> Iterator[str]:
    starts = (stack.ring[place(stack, y)] * stack.width for y in range(stack.top[0]))
    return (stack.cells[start : start + stack.width].decode() for start in starts)


def _steps(game: Game, play: Play, replay: Replay, entries: range, follower: Follower) -> Iterator[tuple[object, ...]]:
    """For each piece: its moves, its position on entering and after each, the rows that it fills, its letter and
    its index in the queue; then whether it used the hold, and the letter and index of the piece that is now held."""
    holds = itertools.islice(held_pieces(game, play, replay), entries.start, None)
    for entry, held in zip(entries, holds, strict=False):
        index, path = replay.pieces[entry], []
        while (now := follower.step()).entry == entry:
            path.append((now.x, now.y, now.orientation))
        letter, (x, _, o) = game.pieces[index], path[0]
        if (moves := replay.moves[entry]) is None:
            highest = max(dy for _, dy in game.rule_set.pieces[letter].shapes[o])
            words, path = ["drop"], [(x, game.height - 1 - highest, o), *path]
        else:
            spelled = [_spelled(*run) for run in runs(moves)]
            words, path = [*filter(None, spelled)], [path[0], *itertools.compress(path[1:], spelled)]
        hold = (play[entry].hold, None if held is None else (game.pieces[held], held)) if game.hold else ()
        yield words, path, replay.cleared[entry], letter, index, *hold


@lru_cache(maxsize=4096)
def _spelled(move: str, digits: str) -> str:
    return spell([(move, int(digits or 1))])
