"""Turn a win with granted moves into a real play, or show that there is none."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from reducer.board.moves import bits, frame
from reducer.board.router import Router
from reducer.search.effort import Effort
from reducer.search.wells.multisets import MOST_COUNTED, Multisets
from reducer.search.wells.stages import Move, Wells, with_state
from reducer.search.wells.states import Spot
from reducer.search.wells.structure import Structure
from reducer.search.wells.views import WellState
from reducer.tetris import Cell, Game, Placement, Play


class _Node(NamedTuple):
    """Before `piece`. The `wells` are as the `stage` found them, but for its `taker`, which is now in `state`."""

    piece: int
    stage: int
    wells: Wells
    taker: int | None = None
    state: WellState | None = None


Option = tuple[int, WellState, Move]
"""A well, its state, and a move in it."""


class ExactPlay:
    """A depth-first search with the exact moves on the whole board.

    It tries only placements from which `multisets` can still win. Those include every placement of a winning play,
    so when it finds nothing the answer is no. Only the nodes that leave a choice are kept, which are few.

    The router only suggests trajectories. So a no needs a search that is `wary`: where the router finds no way, a
    flood of the exact moves has to agree.
    """

    def __init__(
        self, game: Game, structure: Structure, multisets: Multisets, effort: Effort, wary: bool = False
    ) -> None:
        self._game, self._wary, self.unrouted = game, wary, 0
        self._structure, self._multisets, self._effort = structure, multisets, effort
        self._stages, self._router = multisets.stages, Router(game, effort.budget)
        self._play: list[Placement] = []
        self._entered = [1]

    def find(self, wells: Wells) -> Play | None:
        node: _Node | None = _Node(0, 0, wells)
        choices: list[tuple[_Node, Iterator[Option]]] = []
        lost: set[_Node] = set()
        while node is None or node.piece < len(self._structure.prefix):
            if node is not None:
                self._effort.visit(node.piece, len(choices))
                options = self._options(node)
                if isinstance(options, list) and len(options) < 2:
                    node = self._take(node, options)
                    continue
                if not (lost and node in lost):
                    choices.append((node, iter(options)))
            if not choices:
                return None
            fork, left = choices[-1]
            while len(self._play) > fork.piece:
                self._router.unfill(self._play.pop().cells or ())
            if (node := self._take(fork, left)) is None:
                lost.add(choices.pop()[0])
        return tuple(self._play)

    def alive(self) -> tuple[int, ...]:
        """The states entered after each piece, by a search that found nothing."""
        return tuple(self._entered) if len(self._structure.prefix) <= MOST_COUNTED else ()

    def _options(self, node: _Node) -> Iterable[Option]:
        if node.taker is None or node.state is None:
            return (option for well in self._takers(node) for option in self._in_well(node, well, node.wells[well]))
        return self._in_well(node, node.taker, node.state)

    def _in_well(self, node: _Node, well: int, state: WellState) -> list[Option]:
        return [(well, state, move) for move in self._stages.moves(node.stage, node.piece, node.wells, well, state)]

    def _takers(self, node: _Node) -> Iterator[int]:
        """The wells that can take this stage and still win, those already known to do so first."""
        untried = list(range(len(node.wells)))
        for wins in (self._multisets.known_to_win, self._multisets.wins):
            for well in list(untried):
                ends = self._stages.ends(node.stage, node.wells, well)
                if any(wins(node.stage + 1, with_state(node.wells, well, end)) for end in ends):
                    untried.remove(well)
                    yield well

    def _take(self, node: _Node, options: Iterable[Option]) -> _Node | None:
        """Play the first of `options` that the rules allow and that can still win."""
        piece, stage, wells = node[:3]
        for well, before, (after, spot) in options:
            following = _Node(piece + 1, stage, wells, well, after)
            if piece + 1 == self._stages.cuts[stage + 1]:
                following = _Node(piece + 1, stage + 1, with_state(wells, well, after))
                if not self._multisets.wins(stage + 1, following.wells):
                    continue
            cells = self._cells(well, before, spot)
            if placement := self._placement(self._structure.prefix[piece], cells):
                self._router.fill(cells)
                self._play.append(placement)
                if len(self._entered) == piece + 1:
                    self._entered.append(0)
                self._entered[piece + 1] += 1
                return following
        return None

    def _placement(self, letter: str, cells: tuple[Cell, ...]) -> Placement | None:
        if placement := self._router.route(letter, cells):
            return placement
        self.unrouted += 1
        if not self._wary:
            return None
        game = self._game
        whole, rows = (
            frame(game.rule_set, game.width, game.height),
            [*game.board, *[0] * (game.height - len(game.board))],
        )
        for x, y in (cell for earlier in self._play for cell in earlier.cells or ()):
            rows[y] |= 1 << x
        wanted = sum(1 << whole.index(x, y) for x, y in cells)
        first = (wanted & -wanted).bit_length() - 1
        resting = whole.resting(letter, whole.pack(rows), self._effort.budget.check)
        return Placement(cells) if resting.get(wanted >> first, 0) >> first & 1 else None

    def _cells(self, number: int, state: WellState, spot: Spot) -> tuple[Cell, ...]:
        well, (view, hidden) = self._structure.wells[number], state
        floor = well.y + well.height - view.state.height - hidden * len(view.fold.unit)
        return tuple([(well.x + x, floor + y) for x, y in _cells_of(spot)])


@cache
def _cells_of(spot: Spot) -> list[Cell]:
    return sorted((x, y) for y, row in enumerate(spot[1], spot[0]) for x in bits(row))
