"""The count and the lock: in a winning play, the prefix of the queue fills the wells exactly and clears no row."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal

from reducer.check.board import Board, CellSet, marked
from reducer.check.granted import Positions, fitting
from reducer.check.scheme.counts import board_width, equal, never_below
from reducer.check.scheme.faults import Unproved
from reducer.check.scheme.heights import WellRows
from reducer.check.scheme.setting import asks_survival, in_every_row, rows_asked
from reducer.schemes import Affine, Gadget, Scheme
from reducer.schemes.lots import Lot
from reducer.schemes.scheme import length
from reducer.schemes.sizes import least
from reducer.system.budget import Budget
from reducer.tetris.rules import RuleSet

LockKind = Literal["closed", "last piece"]
"""Why the prefix stays out of the other gadgets: its pieces cannot get in, or the ending must fill them."""

SIDE, SKY = 3, 4
"""A piece with a cell just above a gadget's empty cell reaches no further sideways, and no higher."""

_DEPTH = 7
"""The first position of a piece that lies wholly in a gadget is within so many rows of its top."""

_MIDDLE = 7
"""A piece whose pivot is so far from every edge of a board makes any move within it."""


def framed(well: WellRows, width: int) -> list[str]:
    """The rows from the bottom up, on a floor and with "o" wherever a piece on its way in may have a cell outside."""
    rows = ["#" * SIDE + row + "#" * SIDE for row in ("#" * width, *well)]
    rows[-1] = "o" * SIDE + rows[-1][SIDE:-SIDE] + "o" * SIDE
    return rows + ["o" * (width + 2 * SIDE)] * SKY


def check_count(scheme: Scheme, queue: Sequence[Lot]) -> None:
    """A win uses every piece, and leaves no cell above the gadgets: the limit forbids it, or no cell is spare."""
    if asks_survival(scheme):
        if scheme.limit != scheme.height:
            raise Unproved("the goal", f"survival needs a limit of {scheme.height}, at the top of the gadgets")
    elif not never_below(scheme, rows_asked(scheme) - scheme.height):
        raise Unproved("the count", f"the goal does not always need all {scheme.height} rows, so cells are spare")
    elif not _fill(queue, scheme.gadgets):
        raise Unproved("the count", "the queue does not have as many cells as the board has gaps")


def _fill(queue: Sequence[Lot], gadgets: Sequence[Gadget]) -> bool:
    return equal([(lot.times, lot.mean_cells) for lot in queue], [(each.copies, each.gaps) for each in gadgets])


def check_lock(
    scheme: Scheme, rules: RuleSet, prefix: Sequence[Lot], ending: Sequence[Lot], wells: Collection[int]
) -> LockKind:
    """The prefix has as many cells as the wells have gaps, and none of its pieces goes anywhere else."""
    if not _fill(prefix, [gadget for index, gadget in enumerate(scheme.gadgets) if index in wells]):
        raise Unproved("the count", "the prefix does not have as many cells as the wells have gaps")
    locks = [gadget for index, gadget in enumerate(scheme.gadgets) if index not in wells]
    stoppers = [lock for lock in locks if in_every_row(scheme, lock, ".")]
    if not stoppers:
        raise Unproved("the lock", "no gadget but the wells has a gap in every row, so a row may clear early")

    def outgrows_the_wells(stopper: Gadget) -> bool:
        return all(never_below(scheme, stopper.gaps - scheme.gadgets[index].gaps, 1) for index in wells)

    if not asks_survival(scheme) and _stays_together(rules, ending) and any(map(outgrows_the_wells, stoppers)):
        return "last piece"
    letters = sorted({letter for lot in prefix for letter in lot.letters})
    for lock in locks:
        for positions, inside, outside in _mouths(scheme, rules, lock, letters):
            if positions.touching(outside).moved(Budget()).inside(inside):
                raise Unproved("the lock", f"the piece {positions.letter} can get into the {lock.name} before its time")
    if asks_survival(scheme) and scheme.loss == "after-clear":
        _check_limit(scheme, rules, stoppers, letters)
    return "closed"


def _check_limit(scheme: Scheme, rules: RuleSet, stoppers: Sequence[Gadget], letters: Sequence[str]) -> None:
    """While the stoppers are empty, a piece with a cell above the gadgets clears no row. So it breaks the limit."""
    if not never_below(scheme, board_width(scheme), 5):
        raise Unproved("the limit", "the board may be so narrow that one piece clears a row above the gadgets")
    if all(any(_plugs(*mouth) for mouth in _mouths(scheme, rules, each, letters)) for each in stoppers):
        raise Unproved("the limit", f"a piece that sticks out of the {stoppers[0].name} may clear a row and survive")


def _stays_together(rules: RuleSet, ending: Sequence[Lot]) -> bool:
    """Whether only the last of these pieces can finish a gadget. If all end full, one gadget then takes them all."""
    letters = {letter for lot in ending[:-1] for letter in lot.letters}
    one_piece = ending[-1].times == length(ending[-1].parts) == Affine(1)
    return one_piece and not any(can_finish(rules, letter) for letter in letters)


def can_finish(rules: RuleSet, letter: str) -> bool:
    """Whether some move may take the piece into a gadget's last four gaps.

    Its columns are then filled up to its highest row, and so is each cell beside it. All else is granted empty.
    """
    board = Board.blank(2 * _MIDDLE, 2 * _MIDDLE)
    for shape in rules.pieces[letter].shapes:
        piece = {(x + _MIDDLE, y + _MIDDLE) for x, y in shape}
        under = {(x, y) for x, _ in piece for y in range(max(y for _, y in piece) + 1)}
        beside = {(x + dx, y) for x, y in piece for dx in (-1, 1)}
        positions = fitting(board.filled(board.at((under | beside) - piece)), rules, letter)
        if positions.touching(board.empty & ~board.at(piece)).moved(Budget()).inside(board.at(piece)):
            return True
    return False


def _mouths(
    scheme: Scheme, rules: RuleSet, gadget: Gadget, letters: Sequence[str]
) -> Iterator[tuple[Positions, CellSet, CellSet]]:
    """Each piece at each top that the gadget can have, with the gaps there and the open cells outside."""
    for top in _tops(scheme, gadget):
        rows = framed(top[::-1], gadget.width)[::-1]
        for letter in letters:
            yield fitting(Board.drawn(rows, ".o"), rules, letter), marked(rows, "."), marked(rows, "o")


def _plugs(positions: Positions, inside: CellSet, outside: CellSet) -> bool:
    """Whether a piece with a cell outside the gadget can cover all the gaps of one of its rows."""
    rows = (inside & positions.board.band(y, y + 1) for y in range(positions.board.height))
    return any(positions.touching(outside).can_cover(row) for row in rows if row)


def _tops(scheme: Scheme, gadget: Gadget) -> set[tuple[str, ...]]:
    """All that the gadget's highest rows can be, top first."""
    tops: set[tuple[str, ...]] = {()}
    for part in gadget.parts:
        low = int(min(least(part.times, scheme.target_multiple), _DEPTH))
        counts = [low] if part.times.constant else range(low, _DEPTH + 1)
        tops = {(top + part.items * count)[:_DEPTH] for top in tops for count in counts}
    return tops
