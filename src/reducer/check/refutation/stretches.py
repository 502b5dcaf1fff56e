"""The rule "stretches": cut the prefix into runs that one well takes whole, and show that they cannot be shared out.

When a stretch starts, every well is in a state of the pool. The one that takes its first piece is followed from each
such state, beside any number of others in any of them. At each later piece, a play in which another well takes it
must die within `probe` pieces. So a winning play gives the stretch to one well, which ends in a state found here.
"""

from functools import cache
from itertools import accumulate, pairwise
from typing import Annotated

from msgspec import Meta, Struct

from reducer.check.refutation.folding import State, folded, moves
from reducer.check.refutation.itineraries import Areas, Stretch, after, check_itineraries
from reducer.check.refutation.lines import Lines, Rejected
from reducer.check.refutation.lookahead import NONE, Lookahead, Offer, together
from reducer.check.refutation.wells import Claim, check_claim
from reducer.system.budget import Budget
from reducer.tetris import Game

Either = frozenset[State]
"""One well, which is in one of these states."""

Front = frozenset[tuple[State, State]]
"""The states that the well taking a stretch may be in, each after the one that it started from."""


class _Cuts(Struct):
    probe: Annotated[int, Meta(ge=1, le=16)]
    lengths: list[Annotated[int, Meta(ge=1)]]


def follow_stretches(game: Game, lines: Lines, budget: Budget) -> None:
    claim = lines.take(Claim)
    check_claim(game, claim, budget)
    prefix = game.pieces[: claim.prefix]
    ahead = Lookahead(game, prefix, lines, budget)
    cuts = lines.take(_Cuts)
    if sum(cuts.lengths) != len(prefix):
        raise Rejected(f"the stretches: they have {sum(cuts.lengths)} pieces, but the prefix has {len(prefix)}")
    wells = [(folded(well, ahead), well.picture().count(".")) for well in claim.wells]
    pool: Areas = {}
    for state, area in wells:
        pool[state] = pool.get(state, 0) | 1 << area
    stretches, crowd = [], _Crowd(frozenset(pool), ahead, cuts.probe, budget)
    for start, end in pairwise(accumulate(cuts.lengths, initial=0)):
        if crowd.pool != pool.keys():
            crowd = _Crowd(frozenset(pool), ahead, cuts.probe, budget)
        stretches.append(Stretch(4 * (end - start), crowd.follow(prefix, start, end)))
        for state, areas in after(pool, stretches[-1]).items():
            pool[state] = pool.get(state, 0) | areas
        fillable = (2 << 4 * (len(prefix) - end)) - 1  # no more cells than the pieces left have
        pool = {state: areas & fillable for state, areas in pool.items() if areas & fillable}
    check_itineraries(wells, stretches, lines, budget)


class _Crowd:
    """Any number of wells, each in any state of `pool`."""

    def __init__(self, pool: Either, ahead: Lookahead, probe: int, budget: Budget) -> None:
        self.pool, self._ahead, self._probe, self._budget = pool, ahead, probe, budget
        self._areas = {state: state.part.cells.bit_count() for state in pool}
        self._fronts: dict[Front, Front] = {}
        self._next, self._step, self._offer = cache(self._find_next), cache(self._find_step), cache(self._find_offer)
        self._splits = cache(self._find_splits)

    def follow(self, prefix: str, start: int, end: int) -> Front:
        front, sight = frozenset((state, state) for state in self.pool), self._probe + self._ahead.longest
        idle, emptiest = self.pool, max(self._areas.values(), default=0)
        for played in range(start, end):
            self._budget.check()
            if emptiest > (room := 4 * (len(prefix) - played)):  # the pieces left must fill each well
                idle = frozenset(state for state, area in self._areas.items() if area <= room)
            pieces = prefix[played : played + sight]
            if played > start and self._splits(front, idle, pieces):
                raise Rejected(f"the stretch from piece {start + 1}: another well may take piece {played + 1}")
            front = self._next(front, self._ahead.word(pieces))
        return front

    def _find_next(self, front: Front, word: str) -> Front:
        others = self._beside((), word[1:])
        new = frozenset((first, later) for first, state in front for later in self._after(state, word, others))
        return self._fronts.setdefault(new, new)

    def _find_splits(self, front: Front, idle: Either, pieces: str) -> bool:
        taker, word = frozenset(state for _, state in front), self._ahead.word(pieces)
        other = self._step(idle, word, self._beside((taker,), word[1:]))
        return bool(taker and other) and self._lives((taker, other), idle, pieces[1:], self._probe - 1)

    def _lives(self, wells: tuple[Either, ...], idle: Either, pieces: str, count: int) -> bool:
        """Whether these wells and any `idle` ones may take the next `count` of `pieces`, or all of them."""
        if not count or not pieces:
            return True
        self._budget.check()
        word = self._ahead.word(pieces)
        for index, well in enumerate((*wells, idle)):
            others = (*wells[:index], *wells[index + 1 :])
            taken = self._step(well, word, self._beside(others, word[1:]))
            if taken and self._lives((*others, taken), idle, pieces[1:], count - 1):
                return True
        return False

    def _beside(self, wells: tuple[Either, ...], word: str) -> Offer:
        return together(word, *(self._offer(well, word) for well in (*wells, *[self.pool] * len(word))))

    def _find_offer(self, well: Either, word: str) -> Offer:
        return NONE.union(*(self._ahead.offer(state.part, word) for state in well))

    def _find_step(self, well: Either, word: str, others: Offer) -> Either:
        return frozenset(later for state in well for later in self._after(state, word, others))

    def _after(self, state: State, word: str, others: Offer) -> list[State]:
        return [later for *_, later in moves(state, word, others, self._ahead)]
