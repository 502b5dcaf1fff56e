"""The routes of one play, at a cost for each piece that does not grow with the board."""

import itertools
from collections.abc import Iterable
from typing import NamedTuple

from reducer.board.grid import Grid, Pilot, Position, Route
from reducer.system.budget import Budget
from reducer.tetris import Cell, Game, Placement

_TURNS_TO = (("C", 0), ("C", 1), ("C", 2), ("A", 1))
_ROOM_TO_TURN = 2
_REMEMBERED = 4
_FEW_CELLS, _MOST_SHARED = 400, 4096

Cells = tuple[Cell, ...]
Way = tuple[tuple[int, int], Route]
"""The column and the orientation in which a piece enters, and its moves from there."""

_shared: dict[tuple[object, ...], Placement | None] = {}
"""Answers on small boards. In a batch of games on one board, most have been asked for before."""


class _Known(NamedTuple):
    """A way that led to `goal`. `before` and `after` spell it, but for its longest fall, which is `route[fall]`."""

    start: tuple[int, int]
    route: Route
    goal: Position
    fall: int
    before: str
    after: str


class Router:
    """Holds a board, which starts as the game's, and finds trajectories on it.

    A construction repeats itself, so the last few routes to the same columns are tried first, with their longest
    fall changed to suit. Only if they are blocked is there a search.
    """

    def __init__(self, game: Game, budget: Budget | None = None) -> None:
        self._game, self._budget, self._grid = game, budget or Budget(), Grid(game)
        self._movement, self._anywhere = game.rule_set.movement, game.entry == "anywhere"
        self._centre = game.width // 2 - 1, 0
        self._pilots: dict[str, Pilot] = {}
        self._known: dict[tuple[object, ...], list[_Known]] = {}

    def fill(self, cells: Iterable[Cell]) -> None:
        """Fill these cells. No row clears."""
        self._grid.fill(cells)

    def unfill(self, cells: Iterable[Cell]) -> None:
        self._grid.unfill(cells)

    def remove(self, rows: Iterable[int]) -> None:
        """Let the full rows at these heights vanish."""
        self._grid.remove(rows)

    def route(self, letter: str, cells: Cells) -> Placement | None:
        """The entry that fixes `letter` on these four cells, which are sorted, or None if the rules do not allow it.

        The board stays as it is. Raises OutOfBudget.
        """
        grid = self._grid
        if grid.width * grid.height > _FEW_CELLS:
            return self._route(letter, cells)
        key = self._game.rule_set, grid.height, letter, cells, *map(bytes, grid.columns)
        if (placement := _shared.get(key)) is None:
            if len(_shared) >= _MOST_SHARED:
                _shared.clear()
            self._known.clear()  # so that an answer never depends on what was asked before it
            placement = _shared[key] = self._route(letter, cells)
        return placement

    def _route(self, letter: str, cells: Cells) -> Placement | None:
        if letter not in self._pilots:
            self._pilots[letter] = Pilot(self._grid, self._game, letter)
        pilot = self._pilots[letter]
        (a, low), (b, u), (c, v), (d, w) = cells
        remembered = self._known.setdefault((letter, a, b, c, d, u - low, v - low, w - low), [])
        for known in remembered:
            if (placement := self._again(pilot, known, cells)) is not None:
                return placement
        goals = _positions(pilot, cells)
        if not goals or not pilot.fits(*goals[0]) or pilot.floor(*goals[0]) != goals[0][1]:
            return None
        if not self._anywhere and not pilot.enter(*self._centre):
            return None
        if self._movement == "drop":
            x, y, o = goals[0]
            return Placement(cells) if (top := pilot.enter(x, o)) and pilot.floor(*top) == y else None
        found = (self._forwards if self._movement == "fall" else self._backwards)(pilot, goals)
        if found is None:
            return None
        remembered[:] = [self._learnt(*found), *remembered[: _REMEMBERED - 1]]
        return self._again(pilot, remembered[0], cells)

    def _again(self, pilot: Pilot, known: _Known, cells: Cells) -> Placement | None:
        start, route, (x, known_y, o), fall, before, after = known
        y, words = cells[0][1] - min(pilot.shapes[o])[1], before
        if fall >= 0:
            route = route.copy()
            route[fall] = "D", (count := route[fall][1] + known_y - y)
            words = f"{before}D{count if count != 1 else ''}{after}" if count else " ".join((before + after).split())
        entry = pilot.enter(*start)
        if entry is None or pilot.steer(entry, route) != (x, y, o) or pilot.fits(x, y - 1, o):
            return None
        return Placement(cells, words)

    def _learnt(self, way: Way, goal: Position) -> _Known:
        grouped = itertools.groupby((run for run in way[1] if run[1]), key=lambda run: run[0])
        route = [(move, sum(count for _, count in runs)) for move, runs in grouped]
        words = [move if count == 1 else f"{move}{count}" for move, count in route]
        opening = [f"@{way[0][0]}:{way[0][1]}"] if self._anywhere else []
        _, fall = max([(count, index) for index, (move, count) in enumerate(route) if move == "D"], default=(0, -1))
        if fall < 0:
            return _Known(way[0], route, goal, fall, " ".join(opening + words), "")
        return _Known(
            way[0], route, goal, fall, " ".join([*opening, *words[:fall], ""]), " ".join(["", *words[fall + 1 :]])
        )

    def _forwards(self, pilot: Pilot, goals: list[Position]) -> tuple[Way, Position] | None:
        """A piece that always falls has few positions, whatever the height of the board."""
        starts = [self._centre]
        if self._anywhere:
            starts = [(x, o) for x, _, o in goals]
            starts += [(x - shape[0][0], o) for o, shape in enumerate(pilot.shapes) for x in range(self._game.width)]
        entries = {entry: start for start in starts if (entry := pilot.enter(*start))}
        came_by: dict[Position, tuple[Position, str] | None] = dict.fromkeys(entries)
        frontier = list(entries)
        for goal in frontier:
            self._budget.check()
            if goal in goals:
                route, position = [], goal
                while step := came_by[position]:
                    position, move = step
                    route.append((move, 1))
                return (entries[position], route[::-1]), goal
            for move in "LRCAF":
                if (after := pilot.steer(goal, [(move, 1)])) and after not in came_by:
                    came_by[after] = goal, move
                    frontier.append(after)
        return None

    def _backwards(self, pilot: Pilot, goals: list[Position]) -> tuple[Way, Position] | None:
        """Search from the end until the way up is open, so that only the last few moves are searched for."""
        leads_to: dict[Position, tuple[tuple[str, int], Position] | None] = dict.fromkeys(goals)
        frontier = list(goals)
        for position in frontier:
            self._budget.check()
            if (way := self._straight(pilot, position)) is not None:
                while step := leads_to[position]:
                    run, position = step
                    way[1].append(run)
                return way, position
            for before, run in pilot.steps_to(position):
                if before not in leads_to:
                    leads_to[before] = run, position
                    frontier.append(before)
        return None

    def _straight(self, pilot: Pilot, goal: Position) -> Way | None:
        """The way that turns at the top, slides and falls, if it reaches `goal`."""
        x, y, o = goal
        top = pilot.enter(x, o)
        if top is None or pilot.floor(*top) > y:
            return None
        if self._anywhere:
            return (x, o), [("D", top[1] - y)]
        for room in range(_ROOM_TO_TURN + 1):
            route = [("D", room), _TURNS_TO[o]]
            if (entry := pilot.enter(*self._centre)) and (turned := pilot.steer(entry, route)):
                rest = [("R" if x > turned[0] else "L", abs(x - turned[0])), ("D", turned[1] - y)]
                if pilot.steer(turned, rest) == goal:
                    return self._centre, route + rest
        return None


def _positions(pilot: Pilot, cells: Cells) -> list[Position]:
    x, y = cells[0]
    found = [(x - u, y - v, o) for o, (u, v) in enumerate(map(min, pilot.shapes))]
    return [(x, y, o) for x, y, o in found if sorted([(x + u, y + v) for u, v in pilot.shapes[o]]) == list(cells)]
