"""Find the counters of a game: deep columns, one cell wide, under a line below which no row clears for a while."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from reducer.board.moves import Frame, bits, can_jump, frame
from reducer.search.outcome import Unsuited
from reducer.system.budget import Budget
from reducer.tetris import Game


class Counter(NamedTuple):
    """The cells of column `x` from row `floor` up that `capacity` upright I pieces would fill. Walls flank them all."""

    x: int
    floor: int
    capacity: int

    @property
    def mouth(self) -> int:
        """The first row above its cells."""
        return self.floor + 4 * self.capacity


@dataclass(frozen=True)
class Columns:
    """The `counters` lie under the row `line`. Under the row `base`, no piece can get anywhere but into them."""

    counters: tuple[Counter, ...]
    line: int
    base: int


def find_columns(game: Game, budget: Budget) -> Columns:
    """The line is drawn where the highest of the deep columns opens. Raises Unsuited."""
    if game.limit is None or "I" not in game.pieces or not game.k:
        raise Unsuited("the game has no limit, or no I to go down a column")
    if game.hold:
        raise Unsuited("a hold changes the order of the pieces")
    if can_jump(game.rule_set) or _turns_upright(game):
        raise Unsuited("a kick can carry a piece through a wall, or up a column")
    board = frame(game.rule_set, game.width, game.height)
    free = board.everything ^ board.pack(game.board)
    runs = list(_narrow_runs(board, free, board.connected(board.top_row & free, free, budget.check)))
    deep = max([4, *(len(rows) // 2 for _, rows in runs)])
    line = max((rows.stop for _, rows in runs if len(rows) >= deep), default=game.height)
    if line >= game.height:
        raise Unsuited("no deep column opens on the board")
    under = board.connected(board.rows(line, line + 1), free & board.rows(0, line), budget.check) & board.rows(0, line)
    clipped = (
        (x, rows.start, (min(rows.stop, line) - rows.start) // 4) for x, rows in _narrow_runs(board, free, under)
    )
    counters = tuple(sorted(Counter(*run) for run in clipped if run[2] > 0))
    for counter in counters:
        under ^= board.column(counter.x, counter.floor, counter.mouth)
    lowest = next((y for y, row in enumerate(board.unpack(under)) if row), line)
    return Columns(counters, line, min([lowest, *(counter.mouth - 4 for counter in counters)]))


def _turns_upright(game: Game) -> bool:
    """Whether an I can turn without leaving its column."""
    piece = game.rule_set.pieces["I"]
    upright = [len({x for x, _ in shape}) == 1 for shape in piece.shapes]
    return game.rule_set.movement != "drop" and any(upright[start] and upright[end] for start, end in piece.kicks)


def _narrow_runs(board: Frame, free: int, region: int) -> Iterator[tuple[int, range]]:
    """The column and the rows of each run of cells in `region` that stands on a filled cell, between two walls."""
    narrow = region & ~(free << board.stride | free >> board.stride)
    for top, bottom in zip(bits(narrow & ~(narrow << 1)), bits(narrow & ~(narrow >> 1)), strict=True):
        if not free >> bottom + 1 & 1:
            (x, low), (_, high) = board.cell(bottom), board.cell(top)
            yield x, range(low, high + 1)
