"""The argument "stranded": as "boards", but a board is also lost if its holes need pieces that its shaft needs too.

The shaft is the run of rows, from the floor up, in which the named column is empty between two filled cells. A piece
with a cell in it is an upright I, which has no cell in another column, or a **hook**, which has two cells side by side
above it, one in its column. So a hook fills at most the two highest rows that are left of the shaft.
"""

from functools import partial

from reducer.check.board import Board
from reducer.check.granted import can_jump, fitting
from reducer.check.refutation.boards import follow_boards
from reducer.check.refutation.counting import cheapest, deficits
from reducer.check.refutation.lines import Lines
from reducer.check.ruling import Rejected
from reducer.formats.refutation import Count
from reducer.system.budget import Budget
from reducer.tetris import Game


def follow_stranded(game: Game, lines: Lines, budget: Budget) -> None:
    """Raises Rejected."""
    x = lines.field("shaft", Count)
    if game.objective != "rows" or game.hold or can_jump(game.rule_set):
        raise Rejected("stranded: the rule is for the objective rows, with no hold and no kick that jumps a wall")
    if x >= game.width:
        raise Rejected(f"stranded: the board has no column {x}")
    follow_boards(game, lines, budget, partial(lost, game, x, budget))


def lost(game: Game, x: int, budget: Budget, board: Board, queue: str, need: int) -> bool:
    """True only if no play of `queue` clears `need` > 0 more rows."""
    budget.check()
    rows, cells = board.rows(), 4 * len(queue)
    lacks = deficits(rows)

    def others(lack: int, count: int) -> int:
        """The least that `count` rows lack, if one row that lacks `lack` is set aside."""
        rest = [*lacks, game.width]
        rest.remove(lack)
        return cheapest(rest, count, game.width)

    can_clear = {lack for lack in {*lacks, game.width} if lack + others(lack, need - 1) <= cells}
    can_stay = {lack for lack in set(lacks) if others(lack, need) <= cells}
    if game.width in can_clear:
        return False  # rows above the stack could pay for any number of hooks

    around = [f"#{row}#"[x : x + 3] for row in reversed(rows)]
    depth = next((y for y, three in enumerate(around) if three != "#.#"), len(around))
    # A hook's two cells lie in a row that clears, or are both among the cells that no cleared row takes.
    paid = [y for y in range(depth, len(lacks)) if lacks[y] in can_clear and around[y][1] == "."]
    hooked = 2 * (len(paid) + max(cells - cheapest(lacks, need, game.width), 0) // 2)
    due = [y for y in range(depth) if lacks[y] not in can_stay]
    upright = len(range(hooked, len(due), 4))
    if upright > queue.count("I"):
        return True

    # Until the next I, the rows out of the hooks' reach stay where they are. A piece gets no further in them
    # than it would if nothing lay above them. What it cannot cover is left to the pieces from that I on.
    early, kept = queue.split("I")[0], max(depth - hooked, 0)
    bare = board._replace(empty=board.empty | board.band(kept, board.height))
    holes = bare.empty & sum(board.band(y, y + 1) for y in due if y < kept) & ~board.column(x, 0, kept)
    for letter in set(early):
        holes &= ~fitting(bare, game.rule_set, letter).entering().moved(budget).covered()
    return holes.bit_count() > 4 * (len(queue) - len(early) - upright)
