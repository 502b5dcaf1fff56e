"""A top is a board on which a counter is empty, unless a piece is stuck in its mouth or has been seen to rest on it.

It is no fuller than the real board, so granted moves on it include every real one. Each piece that gets into a counter
takes the room of one I. A piece that rests only on a counter's pieces shows it to be full, which fills its mouth.
"""

from collections.abc import Iterator
from typing import NamedTuple

from reducer.check.moves import Board, Cells, Mover, loses, points
from reducer.check.refutation.counters.columns import Claim
from reducer.check.refutation.granted import filled
from reducer.tetris import Game


class Step(NamedTuple):
    """It leads to `top` and scores `gain`. `counter` is the number of the one that it uses, if any."""

    top: Board
    gain: int
    counter: int | None


def with_rows(board: Board, parts: list[tuple[int, int]]) -> Board:
    """The board with some rows of some columns filled too."""
    columns = list(board.columns)
    for x, rows in parts:
        columns[x] |= rows
    return Board(tuple(columns), board.height)


def steps(game: Game, claim: Claim, top: Board, letter: str) -> tuple[set[Step], float]:
    """Every step, and the fewest I pieces that must have gone before if this piece is to clear a row under the line."""
    found, fewest = set(), float("inf")
    for cells, board, counter in _placements(game, claim, top, letter):
        swallowed = counter is not None and claim.counters[counter].mouth() == sum(1 << y for _, y in cells)
        rows = claim.counters[counter or 0].rows() if swallowed else sum({1 << y for _, y in cells})
        fewest = min(
            [fewest, *(cost - swallowed for cost in _costs(claim, board if swallowed else filled(board, cells), rows))]
        )
        after, cleared = (board, ()) if swallowed else board.fix(cells)
        if not loses(game, cells, max(after.columns).bit_length()):
            found.add(Step(after, points(game, len(cleared), 1), counter))
    return found, fewest


def _costs(claim: Claim, board: Board, rows: int) -> Iterator[int]:
    """For each of `rows` under the line that lacks only cells of counters: the I pieces that it takes to fill those."""
    rows &= (1 << claim.line) - 1
    for column in with_rows(board, [(c.x, c.rows()) for c in claim.counters]).columns if rows else ():
        rows &= column
    for y in range(rows.bit_length()):
        if rows >> y & 1:
            yield sum((y - c.floor) // 4 + 1 for c in claim.counters if (c.rows() & ~board.columns[c.x]) >> y & 1)


def _placements(game: Game, claim: Claim, top: Board, letter: str) -> Iterator[tuple[Cells, Board, int | None]]:
    """The cells of each placement, the top as it shows it to be, and the counter that it gets into."""
    mouths = {(c.x, y): n for n, c in enumerate(claim.counters) for y in range(c.floor, c.floor + 4 * c.capacity)[-4:]}
    mover = Mover(with_rows(top, [(c.x, c.rows() ^ c.mouth()) for c in claim.counters]), game.rule_set, letter)
    for x, y, o in _granted(mover):
        cells = mover.cells((x, y, o))
        inside = next((mouths[cell] for cell in cells if cell in mouths), None)
        if not mover.fits((x, y - 1, o)):
            yield cells, top, inside
            continue
        for number in {mouths.get((u, v - 1)) for u, v in cells} - {inside}:
            if number is not None:
                yield cells, with_rows(top, [(claim.counters[number].x, claim.counters[number].mouth())]), inside


def _granted(mover: Mover) -> set[tuple[int, int, int]]:
    """The positions reached from the entry by any kick that fits, with no forced fall."""
    picks = mover.anywhere or (mover.movement == "drop" and mover.enter())
    starts = mover.starts() if picks else [(mover.width // 2 - 1, 0)]
    todo = [position for start in starts if (position := mover.at_top(*start))]
    seen = set(todo)
    for x, y, o in todo:
        nearby = [(x, y - 1, o)]
        if mover.movement != "drop":
            turns = [(end, kicks) for (start, end), kicks in mover.piece.kicks.items() if start == o]
            nearby += [
                (x - 1, y, o),
                (x + 1, y, o),
                *((x + dx, y + dy, end) for end, kicks in turns for dx, dy in kicks),
            ]
        for position in nearby:
            if position not in seen and mover.fits(position):
                seen.add(position)
                todo.append(position)
    return seen
