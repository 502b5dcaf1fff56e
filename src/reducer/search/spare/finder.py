"""Find a play that spends the spare cells to win: a beam over the lanes' surfaces, with a share for each debt."""

from collections.abc import Iterator
from functools import cache
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from reducer.board.beam import narrow
from reducer.board.hold import choices
from reducer.search.effort import Effort
from reducer.search.spare.debts import Credit, Debt
from reducer.search.spare.finish import Finisher, Plan
from reducer.search.spare.lanes import Lane, Surface, cut
from reducer.tetris import Cell, Game, Play

_ROUGH, _BASE = attrgetter("rough"), attrgetter("base")

_LAST_PIECES, _WIDER = 20, 5
"""Many cheats make their holes as the lanes are topped up, where smoothness says little. The beam widens there."""


class _Partial(NamedTuple):
    """`spilt` counts the cells above the rim, `dumped` ones included. `move` is a letter, a lane and cells in it."""

    surfaces: tuple[Surface, ...]
    debt: Debt
    waiting: str
    dumped: int
    spilt: int
    before: "_Partial | None" = None
    move: tuple[str, int, int] = ("", 0, 0)


class Finder:
    """`given_up` rows of the stack may stay unfilled.

    The **reserve** is left to the ending: sealed cells, and lanes that hold no piece from the first half of the queue.
    Such lanes come last, after the `_busy` ones.
    """

    def __init__(self, game: Game, given_up: int, effort: Effort) -> None:
        self._game, self._effort = game, effort
        letters, early = "".join(sorted(set(game.pieces))), set(game.pieces[: len(game.pieces) // 2])
        kind = cache(lambda rows, width: Lane(rows, width, game.rule_set, letters, self._affordable, effort.budget))
        lanes = [
            (kind(tuple(row % 2**columns.stop >> columns.start for row in game.board), len(columns)), columns.start)
            for columns in cut(game.rows[-len(game.board) :])
        ]
        idle = {lane for lane, _ in lanes if not lane.frame.coverable(early, lane.free, lane.below_rim)}
        self._lanes: list[tuple[Lane, int]] = sorted(lanes, key=lambda at: at[0] in idle)
        self._busy = sum(lane not in idle for lane, _ in lanes)
        sealed = [(x + left, y) for lane, left in self._lanes for x, y in lane.frame.cells(lane.sealed)]
        self._finisher = Finisher(game, sealed, effort.budget)

        areas = [len(lane.start.unfilled()) for lane, _ in self._lanes]
        shafts = [lane in idle and area > 4 * given_up + 4 for (lane, _), area in zip(self._lanes, areas, strict=True)]
        self._shafts = {index for index, is_shaft in enumerate(shafts) if is_shaft}
        reserve = len(sealed) + sum(areas[index] for index in self._shafts)
        # The beam hands over to the finisher between `_first` and `_last`, where only the reserve's pieces are left.
        self._last = len(game.pieces) - (reserve - given_up + 3) // 4
        ending = _start_of_run(game.pieces, self._last)
        self._first = min((sum(areas) + len(sealed) - reserve) // 4, ending) - 1
        leftovers = letters if game.hold else _leftovers(game.pieces[ending:]) if ending < self._last else ""
        self._credit = Credit(game, given_up, leftovers)
        self.crowded = False

    def _affordable(self, holes: tuple[Cell, ...]) -> bool:
        return bool(self._credit.pay(Debt(), holes, 0))

    def find(self, width: int) -> Play | None:
        """Keep the `width` smoothest states of each kind of debt. Sets `crowded` if any was dropped for that."""
        game, self.crowded = self._game, False
        layer = [_Partial(tuple(lane.start for lane, _ in self._lanes), Debt(), game.pieces[:1], 0, 0)]
        for played in range(max(self._last, 0) + 1 if self._busy else 0):
            if played >= self._first:
                ready = sorted((state for state in layer if self._ready(state, played)), key=attrgetter("spilt"))
                self.crowded |= len(ready) > width // 4
                for state in ready[: width // 4]:
                    if (play := self._finisher.finish(self._plan(state), state.waiting)) is not None:
                        return play
            if not layer:
                break
            wider = _WIDER if played >= self._first - _LAST_PIECES else 1
            layer = self._smoothest(self._successors(layer, played), wider * width)
        return None

    def _successors(self, layer: list[_Partial], played: int) -> Iterator[_Partial]:
        """One state for each set of surfaces and each debt that can still be told apart."""
        options = {waiting: choices(self._game, played, waiting) for waiting in {s.waiting for s in layer}}
        seen = set()
        for state in layer:
            self._effort.visit(played, len(layer))
            for letter, waiting in options[state.waiting]:
                for surfaces, debt, dumped, spilt, index, piece in self._moves(state, letter):
                    key = surfaces, debt.above(min(map(_BASE, surfaces[: self._busy]))), waiting, dumped
                    if key not in seen:
                        seen.add(key)
                        if not spilt or spilt <= self._credit.room(debt, surfaces):
                            yield _Partial(surfaces, debt, waiting, dumped, spilt, state, (letter, index, piece))

    def _moves(self, state: _Partial, letter: str) -> Iterator[tuple[tuple[Surface, ...], Debt, int, int, int, int]]:
        """The surfaces, the debt, the cells dumped and spilt, and the piece's lane and cells."""
        credit, (surfaces, debt, _, dumped, spilt, _, _) = self._credit, state
        room = credit.room(debt, surfaces) - spilt
        if letter in self._finisher.dumps and room >= 4:
            yield surfaces, debt, dumped + 4, spilt + 4, 0, 0
        for index, surface in enumerate(surfaces):
            if index in self._shafts or (not debt.patch and surface in surfaces[:index]):
                continue
            spent, left = credit.is_spent(debt, surface.base), self._lanes[index][1]
            for after, piece, holes in surface[letter]:
                if holes and spent:
                    break
                if (out := after.spilt - surface.spilt) <= room:
                    changed = (*surfaces[:index], after, *surfaces[index + 1 :])
                    for owed in credit.pay(debt, holes, left) if holes else (debt,):
                        yield changed, owed, dumped, spilt + out, index, piece

    def _smoothest(self, states: Iterator[_Partial], width: int) -> list[_Partial]:
        """States that owe more look no worse at first, so each kind of debt has a beam of its own."""
        kinds: dict[tuple[bool, int, int, int], list[_Partial]] = {}
        idle = tuple(lane.start for lane, _ in self._lanes[self._busy :])
        for state in states:
            odd = state.surfaces[self._busy :] != idle
            owed = (0, 0) if odd else (len(state.debt.rows), len(state.debt.patch))
            kinds.setdefault((odd, *owed, 0 if odd else (state.spilt + 3) // 4), []).append(state)
        self.crowded |= any(len(kind) > width for kind in kinds.values())
        kept = (narrow(kind, width, _roughness)[0] if len(kind) > width else kind for kind in kinds.values())
        return list(chain.from_iterable(kept))

    def _ready(self, state: _Partial, played: int) -> bool:
        """Whether all that is still open in the busy lanes can be owed too."""
        debts = [state.debt]
        for surface, (_, left) in zip(state.surfaces[: self._busy], self._lanes, strict=False):
            holes = tuple(surface.unfilled())
            debts = [after for debt in debts for after in self._credit.pay(debt, holes, left)]
        unplayed = "".join(set(state.waiting + self._game.pieces[played + 1 :]))
        return any(self._credit.mends(debt.patch, unplayed) for debt in debts)

    def _plan(self, state: _Partial) -> Plan:
        plan = []
        while state.before is not None:
            letter, index, piece = state.move
            lane, left = self._lanes[index]
            plan.append((letter, tuple((x + left, y) for x, y in lane.frame.cells(piece))))
            state = state.before
        return plan[::-1]


def _roughness(state: _Partial) -> int:
    return sum(map(_ROUGH, state.surfaces))


def _start_of_run(pieces: str, index: int) -> int:
    """Where the run of equal pieces begins that holds the one at `index`."""
    before, letter = pieces[:index], pieces[index : index + 1]
    return len(before.rstrip(letter))


def _leftovers(ending: str) -> str:
    """The letters that an ending with too many pieces can spare: any that differ from its first, or else that one."""
    return "".join(sorted(set(ending) - {ending[0]})) or ending[0]
