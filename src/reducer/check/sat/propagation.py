"""Unit propagation with two watched literals.

Soundness rests on one place: `_conflicts` makes a literal true, or reports a conflict, only after it has seen that
every other literal of the clause is false. A mistake in the watches can only miss a conflict.
"""

from array import array
from collections.abc import Iterable, MutableSequence

from reducer.system.compiling import Patience, compiled

Clause = tuple[int, ...]
"""DIMACS literals, sorted, and none twice."""

PLAIN_SECONDS = 0.4
"""Propagation runs as plain Python for about as long as numba takes to load. After that the same code runs compiled."""

_FIXED = 2**62
"""Later than any question, so that a literal which is made true at this time stays true."""

_SIZE, _NEXT, _LITERALS = 0, 1, 3
"""A stored clause is its size (0 once deleted), the next clause that watches each of its first two literals, and its
literals. These are codes: 2v and 2v + 1 for the v-th variable seen, so that `code ^ 1` is the opposite literal."""

Numbers = MutableSequence[int]


class Propagator:
    """Clauses, and the literals that they fix. It is `refuted` once they conflict with nothing assumed."""

    def __init__(self) -> None:
        self.refuted = False
        self._codes: dict[int, int] = {}
        self._places: dict[Clause, int] = {}
        self._store = array("q", [0])  # place 0 ends a list of watchers
        self._watchers, self._true_at, self._queue = array("q"), array("q"), array("q")
        self._now = 0
        self._patience = Patience(PLAIN_SECONDS)

    def is_fixed(self, literal: int) -> bool:
        return self._true_at[self._coded([literal])[0]] == _FIXED

    def implies(self, clause: Iterable[int]) -> bool:
        """Whether making every literal of `clause` false leads to a conflict."""
        self._now += 1
        return self._assume([code ^ 1 for code in set(self._coded(clause))], self._now)

    def add(self, clause: Clause) -> None:
        codes = self._coded(clause)
        possible = [code for code in codes if self._true_at[code ^ 1] != _FIXED]
        if len(possible) < 2:  # nothing is left of it but a unit, which is kept as a fixed literal
            self.refuted = self.refuted or not possible or self._assume(possible, _FIXED)
            return
        place = self._places[clause] = len(self._store)
        self._store.extend([len(possible), self._watchers[possible[0]], self._watchers[possible[1]], *possible])
        self._watchers[possible[0]] = self._watchers[possible[1]] = place

    def remove(self, clause: Clause) -> None:
        if clause in self._places:
            self._store[self._places.pop(clause) + _SIZE] = 0

    def _coded(self, literals: Iterable[int]) -> list[int]:
        return [self._codes[literal] if literal in self._codes else self._new(literal) for literal in literals]

    def _new(self, literal: int) -> int:
        code = len(self._true_at)
        self._codes[literal], self._codes[-literal] = code, code ^ 1
        for table in (self._watchers, self._true_at, self._queue):
            table.extend((0, 0))
        return code

    def _assume(self, codes: list[int], now: int) -> bool:
        self._queue[: len(codes)] = array("q", codes)
        arguments = self._store, self._watchers, self._true_at, self._queue, len(codes), now
        return self._patience.run(_conflicts, *arguments) if self._patience.lasts else compiled(_conflicts)(*arguments)


def _conflicts(store: Numbers, watchers: Numbers, true_at: Numbers, queue: Numbers, assumed: int, now: int) -> bool:
    """Make the first `assumed` literals of `queue` true, and all that they force. Whether that meets a conflict.

    A literal is true if `true_at[code] >= now`. So the next question, with a later `now`, has nothing to undo.
    """
    done = end = 0
    for index in range(assumed):
        literal = queue[index]
        if true_at[literal ^ 1] >= now:
            return True
        if true_at[literal] < now:
            true_at[literal], queue[end], end = now, literal, end + 1
    while done < end:
        false, done = queue[done] ^ 1, done + 1
        clause, link = watchers[false], 0  # `link` is the cell that points to `clause`, or 0 at the head of the list
        while clause:
            first, size = clause + _LITERALS, store[clause + _SIZE]
            side = 0 if store[first] == false else 1
            other, following = store[first + 1 - side], store[clause + _NEXT + side]
            stays = size > 0
            if stays and true_at[other] < now:
                for at in range(first + 2, first + size):
                    literal = store[at]
                    if true_at[literal ^ 1] < now:  # not false, so the clause watches it from here on
                        store[first + side], store[at] = literal, false
                        store[clause + _NEXT + side], watchers[literal] = watchers[literal], clause
                        stays = False
                        break
                else:  # every literal but `other` is false
                    if true_at[other ^ 1] >= now:
                        return True
                    true_at[other], queue[end], end = now, other, end + 1
            if stays:
                link = clause + _NEXT + side
            elif link:
                store[link] = following
            else:
                watchers[false] = following
            clause = following
    return False
