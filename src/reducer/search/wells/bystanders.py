"""The wells that stand by while one takes a stretch, and whether one of them might take a piece of it."""

from functools import cache, reduce
from operator import or_

from reducer.search.wells.memo import Memo
from reducer.search.wells.views import View
from reducer.search.wells.words import NOTHING, PrefixWords, Signature, shared

PROBE = 16
"""Pieces for which a play that splits a stretch is followed. If it lives that long, the stretch ends there."""

PROBE_STATES = 2000
"""It also ends there if one of the other wells can then be in more views than this, or the taker in twice its most."""

Views = frozenset[View]
"""One well, which is in one of these views."""


class Bystanders:
    """Any number of wells, each in any view of `pool`. That is more than a real play has, so no move is lost.

    The well that takes the stretch is in at most `most` views. Sets of views differ from game to game, so what is
    known of them is kept here, and not in the memo that outlives the game.
    """

    def __init__(self, pool: Views, words: PrefixWords, memo: Memo, most: int) -> None:
        self._pool, self._words, self._memo, self._most = pool, words, memo, most
        self._emptiest = max((view.empty for view in pool), default=0)
        self.signature, self.might_take = cache(self._signature), cache(self._might_take)
        self._goes_on, self._step, self._union = cache(self._find_goes_on), cache(_step), cache(_union)

    def _signature(self, word: str) -> Signature:
        return reduce(shared, [self._union(self._pool, word)] * len(word), NOTHING)

    def idle(self, room: int) -> Views:
        """The views of the pool that so many cells could still fill."""
        return self._pool if self._emptiest <= room else frozenset(view for view in self._pool if view.empty <= room)

    def _might_take(self, taker: Views, idle: Views, pieces: str) -> bool:
        """Whether play can go on for PROBE of `pieces`, or to their end, once an `idle` well takes the first."""
        word = self._words.first(pieces)
        others = shared(self.signature(word[1:]), self._union(taker, word[1:]))
        intruder = self._step(idle, word, others, self._words.is_longest(word))
        return bool(taker and intruder) and self._goes_on(pieces[1:], PROBE - 1, (taker, intruder), idle)

    def _find_goes_on(self, pieces: str, count: int, wells: tuple[Views, ...], idle: Views) -> bool:
        if not count or not pieces or max(map(len, wells[1:])) > PROBE_STATES or len(wells[0]) > 2 * self._most:
            return True
        memo, word = self._memo, self._words.first(pieces)
        memo.budget.check()
        signatures = [self._union(well, word[1:]) for well in wells]
        for index, well in enumerate((*wells, idle)):
            others = reduce(shared, signatures[:index] + signatures[index + 1 :], self.signature(word[1:]))
            after = self._step(well, word, others, self._words.is_longest(word))
            if after and self._goes_on(pieces[1:], count - 1, (*wells[:index], after, *wells[index + 1 :]), idle):
                return True
        return False


def _step(well: Views, word: str, others: Signature, may_hang: bool) -> Views:
    return frozenset(after for view in well for after in view.moves(word, others, may_hang))


def _union(well: Views, word: str) -> Signature:
    one_of_each_look = {view.rows.look: view for view in well}.values()
    return reduce(or_, [view.signature(word) for view in one_of_each_look], NOTHING)
