"""The routes of one play, at a cost for each piece that does not grow with the board."""

import itertools
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any

from reducer.board import grid
from reducer.board.grid import BLOCKED, DOWN, LEFT, LETTERS, RIGHT, Position, Steering
from reducer.system.budget import Budget
from reducer.system.compiling import Patience, compiled
from reducer.tetris import Cell, Game, Placement
from reducer.tetris.play import LONG, CellArray, MoveArray
from reducer.tetris.rules import PIECES, RuleSet

Cells = tuple[Cell, ...]
Route = list[tuple[int, int]]
"""Moves with their counts."""

Way = tuple[tuple[int, int], Route, Position]
"""The column and the orientation in which a piece enters, its moves from there, and where they end."""

_TURNS = (grid.CLOCKWISE, grid.ANTICLOCKWISE, grid.HALF)
_TURNS_TO = ((grid.CLOCKWISE, 0), (grid.CLOCKWISE, 1), (grid.CLOCKWISE, 2), (grid.ANTICLOCKWISE, 1))
_ROOM_TO_TURN = 2
_FEW_CELLS, _MOST_SHARED = 400, 8192
_OFF_THE_BOARD = (0, -(2**40))
_NUMBERS = bytes.maketrans(PIECES.encode(), bytes(range(len(PIECES))))
_PATIENCE = Patience()

_shared: dict[tuple[object, ...], str | None] = {}
"""Answers on small boards. In a batch of games on one board, most have been asked for before."""


