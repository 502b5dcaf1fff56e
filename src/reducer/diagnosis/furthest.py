"""The play that gets furthest in a game that cannot be won.

The search drops a play as soon as it foresees the end, often at piece 1. Here a play goes on until the harm can be
seen: a cell is left that no piece can reach, or a piece has no place within the rows to clear or the limit.
"""

import contextlib
import itertools
import math
from dataclasses import dataclass
from typing import Literal

from reducer.board.counts import rows_needed
from reducer.diagnosis.labels import end_of_blocks
from reducer.diagnosis.plays import Opening, Openings
from reducer.diagnosis.regions import Layout
from reducer.system.budget import Budget, OutOfBudget
from reducer.tetris import Cell, Play
from reducer.tetris.rules import PIECES

Harm = Literal["hole", "unreachable", "sticks-out", "limit", "no-room", "queue-ends"]
Tried = Literal["all", "tidy", "some"]
"""The plays that were tried. In a tidy one, no piece hangs over a drop of _DROP rows."""

_DROP = 4
_FIRST_WIDTH = 4
_WORK = 400_000


@dataclass(frozen=True)
class Furthest:
    """A `play` whose last entry is the piece that gets stuck, number `piece` from 1 and at `index` of the queue.

    If that piece has no place at all, the play ends before it. `cell` is on the board as the piece leaves it, before
    any row clears. No play of those `tried` gets further.
    """

    piece: int
    index: int
    play: Play
    end: Harm
    cell: Cell | None
    tried: Tried


def find_furthest(openings: Openings, layout: Layout, budget: Budget) -> Furthest | None:
    """Widen a beam until it holds every play, or the work or the budget is spent. None if no play was seen to end.

    Pieces that hang on a wall, far above a floor, only put the end off. So such plays count only if they get further
    than the blocks, and then the hanging is likely to be meant.
    """
    harms, best, exhaustive = _Harms(openings, layout), openings.start, False
    unhurried, openings.budget = openings.budget, budget
    ended = False  # whether the beam that found `best` died out, so that the clock is not taken for a cause
    with contextlib.suppress(OutOfBudget):
        for width in (_FIRST_WIDTH * 4**step for step in itertools.count()):
            for level, whole in openings.beam(width, harms.is_tidy, openings.edges):
                if not level:
                    ended, exhaustive = True, whole
                elif level[0].length > best.length:
                    best, ended = level[0], False
                if ended and openings.work > _WORK:
                    break
            if exhaustive or openings.work > _WORK:
                break
        for level, _ in openings.beam(_FIRST_WIDTH, harms.is_alive, openings.edges) if harms.passed_over else ():
            if not level:
                ended = True
            elif level[0].length > max(best.length, end_of_blocks(openings.game) - 1):
                best, ended, exhaustive = level[0], False, False
    openings.budget = unhurried
    return harms.ending(best, "some" if not exhaustive else "tidy" if harms.passed_over else "all") if ended else None


def is_locked(openings: Openings) -> bool:
    """Whether no row can clear while the blocks are placed, so that a cell which they shut in stays so."""
    return openings.earliest_clear is None or openings.earliest_clear > (end_of_blocks(openings.game) or math.inf)


class _Harms:
    """What ends a play, as far as that can be seen without looking ahead."""

    def __init__(self, openings: Openings, layout: Layout) -> None:
        self._openings, game, board = openings, openings.game, openings.frame
        self._survival = rows_needed(game) is None
        self._room = openings.room() & board.rows(0, game.limit if self._survival and game.limit else game.height)
        self._layout, self._due, self.passed_over = layout, 0, False
        if self._survival:
            holes_matter = game.limit is not None and openings.earliest_clear is None
        else:  # rows that pieces alone make, above the stack, are meant to cover the buckets for a while
            holes_matter = (rows_needed(game) or 0) <= len(game.board) or is_locked(openings)
        if holes_matter:
            reach = openings.cover(set(game.pieces), openings.start.filled, self._room)
            self._due = reach | openings.cells_of(layout.buckets)
            self._due &= self._room if self._survival else self._room & board.rows(0, len(game.board))

    def _holes(self, at: Opening, also: int = 0) -> int:
        """The cells of a bucket, or within reach at the start, that no piece can reach now."""
        board, due, room = self._openings.frame, self._due | also, self._room
        steps, step = [], at
        while step.rows_cleared and step.before:
            steps.append(step.cleared)
            step = step.before
        for cleared in reversed(steps):
            due, room = board.without_rows(due, cleared), board.everything
        holes = due & ~at.filled
        for letter in PIECES:  # all seven, for to ask which are still to come would be to look ahead
            holes &= ~self._openings.cover(letter, at.filled, room) if holes else 0
        return holes

    def is_tidy(self, at: Opening) -> bool:
        under, free = at.cells, self._openings.frame.everything ^ at.filled
        for _ in range(_DROP):
            under = under << 1 & free
        if under and self._due and not at.cleared:
            self.passed_over = self.passed_over or self.is_alive(at)
            return False
        return self.is_alive(at)

    def is_alive(self, at: Opening) -> bool:
        openings = self._openings
        if openings.over_limit(at) or not openings.can_pay(at):
            return False
        if not (holes := self._holes(at)):
            return True
        if self._survival:
            return (self._due & ~at.filled & ~holes).bit_count() >= 4 * (openings.game.k - at.length)
        return openings.can_pay(at, openings.rows_of(holes))

    def ending(self, last: Opening, tried: Tried) -> Furthest | None:
        """The best that the next piece can do, and the cell that shows why it is not enough."""
        openings, board = self._openings, self._openings.frame
        tries = sorted(openings.after(last), key=lambda at: ((at.cells & ~self._room).bit_count(), openings.edges(at)))
        if not tries:
            over = last.length == len(openings.game.pieces)
            piece, index = (last.length, last.index) if over else (last.length + 1, last.waiting)
            return Furthest(piece, index, openings.play(last), "queue-ends" if over else "no-room", None, tried)
        if any(map(self.is_tidy, tries)) or not (at := next(itertools.filterfalse(self.is_alive, tries), None)):
            return None
        end: Harm = "hole"
        highest = max(y for _, y in board.cells(at.cells))
        regions = [region for cell in board.cells(at.cells) if (region := self._layout.at(*cell))]
        regions += [share.regions[0] for share in self._layout.shares if share.is_meant(at.index)]
        entered = 0 if last.rows_cleared or not self._due else openings.cells_of(regions[:1]) & self._room
        holes, earlier = self._holes(at, entered), self._holes(last)
        if not last.length and earlier and not self.is_alive(last):
            end, marked = "unreachable", earlier
        elif marked := openings.over_limit(at):
            end = "limit"
        elif not (marked := holes & ~earlier or holes):
            end, marked = "sticks-out", at.cells & ~self._room or at.cells & board.rows(highest, board.height)
        near = board.cells(at.cells)[0]
        x, y = min(board.cells(marked), key=lambda cell: (abs(cell[0] - near[0]) + abs(cell[1] - near[1]), cell))
        for gone in reversed(at.cleared) if end == "hole" else ():
            y += gone <= y
        return Furthest(at.length, at.index, openings.play(at), end, (x, y), tried)
