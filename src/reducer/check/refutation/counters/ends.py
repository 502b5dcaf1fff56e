"""The argument "counters": follow the tops through a prefix, and show that the counters have room for no way to a win.

A way ends when it wins, or with the prefix. Where all the ways to an end pass through one state, what comes before
does not bind what comes after. So the ways' loads are the sums of one load from each segment between such states.
One end that has not won may have room, if every way to it fills all the counters. It leaves just one board.
"""

from collections import defaultdict
from dataclasses import replace
from functools import cache

from reducer.check.refutation.counters.columns import CounterClaim, check_columns
from reducer.check.refutation.counters.packing import Load, can_pack, lightest
from reducer.check.refutation.counters.tops import Tops
from reducer.check.refutation.lines import Lines
from reducer.check.ruling import Rejected
from reducer.system.budget import Budget
from reducer.tetris import Game

TopState = tuple[int, int]
"""The number of a top, and the score."""


def follow_counters(game: Game, lines: Lines, budget: Budget) -> Game | None:
    claim = lines.take(CounterClaim)
    check_columns(game, claim)
    if not 0 < (prefix := len(claim.alive) - 1) <= len(game.pieces):
        raise Rejected("the counters: the prefix is empty, or longer than the queue")
    tops, left = Tops(game, claim, budget), None
    ways, capacities = _Ways(game, claim, tops, budget), tuple(column.capacity for column in claim.counters)
    for played in range(1, prefix + 1):
        ends = defaultdict[frozenset[int], set[TopState]](set)
        for top, score in ways.advance():
            ends[tops.full(ways.tops[top])].add((top, score))
        for full, states in ends.items():
            if can_pack(ways.segments(states), capacities, full, budget):
                raise Rejected(f"the counters: they have room for a way to win with piece {played}")
    lines.alive += [len(states) for states in ways.layers if states]
    for top, score in ways.layers[-1] if prefix < len(game.pieces) else ():
        if can_pack(segments := ways.segments({(top, score)}), capacities, tops.full(ways.tops[top]), budget):
            if left is not None or lightest(segments) < sum(capacities):
                raise Rejected("the counters: the prefix can leave more than one board")
            rows = tops.used_up(ways.tops[top]).rows()
            left = replace(game, rows=rows, pieces=game.pieces[prefix:], k=game.k - score, labels=())
    return left


class _Ways:
    """`layers[i]` are the states after i pieces that have not won."""

    def __init__(self, game: Game, claim: CounterClaim, tops: Tops, budget: Budget) -> None:
        self._game, self._claim, self._budget, self._tops = game, claim, budget, tops
        self.tops, self.layers = [tops.start], [{(0, 0)}]
        self._numbers, self._from = {self.tops[0]: 0}, defaultdict[tuple[str, int], list[TopState]](list)
        self._steps, self._sticks = cache(self._find_steps), 0

    def advance(self) -> set[TopState]:
        """Add a layer, and return the states that win with it. Raises Rejected."""
        played, after = len(self.layers), set[TopState]()
        letter = self._game.pieces[played - 1]
        for top, score in self.layers[-1]:
            self._budget.check()
            found, fewest = self._steps(letter, top)
            if self._sticks >= fewest:
                raise Rejected(f"the counters: piece {played} might clear a row under the line")
            after.update((later, score + gain) for later, gain, _ in found)
        self._sticks += letter == "I"
        self.layers.append({state for state in after if state[1] < self._game.k})
        if len(self.layers[-1]) > (stated := self._claim.alive[played]):
            raise Rejected(f"the counters: {len(self.layers[-1])} states are alive after piece {played}, not {stated}")
        return after - self.layers[-1]

    def segments(self, end: set[TopState]) -> list[frozenset[Load]]:
        """The loads of each segment on the ways to `end`, which the last piece so far leads to."""
        pieces, live = self._game.pieces[: len(self.layers) - 1], [end]
        for letter, layer in zip(reversed(pieces), reversed(self.layers[:-1]), strict=True):
            self._budget.check()
            live.append(
                layer & {(old, score - gain) for top, score in live[-1] for old, gain in self._from[letter, top]}
            )
        nothing, found = (0,) * len(self._claim.counters), []
        loads = {(0, 0): {nothing}}
        for played, (letter, ahead) in enumerate(zip(pieces, reversed(live[:-1]), strict=True), 1):
            before, loads = loads, defaultdict(set)
            for (top, score), known in before.items():
                self._budget.check()
                for later, gain, used in self._steps(letter, top)[0]:
                    if (later, score + gain) in ahead:
                        loads[later, score + gain] |= known if used is None else self._one_more(known, used)
            if len(ahead) == 1 or played == len(pieces):
                found.append(frozenset().union(*loads.values()))
                loads = {state: {nothing} for state in ahead}
        return found

    def _one_more(self, loads: set[Load], counter: int) -> set[Load]:
        capacity = self._claim.counters[counter].capacity
        return {tuple(n + (c == counter) for c, n in enumerate(load)) for load in loads if load[counter] < capacity}

    def _find_steps(self, letter: str, top: int) -> tuple[list[tuple[int, int, int | None]], float]:
        found, fewest = self._tops.steps(self.tops[top], letter)
        for step in found:
            if self._numbers.setdefault(step.top, len(self.tops)) == len(self.tops):
                self.tops.append(step.top)
            self._from[letter, self._numbers[step.top]].append((top, step.gain))
        return [(self._numbers[step.top], step.gain, step.counter) for step in found], fewest
