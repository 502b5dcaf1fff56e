"""The argument "ending", and the claim on which all arguments about wells rest.

The claim: in every winning play a prefix of the queue clears no row and fills the wells exactly. Until a row clears,
each piece lies in the gaps of the counted rows: in one well, or in the gaps left over. No piece of the prefix can get
into those, and each row has one. So no row clears, and the whole prefix goes into the wells, whose area is its own.
"""

from collections import Counter
from dataclasses import replace
from functools import cache, lru_cache
from itertools import groupby, zip_longest
from operator import itemgetter, or_
from typing import Annotated, Literal

from msgspec import Meta, Struct

from reducer.check.board import Board, CellSet, Row, each_bit, first_bits, is_subset, marked
from reducer.check.granted import can_jump, fitting
from reducer.check.refutation.counting import cheapest, deficits
from reducer.check.refutation.lines import Lines
from reducer.check.ruling import Rejected
from reducer.formats.refutation import Count
from reducer.system.budget import Budget
from reducer.tetris import Game

MARGIN = 9
"""Rows and columns of wall around the board. A well's picture may reach into all of them but the last."""

_Drawing = Annotated[str, Meta(pattern=r"\A([.#o][.#o ]* )?\Z")]


class DrawnWell(Struct, frozen=True):
    """A picture, whose bottom left cell is (x, y): the `top`, so many `repeats` of the `unit`, and the `floor`."""

    x: int
    y: int
    top: _Drawing
    unit: _Drawing
    repeats: Count
    floor: _Drawing

    def rows(self) -> list[str]:
        return self.top.split() + self.unit.split() * self.repeats + self.floor.split()

    def area(self) -> int:
        return (self.top + self.floor).count(".") + self.repeats * self.unit.count(".")


class WellClaim(Struct, frozen=True):
    """The counted rows are forced `by` the count of cells or by the limit."""

    by: Literal["count", "limit"]
    prefix: Count
    wells: tuple[DrawnWell, ...]


def follow_ending(game: Game, lines: Lines, budget: Budget) -> Game:
    """The game that is left once the wells are full."""
    claim = lines.take(WellClaim)
    board, wells = check_claim(game, claim, budget)
    k = game.k - claim.prefix if game.objective == "pieces" else game.k
    return replace(game, rows=board.filled(wells).rows(), pieces=game.pieces[claim.prefix :], k=k, labels=())


def check_claim(game: Game, claim: WellClaim, budget: Budget) -> tuple[Board, CellSet]:
    """Returns the starting board, and the cells of all the wells. Raises Rejected."""
    counted = _by_count(game) if claim.by == "count" else _by_limit(game, claim.prefix)
    if game.hold or game.height - 1 in counted or can_jump(game.rule_set):
        raise Rejected("the wells: a piece could come out of turn, or get into a well without passing a mouth")
    board = Board.of(game)
    taken = _wells_by_row(board, _framed(game, counted), claim.wells, budget)
    wells = board.pack(taken)
    if (area := wells.bit_count()) != sum(well.area() for well in claim.wells):
        raise Rejected("the wells: two of them share a cell")
    if area != 4 * claim.prefix or not 0 < claim.prefix <= len(game.pieces):
        raise Rejected(f"the wells: they have {area} cells, but the prefix has {claim.prefix} pieces")
    rows = enumerate(zip_longest(game.board, taken, fillvalue=0))
    left = [first_bits(game.width) & ~filled & ~in_wells if y in counted else 0 for y, (filled, in_wells) in rows]
    if unlocked := [y for y in counted if not left[y]]:
        raise Rejected(f"the wells: filling them would clear the row y = {max(unlocked)}")
    if not (claim.by == "count" and _ending_takes_all(game, game.pieces[claim.prefix :], taken, left)):
        # A piece may stick out over a limit if it clears a row, which is then one of the top three.
        exposed = sorted(counted)[-3:] if claim.by == "limit" and game.loss == "after-clear" else []
        _check_shut_out(game, board, game.pieces[: claim.prefix], board.pack(left), exposed, budget)
    return board, wells


def _check_shut_out(game: Game, board: Board, prefix: str, left: CellSet, exposed: list[int], budget: Budget) -> None:
    """No piece of the prefix gets wholly into the gaps `left` over, or covers all of them in an `exposed` row."""
    for letter in sorted(set(prefix)):
        positions = fitting(board, game.rule_set, letter)
        if not exposed and not positions.inside(left):
            continue
        reached = positions.entering().moved(budget)
        if reached.inside(left):
            raise Rejected(f"the wells: the prefix's {letter} can lie in the counted rows outside every well")
        if any(reached.can_cover(left & board.band(y, y + 1)) for y in exposed):
            raise Rejected(f"the wells: the prefix's {letter} can stick out over the limit and clear a row")


