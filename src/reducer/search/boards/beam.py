"""Beams: follow only the tidiest boards after each piece. A beam can find a win, and proves nothing if it does not."""

import heapq
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from reducer.search.boards.branching import Brancher
from reducer.search.effort import Effort
from reducer.search.moves import fall
from reducer.search.turns import Trail
from reducer.tetris import Game


class Style(NamedTuple):
    """What a board costs for each step in a row, overhang, covered cell and sealed cell; and what a play costs for
    each row of height at which a piece was fixed, and each cell put in a row that need not clear."""

    step: float
    overhang: float
    covered: float
    sealed: float
    height: float
    waste: float


_STYLES = (
    Style(step=0.5, overhang=1, covered=0.3, sealed=4, height=0, waste=0.5),  # fills a gadget's shapes snugly
    Style(step=0.5, overhang=1, covered=0, sealed=4, height=0, waste=1),  # the same, with no fear of overhangs
    Style(step=0.5, overhang=2, covered=0.5, sealed=4, height=0.3, waste=0),  # plays an open board low and flat
)

_FIRST_WIDTH, _GROWTH = 4, 3
_MAX_BYTES = 2**29
_BYTES_PER_BOARD, _SUCCESSORS_PER_COLUMN = 300, 4
_BENDS = 3
"""A cell counts as sealed if the way to it from the sky takes more sideways or upward steps than this."""

_TETRIS, _CELL_IN_SHAFT = 20, 2


class _State(NamedTuple):
    """Its `cost` includes `sealed`, which is its parent's until it is `exact`. `spent` is the play's part."""

    cost: float
    serial: int
    exact: bool
    sealed: float
    spent: float
    board: int
    need: int
    trail: Trail


class Beam:
    """A series of beams: each style in turn, and then all again, wider. It is `spent` when no other could help."""

    def __init__(self, game: Game, brancher: Brancher) -> None:
        self.spent = False
        self.widest = 0
        self._game, self._brancher = game, brancher
        self._frame = frame = brancher.turns.frame
        self._runs = 0
        self._max_width = _MAX_BYTES // (_SUCCESSORS_PER_COLUMN * frame.width * (_BYTES_PER_BOARD + frame.size // 8))
        self._serials = itertools.count()
        self._shaft = 0
        if game.objective == "tetrises":  # keep the last column for the I
            self._shaft = (1 << frame.height) - 1 << frame.size - frame.stride

    def run(self, effort: Effort) -> Trail:
        """Run the next beam, and return its win if it finds one. Raises OutOfBudget."""
        rounds, turn = divmod(self._runs, len(_STYLES))
        width, style = _FIRST_WIDTH * _GROWTH**rounds, _STYLES[turn]
        self._runs += 1
        if width > self._max_width:
            self.spent = True
            return None
        self.widest, self.spent = width, True
        states = [_State(0, 0, True, 0, 0, self._brancher.turns.start, self._game.k, None)]
        for index in range(len(self._brancher.queue)):
            successors: dict[tuple[int, int], _State] = {}
            followed = 0
            for state in self._best_first(states, style, effort):
                effort.visit(index, min(width, len(states) + followed + 1))
                before = len(successors)
                if win := self._follow(index, state, style, successors, effort):
                    return win
                followed += len(successors) > before  # a dead end takes up no room
                if followed == width:
                    break
            self.spent &= not states  # a beam that left nothing out has seen all that a wider one would
            states = list(successors.values())
            if not states:
                break
        return None

    def _best_first(self, states: list[_State], style: Style, effort: Effort) -> Iterator[_State]:
        """Take the states out, cheapest first. Sealed cells are slow to count, so that waits until it matters."""
        heapq.heapify(states)
        while states:
            state = heapq.heappop(states)
            if state.exact:
                yield state
                continue
            effort.budget.check()
            sealed = self._hidden(state.board, style)
            heapq.heappush(states, state._replace(cost=state.cost - state.sealed + sealed, exact=True, sealed=sealed))

    def _hidden(self, board: int, style: Style) -> float:
        frame = self._frame
        free = frame.everything ^ board
        reached = in_sight = fall(frame.top_row & free, free)
        for _ in range(0 if frame.rules.movement == "drop" else _BENDS):
            reached = fall((reached | reached << frame.stride | reached >> frame.stride | reached >> 1) & free, free)
        return style.covered * (free ^ in_sight).bit_count() + style.sealed * (free ^ reached).bit_count()

    def _follow(
        self, index: int, state: _State, style: Style, successors: dict[tuple[int, int], _State], effort: Effort
    ) -> Trail:
        """Add the state's successors, or return the play if one of them wins."""
        brancher, frame, shaft = self._brancher, self._frame, self._shaft
        stride, space, check = frame.stride, frame.everything ^ shaft, effort.budget.check
        stack = len(self._game.board) - (self._game.k - state.need) * brancher.rows_per_point
        spare_rows = frame.rows(max(stack, state.need * brancher.rows_per_point), frame.height)
        for options in brancher.options(index, state.board, state.need):
            for shape, position, board, points in brancher.outcomes(state.board, options):
                check()
                need, trail = state.need - points, (state.trail, shape, position)
                if need <= 0:
                    return trail
                if (board, need) in successors:
                    continue
                piece, free = shape << position, space ^ space & board
                spent = state.spent - style.height * (position % stride)
                spent += style.waste * (piece & spare_rows).bit_count()
                if shaft:
                    spent += -_TETRIS if points else _CELL_IN_SHAFT * (piece & shaft).bit_count()
                sealed = state.sealed if board == state.board | piece else 0
                cost = (
                    style.step * (free ^ free << stride).bit_count() + style.overhang * (free & board << 1).bit_count()
                )
                successors[board, need] = _State(
                    cost + sealed + spent, next(self._serials), False, sealed, spent, board, need, trail
                )
        return None
