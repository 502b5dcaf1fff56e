"""The rule "ending", and the claim on which all rules for wells rest.

The claim: in every winning play a prefix of the queue clears no row and fills the wells exactly. Until a row clears,
each piece lies in the gaps of the counted rows: in one well, or in the gaps left over. No piece of the prefix can get
into those, and each row has one. So no row clears, and the whole prefix goes into the wells, whose area is its own.
"""

from dataclasses import replace
from typing import Annotated, Literal

from msgspec import Meta, Struct

from reducer.check.refutation.granted import can_jump
from reducer.check.refutation.lines import Count, Lines, Rejected
from reducer.check.refutation.plane import MARGIN, Plane
from reducer.system.budget import Budget
from reducer.tetris import Game

Drawing = Annotated[str, Meta(pattern=r"\A([.#o][.#o ]* )?\Z")]


class Well(Struct, frozen=True):
    """A picture, whose bottom left cell is (x, y): the `top`, so many `repeats` of the `unit`, and the `floor`."""

    x: int
    y: int
    top: Drawing
    unit: Drawing
    repeats: Count
    floor: Drawing

    def picture(self) -> str:
        return self.top + self.unit * self.repeats + self.floor


class Claim(Struct, frozen=True):
    """The counted rows are forced `by` the count of cells or by the limit."""

    by: Literal["count", "limit"]
    prefix: Count
    wells: tuple[Well, ...]


def follow_ending(game: Game, lines: Lines, budget: Budget) -> Game:
    """The game that is left once the wells are full."""
    claim = lines.take(Claim)
    plane, cells = check_claim(game, claim, budget)
    stack = sum("#" in row for row in game.rows)
    columns = [f"{plane.column(plane.empty & ~cells, x):0{game.height}b}"[-stack:] for x in range(game.width)]
    rows = tuple("".join(row).replace("0", "#").replace("1", ".") for row in zip(*columns, strict=True))
    k = game.k - claim.prefix if game.objective == "pieces" else game.k
    return replace(game, rows=rows, pieces=game.pieces[claim.prefix :], k=k, labels=())


def check_claim(game: Game, claim: Claim, budget: Budget) -> tuple[Plane, int]:
    """Returns the cells of all the wells. Raises Rejected."""
    rows = _by_count(game) if claim.by == "count" else _by_limit(game, claim.prefix)
    if game.hold or rows >> game.height - 1 or can_jump(game.rule_set):
        raise Rejected("the wells: a piece could come out of turn, or get into a well without passing a mouth")
    plane = Plane(game)
    left_over = gaps = plane.empty & plane.columns([rows] * game.width)
    for number, well in enumerate(claim.wells, 1):
        budget.check()
        cells, outside = _drawn(game, plane, well, number)
        if not cells or cells & ~left_over:
            raise Rejected(f"well {number}: its cells are not empty cells of the counted rows, apart from other wells")
        near = plane.next_to(cells) & ~cells
        if near & gaps:
            raise Rejected(f"well {number}: it is only part of a region of the counted rows")
        for _ in range(3):  # a piece with a cell in a mouth has its others within three steps
            near |= plane.next_to(near) & ~cells
        if near & ~outside or plane.shifted(cells, 0, -1) & outside & ~plane.empty:
            raise Rejected(f"well {number}: its picture hides an empty cell near a mouth, or a piece's support")
        left_over ^= cells
    if (area := (gaps ^ left_over).bit_count()) != 4 * claim.prefix or not 0 < claim.prefix <= len(game.pieces):
        raise Rejected(f"the wells: they have {area} cells, but the prefix has {claim.prefix} pieces")
    if unlocked := rows & ~plane.rows_of(left_over):
        raise Rejected(f"the wells: filling them would clear the row y = {unlocked.bit_length() - 1}")
    # A piece may stick out over a limit if it clears a row, which is then one of the top three.
    top = rows.bit_length()
    exposed = range(max(top - 3, 0), top) if claim.by == "limit" and game.loss == "after-clear" else ()
    for letter in sorted(set(game.pieces[: claim.prefix])):
        reached = plane.reach(letter, budget)
        if plane.lies_within(reached, left_over):
            raise Rejected(f"the wells: the prefix's {letter} can lie in the counted rows outside every well")
        if any(plane.covers(reached, left_over & plane.columns([1 << y] * game.width)) for y in exposed):
            raise Rejected(f"the wells: the prefix's {letter} can stick out over the limit and clear a row")
    return plane, gaps ^ left_over


def _by_count(game: Game) -> int:
    """Bit y is set if row y is counted: the rows that must clear lack just the cells that the whole queue has."""
    lacks = [row.count(".") for row in game.rows if "#" in row]
    needed = {"rows": game.k, "tetrises": 4 * game.k, "empty": len(lacks), "pieces": 0}[game.objective]
    cheapest = sorted(lacks)[:needed]
    if not 0 < needed <= len(lacks) or sum(cheapest) != 4 * len(game.pieces):
        raise Rejected("the count: the rows that must clear do not lack just the cells that the queue has")
    counted = "".join("01"[lack <= cheapest[-1]] for lack in lacks)
    if counted.count("1") != needed:
        raise Rejected("the count: a row that is not counted is as cheap to fill as one that is")
    return int(counted, 2)


def _by_limit(game: Game, prefix: int) -> int:
    """The rows under the limit. No one piece fills a row above it, and no play has won before the prefix is over."""
    if game.limit is None or game.limit > game.height or game.width <= 4:
        raise Rejected("the limit: there is none on the board, or one piece could clear a row above it")
    if game.objective == "pieces" and prefix > game.k:
        raise Rejected("the limit: a play need not last to the end of the prefix")
    return (1 << game.limit) - 1


def _drawn(game: Game, plane: Plane, well: Well, number: int) -> tuple[int, int]:
    """The cells marked "." and those marked "o"."""
    widths = set(map(len, (well.top + well.unit + well.floor).split(" ")[:-1]))
    height = (well.top + well.floor).count(" ") + well.repeats * well.unit.count(" ")
    width = max(widths, default=0)
    on_board = well.x + width <= game.width + MARGIN and well.y + height <= game.height + MARGIN
    if len(widths) != 1 or not well.top or not on_board or min(well.x, well.y) < -MARGIN:
        raise Rejected(f"well {number}: its picture is not a rectangle on the board")
    picture = well.picture()
    texts = [picture.translate(str.maketrans(".o#", digits)) for digits in ("100", "010")]
    cells, outside = ([int(text[x :: width + 1], 2) for x in range(width)] for text in texts)
    return plane.columns(cells, well.x, well.y), plane.columns(outside, well.x, well.y)
