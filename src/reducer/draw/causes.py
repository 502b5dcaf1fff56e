"""What a diagnosis found, as lines of text: the regions of a board, a ledger, and one piece in its surroundings."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from reducer.diagnosis.ledger import Ledger, table
from reducer.diagnosis.regions import Layout, span
from reducer.draw.moment import moment
from reducer.draw.terminal import board_lines
from reducer.system.text import clip, counted
from reducer.tetris import Cell, Game, Play

_MARGIN_ROWS = 6
_LONGEST_REPEAT = 12
_MOST_LINES = 60
_MOST_COLUMNS = 160
_MOST_SHARES = 20


def aligned(rows: Iterable[Sequence[str]], left: Sequence[int] = ()) -> Iterator[str]:
    """A table whose columns are flush right, but for those in `left`."""
    rows = list(rows)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (cell.ljust(widths[i]) if i in left else cell.rjust(widths[i]) for i, cell in enumerate(row))
        yield f"  {'  '.join(cells)}".rstrip()


def ledger_lines(ledger: Ledger) -> Iterator[str]:
    yield "Where the pieces of each block went, and the sum of the numbers in each bucket:"
    yield from aligned(table(ledger))
    yield "  " + "; ".join(f"{bucket.title} is at {bucket.place}" for bucket in ledger.layout.buckets)
    rows = f"{counted(len(ledger.early), 'row')} cleared before the blocks were all placed"
    yield f"  {rows}, and {len(ledger.given_up):,} never cleared"


def piece_lines(game: Game, play: Play, piece: int, marked: Cell | None = None) -> Iterator[str]:
    """The rows around a piece of a play as it is fixed, and around the `marked` cell."""
    now = replace(moment(game, play, piece), cell=marked)
    heights = {y for _, y in (*now.replay.cells[piece - 1], *filter(None, [marked]))}
    near = {y + step for y in heights for step in range(-_MARGIN_ROWS, _MARGIN_ROWS + 1)}
    rows = range(max(0, min(near)), min(game.height, max(near) + 1))
    yield now.describe()
    for y, line in zip(reversed(rows), board_lines(now, rows, False), strict=True):
        if y in near or y + 1 in near:
            yield line if y in near else "..."


def region_lines(game: Game, layout: Layout, marks: Mapping[Cell, str] | None = None) -> Iterator[str]:
    """The board with the last sign of its region's name in each empty cell. Rows that repeat are drawn once."""
    rows = [list(row[:_MOST_COLUMNS]) for row in game.rows[::-1][: len(game.board)]]
    for region in layout.regions:
        for left, right, low, high in (box for box in region.boxes if box.left < _MOST_COLUMNS):
            for row in rows[low:high]:
                row[left:right] = region.name[-1] * len(row[left:right])
    for (x, y), mark in (marks or {}).items():
        rows[y][x : x + 1] = mark * (x < _MOST_COLUMNS)
    lines = list(_folded(["".join(row) + " ..." * (game.width > _MOST_COLUMNS) for row in rows]))
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES // 2 : -_MOST_LINES // 2] = [("...", "", "")]
    yield from aligned(lines, left=(1, 2)) if lines else ["  The board is empty."]


def _folded(rows: list[str]) -> Iterator[tuple[str, str, str]]:
    """From the top down: the y of each row, the row, and a note where a run of rows stands for several."""
    top = len(rows)
    while top:
        size, times = max(_repeats(rows, top), key=lambda repeat: repeat[0] * (repeat[1] - 1))
        if size * (times - 1) < 3:
            size = times = 1
        for y in reversed(range(top - size, top)):
            if times == 1:
                yield str(y), rows[y], ""
            elif y == top - 1:
                yield span(top - size * times, top), rows[y], f"| {times:,} times" if size > 1 else ""
            else:
                yield "", rows[y], "|"
        top -= size * times


def _repeats(rows: list[str], top: int) -> Iterator[tuple[int, int]]:
    for size in range(1, min(top, _LONGEST_REPEAT) + 1):
        same = itertools.takewhile(lambda y: rows[y] == rows[y + size], reversed(range(top - size)))  # noqa: B023
        yield size, 1 + sum(1 for _ in same) // size


def share_lines(layout: Layout) -> Iterator[str]:
    """The cells of each kind of region, against those of the pieces that are meant for it."""
    shares, meant = layout.shares[:_MOST_SHARES], any(share.parts for share in layout.shares)
    rows = [["region", "", "cells", "pieces", "bring", "excess", "meant for it"]]
    for share in shares:
        count, first = len(share.regions), share.regions[0]
        alike = count > 1 and all(region.cells == first.cells for region in share.regions)
        cells = f"{count} x {first.cells:,} = " * alike + f"{share.cells:,}"
        figures = f"{share.pieces:,}", f"{4 * share.pieces:,}", f"{share.excess:+,}" if share.excess else "0"
        rows.append([share.title, "sealed" * first.sealed, cells, *figures, clip(share.meant or "nothing", 80)])
    yield from aligned((row if meant else row[:3] for row in rows), left=(0, 1, 6)) if shares else ()
    if len(shares) < len(layout.shares):
        yield f"  ... and {len(layout.shares) - len(shares):,} smaller kinds of region"