def _ending_takes_all(game: Game, ending: str, taken: list[Row], left: list[Row]) -> bool:
    """Whether the `ending` must fill all the gaps `left` over, so that no piece of the prefix goes there.

    A bay is a run of columns with gaps in the counted rows. By the count each piece lies in one, and each ends full.
    A dropped S or Z leaves a gap above one of its cells and in one of its rows, so a later piece goes to its bay.
    """
    if game.rule_set.movement != "drop" or not set(ending[:-1]) <= set("SZ"):
        return False
    in_wells, left_over = _by_column(taken), _by_column(left)
    bays = [list(bay) for _, bay in groupby(range(game.width), key=(in_wells + left_over).__contains__)]
    areas = [(sum(in_wells[x] for x in bay), sum(left_over[x] for x in bay)) for bay in bays]
    return [area for area in areas if sum(area) >= 4 * len(ending)] == [(0, 4 * len(ending))]


def _by_column(rows: list[Row]) -> Counter[int]:
    """The number of cells in each column."""
    return sum((Counter(dict.fromkeys(each_bit(row), times)) for row, times in Counter(rows).items()), Counter())


def _by_count(game: Game) -> set[int]:
    """The y of each counted row: the rows that must clear lack just the cells that the whole queue has."""
    lacks = deficits(game.rows)
    needed = {"rows": game.k, "tetrises": 4 * game.k, "empty": len(lacks), "pieces": 0}[game.objective]
    if not 0 < needed <= len(lacks) or cheapest(lacks, needed, game.width) != 4 * len(game.pieces):
        raise Rejected("the count: the rows that must clear do not lack just the cells that the queue has")
    dearest = sorted(lacks)[needed - 1]
    if len(counted := {y for y, lack in enumerate(lacks) if lack <= dearest}) != needed:
        raise Rejected("the count: a row that is not counted is as cheap to fill as one that is")
    return counted


def _by_limit(game: Game, prefix: int) -> set[int]:
    """The rows under the limit. No one piece fills a row above it, and no play has won before the prefix is over."""
    if game.limit is None or game.limit > game.height or game.width <= 4:
        raise Rejected("the limit: there is none on the board, or one piece could clear a row above it")
    if game.objective == "pieces" and prefix > game.k:
        raise Rejected("the limit: a play need not last to the end of the prefix")
    return set(range(game.limit))


def _framed(game: Game, counted: set[int]) -> list[str]:
    """The rows of the board within its MARGIN, lowest first, with "." for a gap and "o" for any other empty cell."""
    draw = cache(lambda row, is_counted: "#" * MARGIN + (row if is_counted else row.replace(".", "o")) + "#" * MARGIN)
    rows = [*reversed(game.rows), *["." * game.width] * (game.height - len(game.rows))]
    walls = ["#" * (game.width + 2 * MARGIN)] * MARGIN
    return walls + [draw(row, y in counted) for y, row in enumerate(rows)] + walls


def _wells_by_row(board: Board, framed: list[str], wells: tuple[DrawnWell, ...], budget: Budget) -> list[Row]:
    """Check each picture against the part of the board that it shows, and one cell more all round."""
    taken, fault_of = [0] * len(framed), lru_cache(2)(_picture_fault)
    for number, well in enumerate(wells, 1):
        budget.check()
        drawn = set((well.top + well.unit + well.floor).split())
        x, y, width = well.x + MARGIN, well.y + MARGIN, max(map(len, drawn), default=0)
        height = len((well.top + well.floor).split()) + well.repeats * len(well.unit.split())
        on_board = 0 < x < len(framed[0]) - width and 0 < y < len(framed) - height
        if not well.top or any(len(row) != width for row in drawn) or not on_board:
            raise Rejected(f"well {number}: its picture is not a rectangle on the board")
        rows, shown = tuple(well.rows()), reversed(framed[y - 1 : y + height + 1])
        if fault := fault_of(rows, tuple(map(cache(itemgetter(slice(x - 1, x + width + 1))), shown))):
            raise Rejected(f"well {number}: {fault}")
        in_place = {row: board.shifted(marked([row], "."), well.x, 0) for row in drawn}
        taken[y : y + height] = map(or_, taken[y : y + height], map(in_place.__getitem__, reversed(rows)))
    return taken[MARGIN:-MARGIN]


def _picture_fault(rows: tuple[str, ...], real: tuple[str, ...]) -> str | None:
    wall = "#" * len(real[0])
    picture, board, gaps = [wall, *(f"#{row}#" for row in rows), wall], Board.drawn(real, ".o"), marked(real, ".")
    cells, outside = marked(picture, "."), marked(picture, "o")
    if not cells or not is_subset(cells, gaps):
        return "its cells are not empty cells of the counted rows"
    near = board.next_to(cells)
    if near & gaps:
        return "it is only part of a region of the counted rows"
    for _ in range(3):  # a piece with a cell in a mouth has its others within three steps
        near |= board.next_to(near) & ~cells
    if not is_subset(near, outside) or not is_subset(board.shifted(cells, 0, -1) & outside, board.empty):
        return "its picture hides an empty cell near a mouth, or a piece's support"
    return None
