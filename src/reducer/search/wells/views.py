"""Views: the states of a well with its repeats folded away, so that one move serves every height.

A well that repeats is some rows at its floor, many copies of a unit, and an anchor: its top with so many units that
one more adds no new look. A list's look follows from its first row and the look above that. So two states that
differ only in their number of untouched units have one look and the same placements near the floor, and one view
stands for both.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache, partial

from reducer.search.wells.looks import Rows, Spot
from reducer.search.wells.memo import remembered
from reducer.search.wells.repeats import find_repeat
from reducer.search.wells.rows import RowList, RowLists, rows_of
from reducer.search.wells.structure import Well
from reducer.search.wells.words import Signature

WellState = tuple["View", int]
"""A state of a well: its view, and the number of units that the view hides."""


class Hanging(Exception):
    """The first piece of `word` could stay alive far up a well."""

    def __init__(self, word: str) -> None:
        self.word = word


class View:
    """A `folded` view stands for `rows` with any number of units more. Any other stands for `rows` alone.

    Views are sorted by `order`, which does not depend on what was searched before.
    """

    __slots__ = ("empty", "fold", "folded", "looks", "memo", "order", "rows")

    def __init__(self, fold: Fold, rows: RowList, folded: bool) -> None:
        self.fold, self.rows, self.folded, self.empty = fold, rows, folded, rows.empty
        self.looks, self.memo = fold.lists.looks, fold.lists.looks.memo
        self.order = rows.empty, hash((rows.digest, fold.unit, fold.anchor.digest))

    def signature(self, word: str) -> Signature:
        return self.looks.signature(self.rows.look, word)

    def hangs(self, word: str, others: Signature) -> bool:
        """Whether some placement far from the floor survives the lookahead."""
        return bool(self.looks.survivors(self.rows.look, word, others)[1])

    @remembered
    def moves(self, word: str, others: Signature, may_hang: bool) -> dict[View, Spot]:
        """The views that word[0] leads to alive, after which this well and `others` might share out the rest.

        They are those for every number of hidden units; `arrivals` picks the right ones. Raises Hanging if the piece
        survives far from the floor, unless it `may_hang` and the view is not folded.
        """
        if (self.folded or not may_hang) and self.hangs(word, others):
            raise Hanging(word)
        lists = self.fold.lists
        return {
            view: spot
            for spot in lists.placements(self.rows, word, others)
            for view in self.fold.views(lists.after(self.rows, spot), self.folded)
        }

    def unfolded(self, end: View, pieces: int) -> int:
        """The units that came into view while so many `pieces` took this view to `end`. The areas tell."""
        return (end.empty + 4 * pieces - self.empty) // self.fold.area


def empty_cells(state: WellState) -> int:
    view, hidden = state
    return view.empty + hidden * view.fold.area


def arrivals(state: WellState, ends: Iterable[View], pieces: int) -> Iterator[WellState]:
    """The states among `ends`, which the view of `state` comes to by so many `pieces`."""
    view, hidden = state
    for end in ends:
        left = hidden - view.unfolded(end, pieces)
        if left == 0 or (left > 0 and end.folded):
            yield end, left


class Fold:
    """The views of wells that have this `unit`, with `area` empty cells, under this `anchor`. The unit may be empty."""

    def __init__(self, lists: RowLists, unit: Rows, anchor: RowList) -> None:
        self.lists, self.unit, self.anchor = lists, unit, anchor
        self._longer = lists.stack(unit, anchor)
        self.area = self._longer.empty - anchor.empty or 1
        self.line = anchor.height + lists.looks.strips.geometry.radius + 4
        """From this height on, no placement near the floor touches the anchor."""
        self._views: dict[RowList, View] = {}

    def views(self, rows: RowList, hides: bool) -> Iterator[View]:
        """`rows`, and if it `hides` units, the same with more and more of them shown until it is folded again."""
        while True:
            if rows not in self._views:
                self._views[rows] = View(self, rows, bool(self.unit) and rows.height >= self.line)
            yield (view := self._views[rows])
            if view.folded or not hides:
                return
            rows = self.lists.stack(rows.lowest(rows.height - self.anchor.height), self._longer)


class Folds:
    """The folds of the wells that have been met among these `lists`."""

    def __init__(self, lists: RowLists) -> None:
        self.lists, self._fold = lists, cache(partial(Fold, lists))

    def start(self, well: Well, fold: bool) -> WellState:
        """The empty well, folded if that is asked for and it is tall enough."""
        rows, repeat, stack = rows_of(well), well.repeat, self.lists.stack
        own = repeat if repeat.hidden else find_repeat(rows)  # it may repeat where the whole board does not
        if fold and own.hidden:
            floor, unit, units, cap = _split(rows, own.y, own.period)
            kept = -(-self.lists.looks.strips.frame.height // len(unit)) + 1
            anchor = stack(unit * kept + cap)
            folding = self._fold(unit, anchor)
            shown = max(-(-(folding.line - anchor.height - len(floor)) // len(unit)), 0)
            hidden = units + repeat.hidden - kept - shown
            if hidden > 0 and stack(unit, anchor).look is anchor.look:
                return next(folding.views(stack(floor + unit * shown, anchor), False)), hidden
        return next(self._fold((), stack(())).views(stack(repeat.whole(rows)), False)), 0


def _split(rows: Rows, y: int, period: int) -> tuple[Rows, Rows, int, Rows]:
    """The rows as a floor, a unit, its count and a cap, given that they repeat at `y`. The cap is the shortest."""
    high = y + period
    while high < len(rows) and rows[high] == rows[high - period]:
        high += 1
    unit, low = rows[high - period : high], high
    while low >= period and rows[low - period : low] == unit:
        low -= period
    return rows[:low], unit, (high - low) // period, rows[high:]
