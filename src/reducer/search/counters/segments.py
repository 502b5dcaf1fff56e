"""Follow the tops through the queue, and cut the ways to each end into segments that only add to the counters."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from reducer.search.counters.tops import TopMove, Tops
from reducer.search.effort import Effort
from reducer.search.outcome import Unsuited
from reducer.tetris import Game

MOST_LOADS = 200_000
"""Loads that may be listed before one piece."""

Load = tuple[int, ...]
"""How much of each counter's capacity some pieces use."""


class ScoredTop(NamedTuple):
    top: int
    score: int

    def after(self, move: TopMove) -> "ScoredTop":
        return ScoredTop(move.after, self.score + move.points)


@dataclass(frozen=True)
class End:
    """Some `states` after so many `pieces`, which show the same counters to be `full`.

    Either they have `won`, or there is just one, and the search with counters cannot follow it further.
    """

    pieces: int
    states: frozenset[ScoredTop]
    full: frozenset[int]
    won: bool


class Layers:
    """`states[i]` are the states after i pieces that have not won. They stop before a row under the line may clear."""

    def __init__(self, game: Game, tops: Tops, effort: Effort) -> None:
        self._game, self._tops, self._effort = game, tops, effort
        self.states, self.ends = [{ScoredTop(tops.start, 0)}], list[End]()
        swallowed = 0
        for piece, letter in enumerate(game.pieces):
            after = self._step(piece, swallowed)
            if after is None:
                self.ends += [End(piece, frozenset([s]), tops.full(s.top), False) for s in sorted(self.states[-1])]
                break
            winners = defaultdict[frozenset[int], set[ScoredTop]](set)
            for state in sorted(state for state in after if state.score >= game.k):
                winners[tops.full(state.top)].add(state)
            self.ends += [End(piece + 1, frozenset(states), full, True) for full, states in winners.items()]
            self.states.append(after.difference(*winners.values()))
            swallowed += letter == "I"
            if not self.states[-1]:
                break

    def _step(self, piece: int, swallowed: int) -> set[ScoredTop] | None:
        """None if the piece may clear a row under the line, given that at most `swallowed` have gone into counters."""
        letter, states, after = self._game.pieces[piece], self.states[piece], set[tuple[int, int]]()
        for top, score in states:
            self._effort.visit(piece, len(states))
            moves, danger = self._tops.moves(letter, top)
            if swallowed >= danger:
                return None
            after.update([(move.after, score + move.points) for move in moves])
        return set(map(ScoredTop._make, after))


class Segments:
    """The ways from the start to one end. They all pass through one state at each of the `cuts`.

    `loads[i][state]` are the loads by which the pieces after i can take that state to the end of i's segment. The ways
    are just those that choose one of `outcomes[j]` for each segment j, whatever the others choose.
    """

    def __init__(self, game: Game, tops: Tops, layers: Layers, end: End, capacities: Load, effort: Effort) -> None:
        nothing = (0,) * len(capacities)
        self.loads: list[dict[ScoredTop, set[Load]]] = []
        self.cuts, self.outcomes = [end.pieces], list[set[Load]]()
        later = {state: {nothing} for state in end.states}
        for piece in reversed(range(end.pieces)):
            self.loads.append(later)
            here = defaultdict[ScoredTop, set[Load]](set)
            for (top, score), loads in later.items():
                effort.visit(piece, len(later), len(loads))
                for move in tops.into.get((game.pieces[piece], top), ()):
                    before = ScoredTop(move.before, score - move.points)
                    if before in layers.states[piece] and (more := set(_with(move.uses, loads, capacities))):
                        here[before] |= more
            if sum(map(len, here.values())) > MOST_LOADS:
                raise Unsuited(f"a segment can share its pieces among the counters in over {MOST_LOADS:,} ways")
            later = here
            if len(here) <= 1 and (here or not piece):
                self.cuts.append(piece)
                self.outcomes.append(set().union(*here.values()))
                later = {state: {nothing} for state in here}
        for found in (self.loads, self.cuts, self.outcomes):
            found.reverse()


def _with(counter: int | None, loads: set[Load], capacities: Load) -> Iterator[Load]:
    """Each load with one more in the counter. One that overflows it alone is part of no play."""
    if counter is None:
        return iter(loads)
    return (changed(load, counter, 1) for load in loads if load[counter] < capacities[counter])


def changed(load: Load, counter: int | None, by: int) -> Load:
    return load if counter is None else (*load[:counter], load[counter] + by, *load[counter + 1 :])