class Router:
    """Holds a board, which starts as the game's, and finds trajectories on it. Its searches raise OutOfBudget.

    A construction repeats itself, so the last few routes to the same column are tried first, with their longest
    fall changed to suit. Only if they are blocked is there a search.
    """

    def __init__(self, game: Game, budget: Budget | None = None) -> None:
        self._rules, self._budget = game.rule_set, budget or Budget()
        self.grid, self.steering = grid.new_grid(game), _steering(self._rules)
        self._anywhere, self.drops = game.entry == "anywhere", self._rules.movement == "drop"
        self.centre, self.is_small = (game.width // 2 - 1, 0), game.width * game.height <= _FEW_CELLS
        self._known, self._newest = array("q", [0]), array("q", [0]) * min(7 * game.width, 70_001)
        self._words: dict[int, tuple[str, str | None]] = {}  # of each known route, before and after its longest fall

    def fill(self, cells: Iterable[Cell]) -> None:
        """Fill these cells. No row clears."""
        for x, y in cells:
            grid.fill(self.grid, x, y)

    def unfill(self, cells: Iterable[Cell]) -> None:
        for x, y in cells:
            self.grid.cells[grid.index(self.grid, x, y)] = 0

    def fix(self, cells: Cells) -> None:
        """Fill these four cells, and let the full rows vanish."""
        grid.fix(self.grid, (*cells[0], *cells[1], *cells[2], *cells[3]), 0)

    def route(self, letter: str, cells: Cells) -> Placement | None:
        """The entry that fixes `letter` on these four cells, which are sorted, or None if the rules do not allow it.

        The board stays as it is.
        """
        moves = self.moves(letter, cells)
        return None if moves is None else Placement(cells, None if self.drops else moves)

    def moves(self, letter: str, cells: Cells) -> str | None:
        """The trajectory of that entry. Under hard-drop it is empty."""
        piece, board = PIECES.index(letter), self.grid
        if self.is_small:
            key = self._rules, board.width, board.height, board.base[0], bytes(board.cells), piece, cells
            if (moves := _shared.get(key)) is None and (way := self._search(piece, cells)):
                if len(_shared) >= _MOST_SHARED:
                    _shared.clear()
                moves = _shared[key] = " ".join(self._spelled(way[0], _merged(way[1])))
            return moves
        newest = self._newest[grid.slot(self._newest, piece, cells[0][0])]
        numbers = [*itertools.chain(*cells)]
        k = grid.recall(board, self.steering, self._known, newest, piece, numbers, 0) or self._learn(piece, cells)
        return next(self._trajectories([k], [self._known[self._known[k + grid.FALL]]])) if k else None

    def routes(self, letters: str, cells: CellArray) -> Sequence[str]:
        """Fix these pieces in turn, up to the first that the rules do not allow. Returns the `moves` of each."""
        return MoveArray(itertools.chain.from_iterable(self._routes(letters[: len(cells)], cells)))

    def _routes(self, letters: str, cells: CellArray) -> Iterator[Iterable[str]]:
        repeat: Callable[..., int] = partial(_PATIENCE.run, grid.repeat)
        steering, at_once = self.steering, 100
        if len(letters) + self.grid.sky[0] > LONG or not _PATIENCE.lasts:
            repeat, steering, at_once = compiled(grid.repeat, *grid.HELPERS), _in_arrays(self._rules), LONG
        pieces, done = letters.encode().translate(_NUMBERS), 0
        used, falls = array("q", [0]) * at_once, array("q", [0]) * at_once
        while done < len(pieces):
            self._budget.check()
            count = repeat(self.grid, steering, self._known, self._newest, pieces, cells.numbers, done, used, falls)
            if not count and not self._learn(pieces[done], cells[done]):
                return
            done += count
            yield self._trajectories(used[:count], falls[:count])

    def _trajectories(self, used: Iterable[int], falls: Iterable[int]) -> Iterator[str]:
        for (before, after), fall in zip(map(self._words.__getitem__, used), falls, strict=True):
            if after is None:
                yield before
            else:
                yield f"{before}D{fall}{after}" if fall > 1 else " ".join(f"{before}{'D' * fall}{after}".split())

    def _learn(self, piece: int, cells: Cells) -> int:
        """Search for a route, and make it the newest known one. Returns its place, or 0."""
        if not (way := self._search(piece, cells)):
            return 0
        start, route, (x, y, o) = way[0], _merged(way[1]), way[2]
        fall, run = max([(count, run) for run, (move, count) in enumerate(route) if move == DOWN], default=(0, -1))
        k, slot, words = len(self._known), grid.slot(self._newest, piece, cells[0][0]), self._spelled(start, route)
        first, word = k + grid.ROUTE, run + self._anywhere
        count_at = first + 2 * run + 1 if fall else 0  # place 0 is never read as part of a route
        self._known.extend([self._newest[slot], piece, *start, x, o, count_at, fall + y, first + 2 * len(route)])
        self._known.extend(itertools.chain(*route))
        self._newest[slot] = k
        if fall and not self.drops:
            self._words[k] = " ".join([*words[:word], ""]), " ".join(["", *words[word + 1 :]])
        else:
            self._words[k] = " ".join(words), None
        return k

    def _spelled(self, start: tuple[int, int], route: Route) -> list[str]:
        words = [LETTERS[move] if count == 1 else f"{LETTERS[move]}{count}" for move, count in route]
        return [] if self.drops else [f"@{start[0]}:{start[1]}"] * self._anywhere + words

    def positions(self, piece: int, cells: Cells) -> list[Position]:
        """Those in which the piece covers exactly `cells`."""
        (x, y), shapes = cells[0], self.steering.shapes[piece]
        found = [(x - shape[0][0], y - shape[0][1], o) for o, shape in enumerate(shapes)]
        return [(x, y, o) for x, y, o in found if tuple([(x + u, y + v) for u, v in shapes[o]]) == cells]

    def fits(self, piece: int, x: int, y: int, o: int) -> bool:
        return grid.fits(self.grid, self.steering.shapes[piece][o], x, y)

    def enter(self, piece: int, start: tuple[int, int]) -> Position:
        return grid.enter(self.grid, self.steering, piece, *start)

    def steer(self, piece: int, position: Position, route: Route) -> Position:
        for move, count in route:
            position = grid.steer(self.grid, self.steering, piece, position, move, count)
        return position

    def _search(self, piece: int, cells: Cells) -> Way | None:
        goals = self.positions(piece, cells)
        if not goals or not (self._anywhere or self.enter(piece, self.centre) != BLOCKED):
            return None
        x, y, o = goals[0]
        if not self.fits(piece, x, y, o) or self.fits(piece, x, y - 1, o):
            return None
        if self.drops:
            return self._straight(piece, goals[0])
        return (self._forwards if self.steering.falls else self._backwards)(piece, goals)

    def _forwards(self, piece: int, goals: list[Position]) -> Way | None:
        """A piece that always falls has few positions, whatever the height of the board."""
        starts, shapes = [self.centre], self.steering.shapes[piece]
        if self._anywhere:
            starts = [(x, o) for x, _, o in goals]
            starts += [(x - shape[0][0], o) for o, shape in enumerate(shapes) for x in range(self.grid.width)]
        entries = {entry: start for start in starts if (entry := self.enter(piece, start)) != BLOCKED}
        came_by: dict[Position, tuple[Position, int] | None] = dict.fromkeys([*entries, BLOCKED])
        frontier = list(entries)
        for goal in frontier:
            self._budget.check()
            if goal in goals:
                route, position = [], goal
                while step := came_by[position]:
                    position, move = step
                    route.append((move, 1))
                return entries[position], route[::-1], goal
            for move in (LEFT, RIGHT, *_TURNS):
                if (after := self.steer(piece, goal, [(move, 1)])) not in came_by:
                    came_by[after] = goal, move
                    frontier.append(after)
        return None

    def _backwards(self, piece: int, goals: list[Position]) -> Way | None:
        """Search from the end until the way up is open, so that only the last few moves are searched for."""
        leads_to: dict[Position, tuple[tuple[int, int], Position] | None] = dict.fromkeys(goals)
        frontier = list(goals)
        for position in frontier:
            self._budget.check()
            if way := self._straight(piece, position):
                start, route, _ = way
                while step := leads_to[position]:
                    run, position = step
                    route.append(run)
                return start, route, position
            for before, run in self._steps_to(piece, position):
                if before not in leads_to:
                    leads_to[before] = run, position
                    frontier.append(before)
        return None

    def _steps_to(self, piece: int, position: Position) -> Iterator[tuple[Position, tuple[int, int]]]:
        """Every position one move before this one, under free movement; and the start of the longest fall to it."""
        (x, y, o), board = position, self.grid
        rise = board.height
        for u, v in self.steering.shapes[piece][o]:
            cell = grid.index(board, x + u, y + v)
            roof = board.cells.find(1, cell, grid.index(board, x + u, board.sky[0]))
            rise = min(rise, roof - cell - 1 if roof >= 0 else board.height - 1 - y - v)
        if rise:
            yield (x, y + rise, o), (DOWN, rise)
            yield (x, y + 1, o), (DOWN, 1)
        for move, side in ((LEFT, -1), (RIGHT, 1)):
            if self.fits(piece, x - side, y, o):
                yield (x - side, y, o), (move, 1)
        for (start, end), kicks in self._rules.pieces[PIECES[piece]].kicks.items():
            for u, v in kicks if end == o else ():
                before, turn = (x - u, y - v, start), (DOWN + (end - start) % 4, 1)
                if self.fits(piece, *before) and self.steer(piece, before, [turn]) == position:
                    yield before, turn

    def _straight(self, piece: int, goal: Position) -> Way | None:
        """The way that turns at the top, slides and falls, if it reaches `goal`."""
        x, y, o = goal
        top = self.enter(piece, (x, o))
        fall = [(DOWN, top[1] - y)]
        if self.steer(piece, top, fall) != goal:
            return None
        if self._anywhere or self.drops:
            return (x, o), fall, goal
        for room in range(_ROOM_TO_TURN + 1):
            route = [(DOWN, room), _TURNS_TO[o]]
            turned = self.steer(piece, self.enter(piece, self.centre), route)
            rest = [(RIGHT if x > turned[0] else LEFT, abs(x - turned[0])), (DOWN, turned[1] - y)]
            if self.steer(piece, turned, rest) == goal:
                return self.centre, route + rest, goal
        return None


def _merged(route: Route) -> Route:
    grouped = itertools.groupby((run for run in route if run[1]), key=lambda run: run[0])
    return [(move, sum(count for _, count in runs)) for move, runs in grouped]


@lru_cache(maxsize=64)
def _steering(rules: RuleSet) -> Steering:
    """Arrays are not ragged, so what a piece lacks is made up by cells and kicks that never fit."""
    pieces = [rules.pieces[letter] for letter in PIECES]
    most = max([1, *(len(kicks) for piece in pieces for kicks in piece.kicks.values())])
    shapes = [[*map(sorted, piece.shapes), *[[_OFF_THE_BOARD] * 4] * 3][:4] for piece in pieces]
    kicks = [
        [[[*piece.kicks.get((o, (o + turn) % 4), ()), *[_OFF_THE_BOARD] * most][:most] for turn in range(4)]
         for o in range(4)]
        for piece in pieces
    ]  # fmt: skip
    return Steering(shapes, kicks, rules.movement == "fall", rules.movement == "drop" and rules.entry == "centre")


@lru_cache(maxsize=64)
def _in_arrays(rules: RuleSet) -> Steering:
    import numpy

    shapes, kicks, *rest = _steering(rules)
    arrays: list[Any] = [numpy.array(shapes), numpy.array(kicks), *rest]
    return Steering(*arrays)
