"""Turn a win with granted moves into a real play, or show that there is none."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reducer.board.moves import bits, frame
from reducer.board.router import Router
from reducer.search.effort import Effort
from reducer.search.wells.looks import Spot
from reducer.search.wells.multisets import MOST_COUNTED, PrefixSearch
from reducer.search.wells.repeats import repeats_until
from reducer.search.wells.stages import WellMove, Wells, with_state
from reducer.search.wells.structure import Structure
from reducer.search.wells.views import View, WellState
from reducer.tetris import Cell, Game, Placement, Play
from reducer.tetris.play import LONG, CellArray, play_of


class _Moment(NamedTuple):
    """Before `piece`. The `wells` are as the `stage` found them, but for its `taker`, which is now in `state`."""

    piece: int
    stage: int
    wells: Wells
    taker: int | None = None
    state: WellState | None = None


_Option = tuple[int, WellState, WellMove]
"""A well, its state, and a move in it."""


class ExactSearch:
    """A depth-first search with the exact moves on the whole board.

    It tries only placements from which `granted` can still win, which include every placement of a winning play.
    Only the moments that leave a choice are kept, which are few.

    It has two shortcuts that might lose a play: it believes the router where that finds no way, and it repeats a cycle
    of placements without the choices in it. So if it `took_a_shortcut`, a no needs another search that is `thorough`.
    """

    def __init__(self, game: Game, structure: Structure, granted: PrefixSearch, effort: Effort, thorough: bool) -> None:
        self._game, self._structure, self._granted, self._effort = game, structure, granted, effort
        self._stages, self._router = granted.stages, Router(game, effort.budget)
        self._thorough, self.took_a_shortcut = thorough, False
        self._cells, self._entered = CellArray(), Counter([0])
        self._moves: dict[int, str | None] = {}
        self._met: dict[tuple[int, View, str], tuple[int, int]] = {}
        """By its stage, view and word: the piece and the hidden units of each moment since the last repeat."""

    def find(self, wells: Wells, ending: Play) -> Play | None:
        """A play of the prefix, followed by `ending`. The replay finds the trajectories of a long one again."""
        now: _Moment | None = _Moment(0, 0, wells)
        choices: list[tuple[_Moment, Iterator[_Option]]] = []
        lost: set[_Moment] = set()
        while now is None or now.piece < len(self._structure.prefix):
            if now is not None:
                self._effort.visit(now.piece, len(choices))
                now = now if self._thorough else self._repeat(now)
                options = self._options(now)
                if isinstance(options, list) and len(options) < 2:
                    now = self._take(now, options)
                    continue
                if not (lost and now in lost):
                    choices.append((now, iter(options)))
            if not choices:
                return None
            fork, left = choices[-1]
            self._take_back(fork.piece)
            if (now := self._take(fork, left)) is None:
                lost.add(choices.pop()[0])
        if len(self._cells) + len(ending) <= LONG:
            return (*(Placement(cells, self._moves.get(piece)) for piece, cells in enumerate(self._cells)), *ending)
        self._cells.extend(entry.cells or () for entry in ending)
        return play_of(self._cells)

    def alive(self) -> tuple[int, ...]:
        """The states entered after each piece, by a search that found nothing and took no shortcut."""
        return tuple(self._entered.values()) if len(self._structure.prefix) <= MOST_COUNTED else ()

    def _options(self, now: _Moment) -> Iterable[_Option]:
        if now.taker is None or now.state is None:
            return (option for well in self._takers(now) for option in self._in_well(now, well, now.wells[well]))
        return self._in_well(now, now.taker, now.state)

    def _in_well(self, now: _Moment, well: int, state: WellState) -> list[_Option]:
        return [(well, state, move) for move in self._stages.moves(now.stage, now.piece, now.wells, well, state)]

    def _takers(self, now: _Moment) -> Iterator[int]:
        """The wells that can take this stage and still win, those already known to do so first."""
        untried = list(range(len(now.wells)))
        for wins in (self._granted.known_to_win, self._granted.wins):
            for well in list(untried):
                ends = self._stages.ends(now.stage, now.wells, well)
                if any(wins(now.stage + 1, with_state(now.wells, well, end)) for end in ends):
                    untried.remove(well)
                    yield well

    def _take(self, now: _Moment, options: Iterable[_Option]) -> _Moment | None:
        """Play the first of `options` that the rules allow and that can still win."""
        piece, stage, wells = now[:3]
        for well, before, (after, spot) in options:
            following = _Moment(piece + 1, stage, wells, well, after)
            if piece + 1 == self._stages.cuts[stage + 1]:
                following = _Moment(piece + 1, stage + 1, with_state(wells, well, after))
                if not self._granted.wins(stage + 1, following.wells):
                    continue
            if self._is_legal(self._structure.prefix[piece], cells := self._on_the_board(well, before, spot)):
                self._router.fill(cells)
                self._cells.append(cells)
                self._entered[piece + 1] += 1
                return following
        return None

    def _take_back(self, piece: int) -> None:
        """This piece and all the later ones."""
        while len(self._cells) > piece:
            self._router.unfill(self._cells.pop())
            self._moves.pop(len(self._cells), None)
        while self._met and next(reversed(self._met.values()))[0] > piece:
            self._met.popitem()

    def _repeat(self, now: _Moment) -> _Moment:
        """If the taker is in the same view as some pieces ago, play those again and again, each time higher up."""
        if now.state is None or not now.state[1]:
            return now
        (view, hidden), words = now.state, self._stages.words
        first, hid = self._met.setdefault((now.stage, view, words.at(now.piece)), (now.piece, hidden))
        if first == now.piece:
            return now
        self._met.clear()
        period, units = now.piece - first, hid - hidden
        end = min(repeats_until(words.prefix, first, period), self._stages.cuts[now.stage + 1]) - words.longest
        if (turns := min((end - now.piece) // period, hidden // units)) < 1:
            return now
        cells = _raised_again(self._cells.numbers[8 * first :], units * len(view.fold.unit), turns)
        legal = len(self._router.routes(words.prefix[now.piece : end], cells))
        del cells.numbers[8 * legal :]
        self._cells += cells
        turns, self.took_a_shortcut = legal // period, True
        self._take_back(now.piece + turns * period)
        return now._replace(piece=len(self._cells), state=(view, hidden - turns * units))

    def _is_legal(self, letter: str, cells: tuple[Cell, ...]) -> bool:
        """The router only suggests trajectories. Where it finds none, a thorough search floods the exact moves."""
        if placement := self._router.route(letter, cells):
            self._moves[len(self._cells)] = placement.moves
            return True
        if not self._thorough:
            self.took_a_shortcut = True
            return False
        game = self._game
        whole, rows = frame(game.rule_set, game.width, game.height), [*game.board, *[0] * game.height][: game.height]
        for x, y in (cell for earlier in self._cells for cell in earlier):
            rows[y] |= 1 << x
        wanted = sum(1 << whole.index(x, y) for x, y in cells)
        first = wanted & -wanted
        return bool(whole.resting(letter, whole.pack(rows), self._effort.budget.check).get(wanted // first, 0) & first)

    def _on_the_board(self, number: int, state: WellState, spot: Spot) -> tuple[Cell, ...]:
        well, (view, hidden) = self._structure.wells[number], state
        floor = well.y + well.height - view.rows.height - hidden * len(view.fold.unit)
        return tuple(sorted((well.x + x, y) for y, row in enumerate(spot[1], floor + spot[0]) for x in bits(row)))


def _raised_again(turn: "array[int]", rows: int, turns: int) -> CellArray:
    """The cells x, y, x, y, ... of one `turn`, so many more times, each `rows` higher than the one before."""
    numbers = turn * turns
    for at in range(1, len(turn), 2):
        numbers[at :: len(turn)] = array(turn.typecode, range(turn[at] + rows, turn[at] + rows * (turns + 1), rows))
    return CellArray(numbers)
