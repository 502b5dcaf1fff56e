"""Views: the states of a well with its repeats folded away, so that one move serves every height.

A well that repeats is some rows at its floor, many copies of a unit, and an anchor: its top with so many units that
one more adds no new look. A state's look follows from its first row and the look above that. So two states that
differ only in their number of untouched units have one look and the same placements near the floor, and one view
stands for both.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator

from reducer.search.wells.repeats import find_repeat
from reducer.search.wells.signatures import Signature
from reducer.search.wells.states import Atlas, Rows, Spot, State
from reducer.search.wells.structure import Well

WellState = tuple["View", int]
"""A real state: its view, and the number of units that the view hides."""

_serials = itertools.count()


class Hanging(Exception):
    """The first piece of `word` could stay alive far up a well."""

    def __init__(self, word: str) -> None:
        self.word = word


class View:
    """A `folded` view stands for `state` with any number of units more. Any other stands for `state` alone."""

    __slots__ = ("_moves", "empty", "fold", "folded", "serial", "signature", "state")

    def __init__(self, fold: Fold, state: State, folded: bool) -> None:
        self.fold, self.state, self.folded = fold, state, folded
        self.empty, self.signature, self.serial = state.empty, state.signature, next(_serials)
        self._moves: dict[tuple[str, Signature], dict[View, Spot]] = {}

    def hangs(self, word: str, others: Signature) -> bool:
        return self.state.atlas.hangs(self.state.look, word, others)

    def moves(self, word: str, others: Signature) -> dict[View, Spot]:
        """The views that word[0] leads to alive, after which this well and `others` might share out the rest.

        They are those for every number of hidden units; `arrivals` picks the right ones. Raises Hanging.
        """
        if (moves := self._moves.get((word, others))) is None:
            if self.folded and self.hangs(word, others):
                raise Hanging(word)
            atlas = self.state.atlas
            moves = self._moves[word, others] = {
                view: spot
                for spot in atlas.placements(self.state, word, others)
                for view in self.fold.views(atlas.after(self.state, spot), self.folded)
            }
        return moves

    def unfolded(self, end: View, pieces: int) -> int:
        """The units that came into view while so many `pieces` took this view to `end`. The areas tell."""
        return (end.empty + 4 * pieces - self.empty) // self.fold.area


def arrivals(well: WellState, ends: Iterable[View], pieces: int) -> Iterator[WellState]:
    """The real states among `ends`, which the view of `well` comes to by so many `pieces`."""
    view, hidden = well
    for end in ends:
        left = hidden - view.unfolded(end, pieces)
        if left == 0 or (left > 0 and end.folded):
            yield end, left


class Fold:
    """The views of wells that have this `unit`, with `area` empty cells, under this `anchor`. The unit may be empty."""

    def __init__(self, atlas: Atlas, unit: Rows, anchor: State) -> None:
        self._atlas, self.unit, self.anchor = atlas, unit, anchor
        self._longer = atlas.stack(unit, anchor)
        self.area = self._longer.empty - anchor.empty or 1
        self.line = anchor.height + atlas.strips.geometry.radius + 4
        """From this height on, no placement near the floor touches the anchor."""
        self._views: dict[State, View] = {}

    def views(self, state: State, hides: bool) -> Iterator[View]:
        """`state`, and if it `hides` units, the same with more and more of them shown until it is folded again."""
        while True:
            if state not in self._views:
                self._views[state] = View(self, state, bool(self.unit) and state.height >= self.line)
            yield (view := self._views[state])
            if view.folded or not hides:
                return
            state = self._atlas.stack(state.rows(state.height - self.anchor.height), self._longer)


class Folds:
    """An atlas, with the folds of the wells that have been met in it."""

    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas
        self._folds: dict[tuple[Rows, State], Fold] = {}

    def start(self, well: Well, fold: bool) -> WellState:
        """The empty well, folded if that is asked for and it is tall enough."""
        rows, repeat = self.atlas.rows_of(well), well.repeat
        own = repeat if repeat.hidden else find_repeat(rows)  # it may repeat where the whole board does not
        if fold and own.hidden:
            floor, unit, units, cap = _split(rows, own.y, own.period)
            kept = -(-self.atlas.strips.frame.height // len(unit)) + 1
            anchor = self.atlas.stack(unit * kept + cap)
            folding = self._fold(unit, anchor)
            shown = max(-(-(folding.line - anchor.height - len(floor)) // len(unit)), 0)
            hidden = units + repeat.hidden - kept - shown
            if hidden > 0 and self.atlas.stack(unit, anchor).look is anchor.look:
                return next(folding.views(self.atlas.stack(floor + unit * shown, anchor), False)), hidden
        return next(self._fold((), self.atlas.stack(())).views(self.atlas.stack(repeat.whole(rows)), False)), 0

    def _fold(self, unit: Rows, anchor: State) -> Fold:
        if (unit, anchor) not in self._folds:
            self._folds[unit, anchor] = Fold(self.atlas, unit, anchor)
        return self._folds[unit, anchor]


def _split(rows: Rows, y: int, period: int) -> tuple[Rows, Rows, int, Rows]:
    """The rows as a floor, a unit, its count and a cap, given that they repeat at `y`. The cap is the shortest."""
    high = y + period
    while high < len(rows) and rows[high] == rows[high - period]:
        high += 1
    unit, low = rows[high - period : high], high
    while low >= period and rows[low - period : low] == unit:
        low -= period
    return rows[:low], unit, (high - low) // period, rows[high:]
