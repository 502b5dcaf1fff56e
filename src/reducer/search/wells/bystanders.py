"""The wells that stand by while one takes a stretch, and whether one of them might take a piece of it."""

from collections.abc import Iterable
from functools import cache, partial, reduce
from operator import or_

from reducer.search.wells.signatures import NOTHING, Signature, shared
from reducer.search.wells.states import Spot
from reducer.search.wells.views import Hanging, View
from reducer.search.wells.words import Words
from reducer.system.budget import Budget

PROBE = 16
"""Pieces for which a play that splits a stretch is followed. If it lives that long, the stretch ends there."""

PROBE_STATES = 2000
"""It also ends there if that play can be in more states than this."""

Views = frozenset[View]
"""One well, which is in one of these views."""


class Bystanders:
    """Any number of wells, each in any view of `pool`. That is more than a real play has, so no move is lost."""

    def __init__(self, pool: Views, words: Words, budget: Budget) -> None:
        self._pool, self._words, self._budget = pool, words, budget
        self.signature = cache(partial(_any_number, pool))
        self._emptiest = max((view.empty for view in pool), default=0)
        self.might_take, self._step, self._union = cache(self._might_take), cache(self._find_step), cache(_union)

    def moves(self, view: View, word: str, others: Signature) -> dict[View, Spot]:
        """Raises Hanging where a longer word might save listing every height of the well."""
        if self._words.can_grow(word) and view.hangs(word, others):
            raise Hanging(word)
        return view.moves(word, others)

    def idle(self, room: int) -> Views:
        """The views of the pool that so many cells could still fill."""
        return self._pool if self._emptiest <= room else frozenset(view for view in self._pool if view.empty <= room)

    def _might_take(self, taker: Views, idle: Views, pieces: str) -> bool:
        """Whether play can go on for PROBE of `pieces`, or to their end, once an `idle` well takes the first."""
        word = self._words.first(pieces)
        intruder = self._step(idle, word, shared(self.signature(word[1:]), self._union(taker, word[1:])))
        return bool(intruder) and self._goes_on(pieces[1:], PROBE - 1, (taker, intruder), idle)

    def _goes_on(self, pieces: str, count: int, wells: tuple[Views, ...], idle: Views) -> bool:
        if not count or not pieces or max(map(len, wells[1:])) > PROBE_STATES:
            return True
        self._budget.check()
        word = self._words.first(pieces)
        for index, well in enumerate((*wells, idle)):
            before, behind = wells[:index], wells[index + 1 :]
            others = reduce(
                shared, [self._union(other, word[1:]) for other in before + behind], self.signature(word[1:])
            )
            after = self._step(well, word, others)
            if after and self._goes_on(pieces[1:], count - 1, (*before, after, *behind), idle):
                return True
        return False

    def _find_step(self, well: Views, word: str, others: Signature) -> Views:
        return frozenset(after for view in well for after in self.moves(view, word, others))


def _union(views: Iterable[View], word: str) -> Signature:
    return reduce(or_, [view.signature(word) for view in views], NOTHING)


def _any_number(pool: Views, word: str) -> Signature:
    return reduce(shared, [_union(pool, word)] * len(word), NOTHING)
