"""Finding a trajectory for a piece whose cells alone are given.

A trajectory found here is followed like any other, so an error in this file cannot make a bad play pass.
"""

import itertools
from collections.abc import Iterable, Iterator
from contextlib import suppress

from reducer.budget import Budget
from reducer.check.moves import SLIDES, TURNS, Cells, Mover, Position
from reducer.check.trajectory import Illegal, Run, follow

_TURNS_TO: tuple[Run, ...] = (("C", 0), ("C", 1), ("C", 2), ("A", 1))
_ROOM_TO_TURN = 2


class Router:
    """Finds the trajectories of one play.

    A construction repeats itself, so the route last taken to the same columns is tried first, with its
    longest fall changed to suit. That keeps the time linear on tall boards.
    """

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._known: dict[Cells, tuple[list[Run], int]] = {}

    def find(self, mover: Mover, entry: Position, cells: Cells) -> list[Run] | None:
        """A trajectory from `entry` that ends on `cells`, or None if there is none."""
        height = cells[0][1]
        key = tuple([(x, y - height) for x, y in cells])
        if key in self._known:
            runs, known_height = self._known[key]
            runs = _lengthen_fall(runs, known_height - height)
            with suppress(Illegal):
                if mover.cells(follow(mover, entry, runs)) == cells:
                    return runs
        goals = positions(mover, cells)
        found = (_from_entry if mover.movement == "fall" else _from_goal)(mover, entry, goals, self._budget)
        if found is None or mover.cells(follow(mover, entry, found)) != cells:
            return None
        self._known[key] = found, height
        return found


def positions(mover: Mover, cells: Cells) -> list[Position]:
    """The positions in which the piece covers exactly `cells`."""
    (x, y), corners = cells[0], map(min, mover.piece.shapes)
    candidates = [(x - dx, y - dy, orientation) for orientation, (dx, dy) in enumerate(corners)]
    return [position for position in candidates if mover.cells(position) == cells]


def _lengthen_fall(runs: list[Run], extra: int) -> list[Run]:
    count, index = max([(count, index) for index, (move, count) in enumerate(runs) if move == "D"], default=(0, -1))
    return runs if index < 0 else [*runs[:index], ("D", max(0, count + extra)), *runs[index + 1 :]]


def _merge(runs: Iterable[Run]) -> list[Run]:
    grouped = itertools.groupby((run for run in runs if run[1]), key=lambda run: run[0])
    return [(move, sum(count for _, count in group)) for move, group in grouped]


def _from_entry(mover: Mover, entry: Position, goals: list[Position], budget: Budget) -> list[Run] | None:
    """Search forwards. A piece that always falls has few positions, whatever the height of the board."""
    if entry in goals:
        return []
    came_by = {}
    for before, move, position in mover.reach(entry):
        budget.check()
        came_by[position] = before, move
        if position in goals:
            runs = []
            while position != entry:
                position, move = came_by[position]
                runs.append((move, 1))
            return _merge(reversed(runs))
    return None


def _from_goal(mover: Mover, entry: Position, goals: list[Position], budget: Budget) -> list[Run] | None:
    """Search backwards until the way up is open, so that only the last few moves are searched for."""
    leads_to: dict[Position, tuple[str, Position] | None] = dict.fromkeys(goals)
    frontier = list(goals)
    for position in frontier:
        budget.check()
        if (runs := _straight(mover, entry, position)) is not None:
            while step := leads_to[position]:
                move, position = step
                runs.append((move, 1))
            return _merge(runs)
        for before, move in _steps_to(mover, position):
            if before not in leads_to:
                leads_to[before] = move, position
                frontier.append(before)
    return None


def _straight(mover: Mover, entry: Position, goal: Position) -> list[Run] | None:
    """The trajectory that turns at the top, slides and falls, if it reaches `goal`."""
    if goal == entry:
        return []
    x, y, orientation = goal
    top = mover.at_top(x, orientation)
    if top is None or mover.fall(top)[1] > y:
        return None
    for room in range(_ROOM_TO_TURN + 1):
        with suppress(Illegal):
            turns = [("D", room), _TURNS_TO[orientation]]
            turned = follow(mover, entry, turns)
            rest = [("R" if x > turned[0] else "L", abs(x - turned[0])), ("D", max(0, turned[1] - y))]
            if follow(mover, turned, rest) == goal:
                return turns + rest
    return None


def _steps_to(mover: Mover, position: Position) -> Iterator[tuple[Position, str]]:
    """Every position from which one move leads to `position`, with that move."""
    x, y, end = position
    candidates = [((x - dx, y - dy, end), move) for move, (dx, dy) in SLIDES.items()]
    for move, turn in TURNS.items():
        start = (end - turn) % 4
        candidates += [((x - dx, y - dy, start), move) for dx, dy in mover.piece.kicks.get((start, end), ())]
    return (step for step in candidates if mover.fits(step[0]) and mover.move(*step) == position)
