"""The lookahead: a winning play fixes a piece only where the wells can then share out the next few.

Two placements are linked if one has a cell in the other's widest window. Without the placements that it is not
linked to, directly or through others, a placement has the same windows and the same support. So what a well takes of
a word falls into linked groups, each of which is alive alone and lies within `radius` rows of its first piece. Groups
that start near the floor are tried together there. Each other group is tried in the rows around its first piece.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache, reduce
from itertools import product
from typing import Annotated, TypeVar, TypeVarTuple

from msgspec import Meta, Struct

from reducer.check.board import CellSet
from reducer.check.refutation.lines import Lines
from reducer.check.refutation.memory import Remembered
from reducer.check.refutation.placements import Dead, Placements, WellRows, shown_dead
from reducer.check.refutation.windows import DeadWindow, check_window
from reducer.formats.refutation import MAX_PICTURE, Count
from reducer.system.budget import Budget
from reducer.tetris.rules import RuleSet

Offer = frozenset[str]
"""The subsequences of a word that something may take, the empty one always among them."""

NONE: Offer = frozenset([""])

Margins = Annotated[tuple[Annotated[int, Meta(ge=1, le=64)], ...], Meta(min_length=1, max_length=8)]

T = TypeVar("T")
Rest = TypeVarTuple("Rest")

_KNOWN = Remembered["Lookahead"](128 * 2**20)


class Sight(Struct, frozen=True):
    """The lookahead sees so many pieces, and one more after each word of `longer`. So many dead `windows` follow.

    A `radius` may be given that is greater than the argument needs.
    """

    margins: Margins
    lookahead: Annotated[int, Meta(ge=0, le=4)]
    longer: frozenset[str]
    windows: Count
    radius: Annotated[int, Meta(ge=0, le=MAX_PICTURE)] = 0


@contextmanager
def looking_ahead(rules: RuleSet, prefix: str, lines: Lines, budget: Budget) -> Iterator["Lookahead"]:
    """Take the line that says how far to see, and check the dead windows after it. Raises Rejected."""
    sight, dead, letters = lines.take(Sight), set(), set(prefix)
    for _ in range(sight.windows):
        budget.check()
        check_window(window := lines.take(DeadWindow), rules, letters, budget)
        dead.add(shown_dead(window))
        lines.windows += 1
    key = rules, sight, frozenset(dead)
    ahead = _KNOWN.take(key) or Lookahead(*key)
    ahead.budget = budget
    yield ahead
    _KNOWN.keep(key, ahead, ahead.size)


@lru_cache(2**12)
def _shares(word: str) -> list[tuple[str, str]]:
    """Every subsequence, with the letters that it leaves."""
    shares = product(*[((letter, ""), ("", letter)) for letter in word])
    return [("".join(own for own, _ in share), "".join(rest for _, rest in share)) for share in shares]


@lru_cache(2**14)
def _both(word: str, one: Offer, other: Offer) -> Offer:
    return frozenset(part for part, _ in _shares(word) if any(a in one and b in other for a, b in _shares(part)))


def together(word: str, *offers: Offer) -> Offer:
    """What several may take of `word` between them."""
    return reduce(lambda one, other: _both(word, one, other), offers, NONE)


class Lookahead:
    """All that it says follows from its three arguments. `size` estimates the bytes of what it has worked out."""

    def __init__(self, rules: RuleSet, sight: Sight, dead: frozenset[Dead]) -> None:
        self._placements, self._sight, self._margin = Placements(rules, sight.margins, dead), sight, max(sight.margins)
        self.longest = 1 + sight.lookahead + bool(sight.longer)
        self.radius = max((self.longest - 1) * (self._margin + 3), sight.radius)
        self.height = 2 * (self.radius + self._margin) + 4
        """Of the rows in which a group is tried, with its windows."""
        self.budget = Budget()
        self.size = sum(_bytes(well) for well, _, _ in dead) + sum(100 + len(word) for word in sight.longer)
        self.offer, self.survivors = self._kept(self._find_offer), self._kept(self._find_survivors)
        self._takes, self._far = self._kept(self._find_takes), self._kept(self._find_far)
        self._far_offer = self._kept(self._find_far_offer)

    def word(self, pieces: str) -> str:
        """The first of `pieces`, with those that are seen after it."""
        seen = 1 + self._sight.lookahead
        return pieces[: seen + (pieces[:seen] in self._sight.longer)]

    def _find_offer(self, well: WellRows, word: str) -> Offer:
        """What a well may take of `word`. Its row 0 is its floor."""
        return together(word, self._group_offer(self._around(well, self.radius), word), self._far_offer(well, word))

    def _find_survivors(self, well: WellRows, word: str, others: Offer) -> list[tuple[int, CellSet]]:
        """The placements of word[0], by row and cells, after which the well and the `others` may take the rest."""
        floor, rest, found = self._around(well, self.radius), word[1:], []
        for y, piece in self._placements.alive(well, word[0], 0, self.radius):
            after = floor.filled(piece, y + self._margin)
            if rest in together(rest, self._group_offer(after, rest), self._far_offer(well, rest), others):
                found.append((y, piece))
        for y, piece, after in self._far(well, word[0]):
            if rest in together(rest, self._group_offer(after, rest), self.offer(well, rest), others):
                found.append((y, piece))
        return found

    def _around(self, well: WellRows, y: int) -> WellRows:
        return well.cut(y - self.radius - self._margin, y + self.radius + self._margin + 4)

    def _find_far(self, well: WellRows, letter: str) -> list[tuple[int, CellSet, WellRows]]:
        """The placements far from the floor, each with the rows around it once it is made."""
        far = self._placements.alive(well, letter, self.radius + 1, well.board.height)
        found = [(y, piece, self._around(well, y).filled(piece, self.radius + self._margin)) for y, piece in far]
        self.size += sum(_bytes(after) for *_, after in found)
        return found

    def _find_far_offer(self, well: WellRows, word: str) -> Offer:
        """What any number of groups that start far from the floor may take."""
        groups = {part for part, _ in _shares(word) if part}
        one = {part for part in groups if any(self._takes(after, part[1:]) for *_, after in self._far(well, part[0]))}
        return together(word, *[NONE | one] * len(word))

    def _group_offer(self, rows: WellRows, word: str) -> Offer:
        return frozenset(own for own, _ in _shares(word) if self._takes(rows, own))

    def _find_takes(self, rows: WellRows, word: str) -> bool:
        """Whether the rows can take all of `word`, by placements whose windows lie within them."""
        return not word or any(
            self._takes(rows.filled(piece, y), word[1:])
            for y, piece in self._placements.alive(rows, word[0], self._margin, self._margin + 2 * self.radius)
        )

    def _kept(self, find: Callable[[WellRows, *Rest], T]) -> Callable[[WellRows, *Rest], T]:
        def charged(well: WellRows, *rest: *Rest) -> T:
            self.budget.check()
            self.size += _bytes(well)
            return find(well, *rest)

        return cache(charged)  # type: ignore[return-value]


def _bytes(well: WellRows) -> int:
    return 400 + well.board.stride * well.board.height // 4
