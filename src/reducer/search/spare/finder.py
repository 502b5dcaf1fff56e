"""Find a play that spends the spare cells to win: a beam over the lanes' surfaces, with a share for each debt."""

from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from reducer.board.hold import choices
from reducer.search.effort import Effort
from reducer.search.spare.debts import Debt, Ledger
from reducer.search.spare.finish import Finisher, Sketch
from reducer.search.spare.lanes import Lane, Surface, covered, cut
from reducer.tetris import Cell, Game, Play

_ROUGH, _BASE = attrgetter("rough"), attrgetter("base")

_LAST_PIECES, _WIDER = 20, 5
"""Many cheats make their holes as the lanes are topped up, where smoothness says little. The beam widens there."""


class _State(NamedTuple):
    """`spilt` counts the cells above the rim, `dumped` ones included. `move` is a letter, a lane and cells in it."""

    surfaces: tuple[Surface, ...]
    debt: Debt
    waiting: str
    dumped: int
    spilt: int
    before: "_State | None" = None
    move: tuple[str, int, int] = ("", 0, 0)


class Finder:
    """`given_up` rows of the stack may stay unfilled.

    The **reserve** is left to the ending: sealed cells, and lanes that hold no piece from the first half of the queue.
    Such lanes come last, after the `_busy` ones.
    """

    def __init__(self, game: Game, given_up: int, effort: Effort) -> None:
        self._game, self._effort = game, effort
        rows, letters = tuple(row for row in game.rows if "#" in row), "".join(sorted(set(game.pieces)))
        pictures = {columns.start: tuple(row[columns.start : columns.stop] for row in rows) for columns in cut(rows)}
        kinds = {
            picture: Lane(picture, game.rule_set, letters, self._affordable, effort.budget)
            for picture in set(pictures.values())
        }
        early = set(game.pieces[: len(game.pieces) // 2])
        idle = {lane for lane in kinds.values() if not covered(lane.frame, early, lane.free, lane.below_rim)}
        self._lanes = sorted(((kinds[picture], x) for x, picture in pictures.items()), key=lambda at: at[0] in idle)
        self._busy = sum(lane not in idle for lane, _ in self._lanes)
        sealed = [(x + left, y) for lane, left in self._lanes for x, y in lane.frame.cells(lane.sealed)]
        self._finisher = Finisher(game, sealed, effort.budget)

        areas = [len(lane.start.unfilled()) for lane, _ in self._lanes]
        shafts = [lane in idle and area > 4 * given_up + 4 for (lane, _), area in zip(self._lanes, areas, strict=True)]
        self._shafts = {index for index, is_shaft in enumerate(shafts) if is_shaft}
        reserve = len(sealed) + sum(areas[index] for index in self._shafts)
        self._last = len(game.pieces) - (reserve - given_up + 3) // 4
        ending = len(game.pieces[: self._last].rstrip(game.pieces[self._last : self._last + 1]))
        self._first = min((sum(areas) + len(sealed) - reserve) // 4, ending) - 1
        leftovers = letters if game.hold else _leftovers(game.pieces[ending:]) if ending < self._last else ""
        self._ledger = Ledger(game, given_up, leftovers)
        self.crowded = False

    def _affordable(self, holes: tuple[Cell, ...]) -> bool:
        return bool(self._ledger.pay(Debt(), holes, 0))

    def find(self, width: int) -> Play | None:
        """Keep the `width` smoothest states of each kind of debt. Sets `crowded` if any was dropped for that."""
        game, self.crowded = self._game, False
        layer = [_State(tuple(lane.start for lane, _ in self._lanes), Debt(), game.pieces[:1], 0, 0)]
        for played in range(max(self._last, 0) + 1 if self._busy else 0):
            if played >= self._first:
                ready = sorted((state for state in layer if self._ready(state, played)), key=attrgetter("spilt"))
                self.crowded |= len(ready) > width // 4
                for state in ready[: width // 4]:
                    if (play := self._finisher.finish(self._sketch(state), state.waiting)) is not None:
                        return play
            if not layer:
                break
            wider = _WIDER if played >= self._first - _LAST_PIECES else 1
            layer = self._smoothest(self._successors(layer, played), wider * width)
        return None

    def _successors(self, layer: list[_State], played: int) -> Iterator[_State]:
        """One state for each set of surfaces and each debt that can still be told apart."""
        options = {waiting: choices(self._game, played, waiting) for waiting in {s.waiting for s in layer}}
        seen = set()
        for state in layer:
            self._effort.visit(played, len(layer))
            for letter, waiting in options[state.waiting] if state.waiting else ():
                for surfaces, debt, dumped, spilt, index, piece in self._moves(state, letter):
                    key = surfaces, debt.above(min(map(_BASE, surfaces[: self._busy]))), waiting, dumped
                    if key not in seen:
                        seen.add(key)
                        if not spilt or spilt <= self._ledger.room(debt, surfaces):
                            yield _State(surfaces, debt, waiting, dumped, spilt, state, (letter, index, piece))

    def _moves(self, state: _State, letter: str) -> Iterator[tuple[tuple[Surface, ...], Debt, int, int, int, int]]:
        """The surfaces, the debt, the cells dumped and spilt, and the piece's lane and cells."""
        ledger, (surfaces, debt, _, dumped, spilt, _, _) = self._ledger, state
        room = ledger.room(debt, surfaces) - spilt
        if letter in self._finisher.dumps and room >= 4:
            yield surfaces, debt, dumped + 4, spilt + 4, 0, 0
        for index, surface in enumerate(surfaces):
            if index in self._shafts or (not debt.patch and surface in surfaces[:index]):
                continue
            spent, left = ledger.is_spent(debt, surface.base), self._lanes[index][1]
            for after, piece, holes in surface[letter]:
                if holes and spent:
                    break
                if (out := after.spilt - surface.spilt) <= room:
                    changed = (*surfaces[:index], after, *surfaces[index + 1 :])
                    for owed in ledger.pay(debt, holes, left) if holes else (debt,):
                        yield changed, owed, dumped, spilt + out, index, piece

    def _smoothest(self, states: Iterator[_State], width: int) -> list[_State]:
        """States that owe more look no worse at first, so each kind of debt has a beam of its own."""
        kinds: dict[tuple[bool, int, int, int], list[_State]] = {}
        idle = tuple(lane.start for lane, _ in self._lanes[self._busy :])
        for state in states:
            odd = state.surfaces[self._busy :] != idle
            owed = (0, 0) if odd else (len(state.debt.rows), len(state.debt.patch))
            kinds.setdefault((odd, *owed, 0 if odd else (state.spilt + 3) // 4), []).append(state)
        kept = []
        for kind in kinds.values():
            if len(kind) > width:
                self.crowded = True
                kind.sort(key=lambda state: sum(map(_ROUGH, state.surfaces)))
            kept += kind[:width]
        return kept

    def _ready(self, state: _State, played: int) -> bool:
        """Whether all that is still open in the busy lanes can be owed too."""
        debts = [state.debt]
        for surface, (_, left) in zip(state.surfaces[: self._busy], self._lanes, strict=False):
            holes = tuple(surface.unfilled())
            debts = [after for debt in debts for after in self._ledger.pay(debt, holes, left)]
        unplayed = "".join(set(state.waiting + self._game.pieces[played + 1 :]))
        return any(self._ledger.mends(debt.patch, unplayed) for debt in debts)

    def _sketch(self, state: _State) -> Sketch:
        sketch = []
        while state.before is not None:
            letter, index, piece = state.move
            lane, left = self._lanes[index]
            sketch.append((letter, tuple((x + left, y) for x, y in lane.frame.cells(piece))))
            state = state.before
        return sketch[::-1]


def _leftovers(ending: str) -> str:
    """The letters that an ending with too many pieces can spare: any that differ from its first, or else that one."""
    return "".join(sorted(set(ending) - {ending[0]})) or ending[0]
