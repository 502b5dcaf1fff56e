"""The prefix cut into stages, in each of which one well takes all the pieces: single pieces, or forced stretches."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache, reduce
from operator import or_
from typing import Protocol

from reducer.budget import Budget
from reducer.search.effort import Effort
from reducer.search.moves import bits
from reducer.search.wells.states import Rows, State
from reducer.search.wells.strips import Signature, shared

Wells = tuple[State, ...]

Prospects = list[dict[State, int]]
"""Before each stage: the states that can still become full, with a bit for each stage they might take."""

PROBE = 6
"""Pieces for which a play that splits a stretch is followed. If it lives that long, the stretch ends there."""

PROBE_STATES = 2000
"""It also ends there if that play can be in more states than this."""


class Stages(Protocol):
    """Stage j holds the pieces cuts[j] to cuts[j + 1] - 1. Every winning play is made of these moves."""

    cuts: Sequence[int]

    def moves(self, piece: int, wells: Wells, well: int) -> dict[State, Rows]:
        """Where this piece of the prefix may go in wells[well]."""

    def ends(self, stage: int, wells: Wells, well: int) -> Iterable[State]:
        """What wells[well] may become by taking this stage."""


class SinglePieces:
    """A stage for each piece. `words[i]` is piece i with those that the lookahead sees after it."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        self.cuts: Sequence[int] = range(len(words) + 1)

    def moves(self, piece: int, wells: Wells, well: int) -> dict[State, Rows]:
        word, others = self._words[piece], 1
        for other in wells[:well] + wells[well + 1 :]:
            others = shared(others, other.signature(word[1:]))
        return wells[well].moves(word, others)

    def ends(self, stage: int, wells: Wells, well: int) -> Iterable[State]:
        return self.moves(stage, wells, well)


class TooManyStates(Exception):
    """The game has too few forced stretches for them to be worth having."""


class Stretches:
    """Stages found from the game: runs of pieces that no winning play splits between wells.

    `pool` holds every state that any well can be in when a stretch starts, but for those too empty for the pieces
    left to fill. Each is followed as if it took the first
    piece, beside any number of copies of every state of the pool. That is more than a real play has beside it, so no
    move is lost. The stretch ends before the first piece that one of those bystanders might take.
    """

    def __init__(self, words: Sequence[str], wells: Wells, most: int, effort: Effort) -> None:
        self._words, self._most, self._effort = words, most, effort
        self._others: list[Signature] = []
        self.cuts: Sequence[int] = [0]
        self.takers: list[dict[State, list[State]]] = []
        pool = dict.fromkeys(wells)
        while len(self._others) < len(words):
            self.takers.append(self._follow(list(pool)))
            self.cuts = [*self.cuts, len(self._others)]
            pool.update((end, None) for ends in self.takers[-1].values() for end in ends)
            pool = {state: None for state in pool if state.empty <= 4 * (len(words) - len(self._others))}
            if len(pool) > most:
                raise TooManyStates
        self.pool = list(pool)

    def _follow(self, pool: list[State]) -> dict[State, list[State]]:
        """Follow one stretch, and return what each state of the pool can become."""
        bystanders, start = _Bystanders(pool, self._words, self._effort.budget), len(self._others)
        origins = {state: 1 << index for index, state in enumerate(pool)}
        for piece in range(start, len(self._words)):
            if piece > start and origins and bystanders.might_take(piece, origins):
                break
            self._effort.visit(piece, len(origins))
            self._effort.states += len(origins) - 1
            word = self._words[piece]
            others = bystanders.signature(word[1:])
            self._others.append(others)
            before, origins = origins, {}
            for state, origin in before.items():
                for after in state.moves(word, others):
                    origins[after] = origins.get(after, 0) | origin
            if len(origins) > self._most:
                raise TooManyStates
        takers: dict[State, list[State]] = {}
        for end, origin in origins.items():
            for index in bits(origin):
                takers.setdefault(pool[index], []).append(end)
        return takers

    def moves(self, piece: int, wells: Wells, well: int) -> dict[State, Rows]:
        return wells[well].moves(self._words[piece], self._others[piece])

    def ends(self, stage: int, wells: Wells, well: int) -> Iterable[State]:
        return self.takers[stage].get(wells[well], ())


def prospects(stretches: Stretches) -> Prospects:
    """Work back from full wells, letting each well take or leave every stretch as it likes.

    A real well has no more choice than that, so one that is missing here is never filled. And a stretch that is on
    no well's way to being full has nowhere to go.
    """
    ahead = [{state: 0 for state in stretches.pool if not state.empty}]
    for stage, takers in reversed(list(enumerate(stretches.takers))):
        later, here = ahead[-1], dict(ahead[-1])
        for state, ends in takers.items():
            for end in ends:
                if end in later:
                    here[state] = here.get(state, 0) | later[end] | 1 << stage
        ahead.append(here)
    return ahead[::-1]


class _Bystanders:
    """Any number of wells, each in any state of `pool`. A well that has taken a piece is the set of its states."""

    def __init__(self, pool: list[State], words: Sequence[str], budget: Budget) -> None:
        self._pool, self._words, self._budget = frozenset(pool), words, budget
        self.signature, self._step = cache(self._signature), cache(_step)
        self._union = cache(_union)
        self._emptiest = max((state.empty for state in pool), default=0)

    def _signature(self, word: str) -> Signature:
        return reduce(shared, [_union(self._pool, word)] * len(word), 1)

    def _idle(self, piece: int) -> frozenset[State]:
        """The states of the pool that the pieces from this one on are enough to fill."""
        room = 4 * (len(self._words) - piece)
        return self._pool if self._emptiest <= room else frozenset(s for s in self._pool if s.empty <= room)

    def might_take(self, piece: int, taker: Collection[State]) -> bool:
        """Whether play can go on for PROBE pieces, or to the end, once a bystander takes this one."""
        word = self._words[piece]
        intruder = self._step(self._idle(piece), word, shared(self.signature(word[1:]), _union(taker, word[1:])))
        return bool(intruder) and self._goes_on(piece + 1, piece + PROBE, (frozenset(taker), intruder))

    def _goes_on(self, piece: int, end: int, wells: tuple[frozenset[State], ...]) -> bool:
        if piece >= min(end, len(self._words)) or max(map(len, wells[1:])) > PROBE_STATES:
            return True
        self._budget.check()
        word = self._words[piece]
        for index, well in enumerate((*wells, self._idle(piece))):
            before, behind = wells[:index], wells[index + 1 :]
            others = reduce(
                shared, [self._union(other, word[1:]) for other in before + behind], self.signature(word[1:])
            )
            if (after := self._step(well, word, others)) and self._goes_on(piece + 1, end, (*before, after, *behind)):
                return True
        return False


def _union(states: Iterable[State], word: str) -> Signature:
    return reduce(or_, [state.signature(word) for state in states], 1)


def _step(states: Iterable[State], word: str, others: Signature) -> frozenset[State]:
    return frozenset(after for state in states for after in state.moves(word, others))
