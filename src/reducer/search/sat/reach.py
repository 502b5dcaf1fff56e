"""One piece's trajectory as CNF: it can be fixed on some cells only if a path of legal moves leads there."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping

from reducer.search.sat.formula import FALSE, TRUE, Clauses
from reducer.system.budget import Budget
from reducer.tetris import Cell, Game

Pivot = tuple[int, int, int]
"""The x and y of the pivot, and the orientation."""

Footprint = tuple[Cell, ...]
Occupancy = Mapping[Cell, int]
"""For each cell inside the board, the literal that says it is filled."""


class Reach:
    """The moves of one piece on one board.

    A position that is `on` the path is an entry, or has a move that leads to it from another on the path. Each
    position makes at most one move, or else ends the path. So walking back from the end never meets a position
    twice, and has to stop at an entry. That takes a few clauses for each move, and no bound on the path's length.
    """

    def __init__(self, formula: Clauses, game: Game, board: Occupancy, letter: str) -> None:
        self._formula, self._game, self._board = formula, game, board
        self._piece, self._movement = game.rule_set.pieces[letter], game.rule_set.movement
        self._fitting: dict[Pivot, int] = {}

    def endings(self, budget: Budget) -> dict[Footprint, list[int]]:
        """For each placement, literals of which one can hold exactly when the rules allow it."""
        formula, entry = self._formula, self._at_top(self._game.width // 2 - 1, 0)
        entries = [position for position in self._entries(entry) if self._fits(position) != FALSE]
        may_enter = TRUE if self._game.entry == "anywhere" else self._fits(entry)
        on = {position: formula.variable() for position in entries}
        arrivals: dict[Pivot, list[int]] = defaultdict(list)
        endings: dict[Footprint, list[int]] = defaultdict(list)
        positions = list(entries)
        for position in positions:
            budget.check()
            choices = []
            for move in self._moves(position):
                choices.append(formula.variable())
                for after, conditions in move:
                    if after not in on:
                        on[after] = formula.variable()
                        positions.append(after)
                    arrivals[after].append(self._implying(choices[-1], *conditions))
            if (rests := self._rests(position)) != FALSE:
                choices.append(self._implying(rests))
                endings[self._cells(position)].append(choices[-1])
            for choice in choices:
                formula.add(-choice, on[position])
            for one, other in itertools.combinations(choices, 2):
                formula.add(-one, -other)
        for position in positions:
            formula.add(-on[position], self._fits(position))
            formula.add(-on[position], *([may_enter] if position in entries else arrivals[position]))
        return endings

    def _entries(self, entry: Pivot) -> list[Pivot]:
        if self._movement != "drop" and self._game.entry == "centre":
            return [entry]
        width = self._game.width
        return [self._at_top(x - min(shape)[0], o) for o, shape in enumerate(self._piece.shapes) for x in range(width)]

    def _moves(self, position: Pivot) -> Iterator[list[tuple[Pivot, list[int]]]]:
        """For each move, where it may lead and on what conditions. Under 20g only a piece at rest slides or turns."""
        x, y, start = position
        steady = self._rests(position) if self._movement == "fall" else TRUE
        yield self._first_fit([(x, y - 1, start)], TRUE)
        if self._movement != "drop" and steady != FALSE:
            yield self._first_fit([(x - 1, y, start)], steady)
            yield self._first_fit([(x + 1, y, start)], steady)
            for (before, end), kicks in self._piece.kicks.items():
                if before == start:
                    yield self._first_fit([(x + dx, y + dy, end) for dx, dy in kicks], steady)

    def _first_fit(self, tries: list[Pivot], allowed: int) -> list[tuple[Pivot, list[int]]]:
        found, conditions = [], [allowed]
        for position in tries:
            if self._fits(position) != FALSE and FALSE not in conditions:
                found.append((position, conditions))
            conditions = [*conditions, -self._fits(position)]
        return found

    def _implying(self, *literals: int) -> int:
        """A new variable that can hold only if all of these do."""
        variable = self._formula.variable()
        for literal in literals:
            self._formula.add(-variable, literal)
        return variable

    def _fits(self, position: Pivot) -> int:
        if position not in self._fitting:
            empty = (-self._board.get(cell, TRUE) for cell in self._cells(position))
            self._fitting[position] = self._formula.all_of(empty)
        return self._fitting[position]

    def _rests(self, position: Pivot) -> int:
        x, y, orientation = position
        return -self._fits((x, y - 1, orientation))

    def _at_top(self, x: int, orientation: int) -> Pivot:
        return x, self._game.height - 1 - max(dy for _, dy in self._piece.shapes[orientation]), orientation

    def _cells(self, position: Pivot) -> Footprint:
        x, y, orientation = position
        return tuple(sorted((x + dx, y + dy) for dx, dy in self._piece.shapes[orientation]))
