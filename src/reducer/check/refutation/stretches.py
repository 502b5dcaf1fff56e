"""The argument "stretches": cut the prefix into runs that one well takes whole, and show that they cannot be dealt out.

When a stretch starts, every well is in a state of the pool. The one that takes its first piece is followed from each
such state, beside any number of others in any of them. At each later piece, a play in which another well takes it
must die within `probe` pieces. So a winning play gives the stretch to one well, which ends in a state found here.
"""

from itertools import accumulate, pairwise
from typing import Annotated, TypeVar

from msgspec import Meta, Struct

from reducer.check.memory import tabled
from reducer.check.refutation.areas import RealStates, add, at_most, only, plus, real
from reducer.check.refutation.folding import WellState, folded, moves
from reducer.check.refutation.itineraries import Cover, Front, Stretch, check_itineraries, check_no_cover
from reducer.check.refutation.lines import Lines
from reducer.check.refutation.lookahead import NONE, Lookahead, Offer, looking_ahead, together
from reducer.check.refutation.wells import WellClaim, check_claim
from reducer.check.ruling import Rejected
from reducer.system.budget import Budget
from reducer.tetris import Game

Either = frozenset[WellState]
"""One well, which is in one of these states."""

_BATCH = 240
"""Pieces that are followed in one go, so that a queue which repeats itself is mostly looked up."""

_CASE = 100
"""States of a well that are followed in one go, so that a false cut is found before all of them have been listed."""

T = TypeVar("T")


class _Cuts(Struct):
    probe: Annotated[int, Meta(ge=1, le=16)]
    lengths: list[Annotated[int, Meta(ge=1)]]


def follow_stretches(game: Game, lines: Lines, budget: Budget) -> None:
    claim = lines.take(WellClaim)
    check_claim(game, claim, budget)
    check_no_cover(_follow(game, claim, lines, budget), lines, budget)


def _follow(game: Game, claim: WellClaim, lines: Lines, budget: Budget) -> Cover:
    """Follow the wells through all the stretches, and return their itineraries as the file has them."""
    prefix = game.pieces[: claim.prefix]
    with looking_ahead(game.rule_set, prefix, lines, budget) as ahead:
        cuts = lines.take(_Cuts)
        if sum(cuts.lengths) != len(prefix):
            raise Rejected(f"the stretches: they have {sum(cuts.lengths)} pieces, but the prefix has {len(prefix)}")
        wells = [(folded(well, ahead), well.area()) for well in claim.wells]
        pool: RealStates = {}
        for state, area in wells:
            add(pool, state, only(area))
        stretches, taker = [], _Taker(ahead, cuts.probe, budget)
        for start, end in pairwise(accumulate(cuts.lengths, initial=0)):
            stretches.append(Stretch(pool, 4 * (end - start), taker.follow(frozenset(pool), prefix, start, end)))
            pool = _pool_after(stretches[-1], 4 * (len(prefix) - end))
    return check_itineraries(wells, stretches, pool, lines, budget)


def _pool_after(stretch: Stretch, room: int) -> RealStates:
    """A well has left the stretch or taken it, and has no more empty cells than the pieces left have: `room`."""
    after = {state: left for state, areas in stretch.pool.items() if (left := at_most(areas, room))}
    for first, last in stretch.steps:
        add(after, last, at_most(real(last, plus(stretch.pool[first], -stretch.cells)), room))
    return after


class _Taker:
    """Follows the well that takes a stretch, beside any number of wells that are each in any state of a `pool`."""

    def __init__(self, ahead: Lookahead, probe: int, budget: Budget) -> None:
        self._ahead, self._probe, self._budget = ahead, probe, budget

    def follow(self, pool: Either, prefix: str, start: int, end: int) -> Front:
        """Raises Rejected. A state is dropped once it has more empty cells than the pieces left can fill."""
        pool = idle = self._first_equal(pool)
        front, played = frozenset((state, state) for state in pool), start
        while played < end:
            self._budget.check()
            room, emptiest = 4 * (len(prefix) - played), max(self._emptiest(idle), self._emptiest(self._states(front)))
            if emptiest > room:
                idle = self._first_equal(frozenset(state for state in idle if state.area() <= room))
                front = self._first_equal(frozenset(step for step in front if step[1].area() <= room))
            count = min(end - played, _BATCH if played > start and room > 2 * emptiest + 4 * _BATCH else 1)
            pieces = prefix[played : played + count + self._probe + self._ahead.longest]
            front, followed = self._batch(pool, idle if played > start else frozenset(), front, pieces, count)
            played += followed
            if followed < count:
                raise Rejected(f"the stretch from piece {start + 1}: another well may take piece {played + 1}")
        return front

    @tabled
    def _batch(self, pool: Either, idle: Either, front: Front, pieces: str, count: int) -> tuple[Front, int]:
        """The front after `count` of `pieces`, or before the first that an `idle` well may take, and their number."""
        for played in range(count):
            seen = pieces[played : played + self._probe + self._ahead.longest]
            taker, word = self._states(front), self._ahead.word(seen)
            other = self._step(idle, word, self._beside(pool, (taker,), word[1:]))
            if taker and other and self._lives(pool, idle, (other, taker), seen[1:], self._probe - 1):
                return front, played
            front = self._next(front, word, self._beside(pool, (), word[1:]))
        return front, count

    @tabled
    def _lives(self, pool: Either, idle: Either, wells: tuple[Either, ...], pieces: str, count: int) -> bool:
        """Whether these wells and any `idle` ones may take the next `count` of `pieces`, or all of them."""
        if not count or not pieces:
            return True
        self._budget.check()
        word = self._ahead.word(pieces)
        for index, well in enumerate((*wells, idle)):
            others = (*wells[:index], *wells[index + 1 :])
            cases = self._cases(self._step(well, word, self._beside(pool, others, word[1:])))
            if any(self._lives(pool, idle, (taken, *others), pieces[1:], count - 1) for taken in cases):
                return True
        return False

    @tabled
    def _cases(self, well: Either) -> list[Either]:
        states = sorted(well, key=lambda state: (state.rows, state.below, state.unit or ()))
        return [self._first_equal(frozenset(states[at : at + _CASE])) for at in range(0, len(states), _CASE)]

    def _beside(self, pool: Either, wells: tuple[Either, ...], word: str) -> Offer:
        return together(word, *(self._offer(well, word) for well in (*wells, *[pool] * len(word))))

    @tabled
    def _offer(self, well: Either, word: str) -> Offer:
        return NONE.union(*(self._ahead.offer(state.rows, word) for state in well))

    @tabled
    def _next(self, front: Front, word: str, others: Offer) -> Front:
        steps = frozenset((first, later) for first, state in front for later in self._after(state, word, others))
        return self._first_equal(steps)

    @tabled
    def _step(self, well: Either, word: str, others: Offer) -> Either:
        return self._first_equal(frozenset(later for state in well for later in self._after(state, word, others)))

    @tabled
    def _after(self, state: WellState, word: str, others: Offer) -> list[WellState]:
        return [later for *_, later in moves(state, word, others, self._ahead)]

    @tabled
    def _states(self, front: Front) -> Either:
        return self._first_equal(frozenset(state for _, state in front))

    @tabled
    def _emptiest(self, well: Either) -> int:
        return max((state.area() for state in well), default=0)

    @tabled
    def _first_equal(self, states: frozenset[T]) -> frozenset[T]:
        """One object is quicker to compare than two."""
        return states
