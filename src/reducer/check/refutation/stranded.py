"""The argument "stranded": as "boards", but a board is also lost if its holes need pieces that its shaft needs too.

The shaft is the run of rows, from the floor up, in which the named column is empty between two filled cells. A piece
with a cell in it is an upright I, which has no cell in another column, or a **hook**, which has two cells side by side
above it, one in its column. So a hook fills at most the two highest rows that are left of the shaft.
"""

from functools import partial

from msgspec import Struct

from reducer.check.moves import Board
from reducer.check.refutation.boards import follow_boards
from reducer.check.refutation.counting import deficits
from reducer.check.refutation.granted import can_jump
from reducer.check.refutation.lines import Count, Lines, Rejected
from reducer.check.refutation.plane import Plane
from reducer.system.budget import Budget
from reducer.tetris import Game


class _Claim(Struct):
    shaft: Count


def follow_stranded(game: Game, lines: Lines, budget: Budget) -> None:
    """Raises Rejected."""
    x = lines.take(_Claim).shaft
    if game.objective != "rows" or game.hold or can_jump(game.rule_set):
        raise Rejected("stranded: the rule is for the objective rows, with no hold and no kick that jumps a wall")
    if x >= game.width:
        raise Rejected(f"stranded: the board has no column {x}")
    follow_boards(game, lines, budget, partial(lost, game, x, budget))


def lost(game: Game, x: int, budget: Budget, board: Board, queue: str, need: int) -> bool:
    """True only if no play of `queue` clears `need` > 0 more rows."""
    budget.check()
    lacks, cells = deficits(board), 4 * len(queue)
    prices = sorted(lacks + [game.width] * (need + 1))

    def others(lack: int, count: int) -> int:
        """The least that `count` rows lack, if one row that lacks `lack` is set aside."""
        at = prices.index(lack)
        return sum((prices[:at] + prices[at + 1 :])[:count])

    can_clear = {lack for lack in set(prices) if lack + others(lack, need - 1) <= cells}
    can_stay = {lack for lack in set(prices) if others(lack, need) <= cells}
    if game.width in can_clear:
        return False  # rows above the stack could pay for any number of hooks

    depth, sides = 0, [board.columns[side] for side in (x - 1, x + 1) if 0 <= side < game.width]
    while depth < len(lacks) and not board.columns[x] >> depth & 1 and all(side >> depth & 1 for side in sides):
        depth += 1
    # A hook's two cells lie in a row that clears, or are both among the cells that no cleared row takes.
    paid = [y for y in range(depth, len(lacks)) if lacks[y] in can_clear and not board.columns[x] >> y & 1]
    hooked = 2 * (len(paid) + max(cells - sum(prices[:need]), 0) // 2)
    due = [y for y in range(depth) if lacks[y] not in can_stay]
    upright = len(range(hooked, len(due), 4))
    if upright > queue.count("I"):
        return True

    # Until the next I, the rows out of the hooks' reach stay where they are. A piece gets no further in them
    # than it would if nothing lay above them. What it cannot cover is left to the pieces from that I on.
    early, kept = queue.split("I")[0], max(depth - hooked, 0)
    plane = Plane(game, Board(tuple(column & (1 << kept) - 1 for column in board.columns), board.height))
    rows = sum(1 << y for y in due if y < kept)
    holes = plane.empty & plane.columns([rows * (column != x) for column in range(game.width)])
    for letter in set(early):
        for shape, places in plane.reach(letter, budget):
            for cell in shape:
                holes &= ~plane.shifted(places, *cell)
    return holes.bit_count() > 4 * (len(queue) - len(early) - upright)
