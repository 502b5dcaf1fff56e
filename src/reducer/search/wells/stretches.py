"""Stretches: runs of pieces that no winning play splits between wells, found from the game.

The pool holds every state that any well can be in when a stretch starts, but for those too empty for the pieces left
to fill. Each view of it is followed as if it took the first piece, beside bystanders in the views of the pool. The
stretch ends before the first piece that one of those might take.
"""

from collections.abc import Callable, Iterator

from reducer.board.moves import bits
from reducer.search.effort import Effort
from reducer.search.wells.bystanders import PROBE, Bystanders
from reducer.search.wells.memo import Memo
from reducer.search.wells.repeats import repeats_until
from reducer.search.wells.stages import Stages, TooManyStates, WellMove, Wells, moves_of
from reducer.search.wells.views import View, WellState, arrivals, empty_cells
from reducer.search.wells.words import PrefixWords, Signature

HiddenCounts = int
"""A set of numbers of hidden units: bit n stands for n."""

StateSet = dict[View, HiddenCounts]
"""A set of states."""

Takers = dict[View, list[View]]
"""What each view can become by taking one stretch."""


class Stretches(Stages):
    """Raises TooManyStates if the pool would hold more than `most` views, and Hanging."""

    def __init__(self, words: PrefixWords, wells: Wells, most: int, effort: Effort) -> None:
        self.words, cuts = words, [0]
        self.takers: list[Takers] = []
        self._others: list[Callable[[str], Signature]] = []
        self._most_hidden = max(hidden for _, hidden in wells)
        pool: StateSet = {}
        for view, hidden in wells:
            pool[view] = pool.get(view, 0) | 1 << hidden
        finder = None
        while cuts[-1] < len(words.prefix):
            if finder is None or finder.pool != list(pool):
                finder = _StretchFinder(list(pool), words, wells[0][0].memo, most, effort)
            end, takers = finder.follow(cuts[-1])
            pool = _grown(pool, takers, end - cuts[-1], words.cells_from(end))
            if len(pool) > most:
                raise TooManyStates
            cuts.append(end)
            self.takers.append(takers)
            self._others.append(finder.bystanders.signature)
        self.cuts = cuts
        self._full = list(pool)

    def moves(self, stage: int, piece: int, wells: Wells, well: int, state: WellState) -> list[WellMove]:
        word = self.words.at(piece)
        view, others = state[0], self._others[stage](word[1:])
        if empty_cells(state) > self.words.cells_from(piece) and view.hangs(word, others):
            return []  # it can never be filled, and was not followed
        return moves_of(state, word, others)

    def ends(self, stage: int, wells: Wells, well: int) -> Iterator[WellState]:
        return self.after(stage, wells[well])

    def after(self, stage: int, state: WellState) -> Iterator[WellState]:
        return arrivals(state, self.takers[stage].get(state[0], ()), self.cuts[stage + 1] - self.cuts[stage])

    def prospects(self) -> list[StateSet]:
        """Before each stage, and after the last: the states that can still become full.

        Work back from full wells, letting each well take or leave every stretch as it likes. A real well has no more
        choice than that, so one that is missing here is never filled.
        """
        ahead = [dict.fromkeys(self._full, 1)]
        for stage, takers in reversed(list(enumerate(self.takers))):
            later, here, pieces = ahead[-1], dict(ahead[-1]), self.cuts[stage + 1] - self.cuts[stage]
            for view, ends in takers.items():
                for end in ends:
                    if counts := later.get(end, 0) << view.unfolded(end, pieces) & _up_to(self._most_hidden):
                        here[view] = here.get(view, 0) | counts
            ahead.append(here)
        return ahead[::-1]


def among(states: StateSet, state: WellState) -> bool:
    return bool(states.get(state[0], 0) >> state[1] & 1)


def _up_to(most: int) -> HiddenCounts:
    return (2 << most) - 1 if most >= 0 else 0


def _grown(pool: StateSet, takers: Takers, pieces: int, room: int) -> StateSet:
    """The pool after a stretch, without the states that have more than `room` empty cells."""
    grown = dict(pool)
    for view, ends in takers.items():
        for end in ends:
            grown[end] = grown.get(end, 0) | pool[view] >> view.unfolded(end, pieces)
    for view, counts in grown.items():
        fillable = (room - view.empty) // view.fold.area
        grown[view] = counts & _up_to(min(fillable, counts.bit_length() if view.folded else 0))
    return {view: counts for view, counts in grown.items() if counts}


class _Front:
    """The views that the taker can be in, each with a bit for each view of the pool that it can have come from."""

    def __init__(self, origins: dict[View, int]) -> None:
        self.origins, self.views = origins, frozenset(origins)
        self.emptiest = max((view.empty for view in origins), default=0)
        self.steps: dict[str, _Front] = {}


class _StretchFinder:
    """Follows the stretches that start from one pool."""

    def __init__(self, pool: list[View], words: PrefixWords, memo: Memo, most: int, effort: Effort) -> None:
        self.pool, self._words, self._most, self._effort = pool, words, most, effort
        self.bystanders = Bystanders(frozenset(pool), words, memo, most)
        self._has_folds = any(view.folded for view in pool)
        self._start = _Front({view: 1 << index for index, view in enumerate(pool)})
        self._fronts: dict[frozenset[tuple[View, int]], _Front] = {}

    def follow(self, start: int) -> tuple[int, Takers]:
        """Where the stretch ends, and what it does.

        A step depends only on the front and the next few pieces. So once both recur, they go on recurring for as long
        as the queue repeats, and whole turns of that cycle are skipped. Bystanders only get fewer on the way.

        A view is dropped once the pieces left cannot fill it. Else the last few, which have little to look ahead to,
        might hang at every height of it.

        A stretch that no well can take runs to the end of the prefix. The checker goes on offering its pieces to the
        bystanders, and refuses a folded one in which a piece may hang. So the search must rule that out too.
        """
        prefix, sight = self._words.prefix, PROBE + self._words.longest - 1
        piece, front = start + 1, self._step(self._start, start)
        met: dict[tuple[_Front, str], int] = {}
        while piece < len(prefix) and (front.views or self._has_folds):
            self._effort.budget.check()
            pieces, room = prefix[piece : piece + sight], self._words.cells_from(piece)
            if front.emptiest > room:
                front = self._front({view: origin for view, origin in front.origins.items() if view.empty <= room})
                continue
            if self.bystanders.might_take(front.views, self.bystanders.idle(room), pieces):
                break
            if period := piece - met.setdefault((front, pieces), piece):
                piece += (repeats_until(prefix, piece - period, period) - sight - piece) // period * period
                met = {(front, pieces): piece}
            piece, front = piece + 1, self._step(front, piece)
        takers: Takers = {}
        for end, origins in front.origins.items():
            for index in bits(origins):
                takers.setdefault(self.pool[index], []).append(end)
        return piece if takers else len(prefix), takers

    def _step(self, front: _Front, piece: int) -> _Front:
        word = self._words.at(piece)
        if word not in front.steps:
            self._effort.visit(piece, len(front.views), len(front.views))
            others, may_hang = self.bystanders.signature(word[1:]), self._words.is_longest(word)
            origins: dict[View, int] = {}
            for view, origin in front.origins.items():
                for after in view.moves(word, others, may_hang):
                    origins[after] = origins.get(after, 0) | origin
            if len(origins) > self._most:
                raise TooManyStates
            front.steps[word] = self._front(origins)
        return front.steps[word]

    def _front(self, origins: dict[View, int]) -> _Front:
        return self._fronts.setdefault(frozenset(origins.items()), _Front(origins))
