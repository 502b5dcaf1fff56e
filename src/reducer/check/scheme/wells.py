"""The count and the lock: in a winning play, the prefix of the queue fills the wells exactly and clears no row."""

from collections.abc import Collection, Sequence

from reducer.check.moves import Board, Mover
from reducer.check.refutation.granted import covering, filled, origins
from reducer.check.refutation.lines import Rejected
from reducer.check.refutation.pictures import marked
from reducer.check.scheme.counts import equal, gaps, mean_cells, never_below
from reducer.check.scheme.heights import Well
from reducer.check.scheme.setting import in_every_row, rows_asked
from reducer.schemes import Gadget, Scheme
from reducer.schemes.lots import Lot
from reducer.schemes.sizes import least
from reducer.tetris.rules import RuleSet

SIDE, SKY = 3, 4
"""A piece with a cell just above a gadget's empty cell reaches no further sideways, and no higher."""

_DEPTH = 7
"""The first position of a piece that lies wholly in a gadget is within so many rows of its top."""


def framed(well: Well, width: int) -> list[str]:
    """The rows from the bottom up, on a floor and with "o" wherever a piece on its way in may have a cell outside."""
    rows = ["#" * SIDE + row + "#" * SIDE for row in ("#" * width, *well)]
    rows[-1] = "o" * SIDE + rows[-1][SIDE:-SIDE] + "o" * SIDE
    return rows + ["o" * (width + 2 * SIDE)] * SKY


def check_count(scheme: Scheme, queue: Sequence[Lot]) -> None:
    """A win uses every piece, and every cell lands in a row of the gadgets."""
    if not never_below(scheme, rows_asked(scheme) - scheme.height):
        raise Rejected(f"the count: the goal does not always need all {scheme.height} rows, so cells are spare")
    if not _fill(queue, scheme.gadgets):
        raise Rejected("the count: the queue does not have as many cells as the board has gaps")


def _fill(queue: Sequence[Lot], gadgets: Sequence[Gadget]) -> bool:
    return equal([(lot.times, mean_cells(lot)) for lot in queue], [(each.copies, gaps(each)) for each in gadgets])


def check_lock(scheme: Scheme, rules: RuleSet, prefix: Sequence[Lot], wells: Collection[int]) -> None:
    if not _fill(prefix, [gadget for index, gadget in enumerate(scheme.gadgets) if index in wells]):
        raise Rejected("the count: the prefix does not have as many cells as the wells have gaps")
    locks = [gadget for index, gadget in enumerate(scheme.gadgets) if index not in wells]
    if not any(in_every_row(scheme, lock, ".") for lock in locks):
        raise Rejected("the lock: no gadget but the wells has a gap in every row, so a row may clear early")
    for lock in locks:
        for top in _tops(scheme, lock):
            rows = framed(top[::-1], lock.width)
            picture = "".join(row + " " for row in reversed(rows))
            board = filled(Board((0,) * len(rows[0]), len(rows)), marked(picture, "#", 0, 0))
            inside, outside = marked(picture, ".", 0, 0), marked(picture, "o", 0, 0)
            for letter in sorted({letter for lot in prefix for letter in lot.letters}):
                mover = Mover(board, rules, letter)
                ends = [at for at in covering(mover, inside) if inside.issuperset(mover.cells(at))]
                if any(not outside.isdisjoint(mover.cells(at)) for at in origins(mover, ends)):
                    raise Rejected(f"the lock: the piece {letter} can get into the {lock.name} before its time")


def _tops(scheme: Scheme, gadget: Gadget) -> set[tuple[str, ...]]:
    """All that the gadget's highest rows can be, top first."""
    tops: set[tuple[str, ...]] = {()}
    for part in gadget.parts:
        low = int(min(least(part.times, scheme.target_multiple), _DEPTH))
        counts = [low] if part.times.constant else range(low, _DEPTH + 1)
        tops = {(top + part.items * count)[:_DEPTH] for top in tops for count in counts}
    return tops
