"""The lookahead: a winning play fixes a piece only where the wells can then share out the next few.

Two placements are linked if one has a cell in the other's widest window. Without the placements that it is not
linked to, directly or through others, a placement has the same windows and the same support. So what a well takes of
a word falls into linked groups, each of which is alive alone and lies within `radius` rows of its first piece. Groups
that start near the floor are tried together there. Each other group is tried in the rows around its first piece.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, reduce
from itertools import product
from typing import Annotated

from msgspec import Meta, Struct

from reducer.check.board import CellSet
from reducer.check.memory import Memory, remembered, remembering
from reducer.check.refutation.lines import Lines
from reducer.check.refutation.placements import Dead, Placements, WellSlice, shown_dead
from reducer.check.refutation.windows import Margins, check_window
from reducer.formats.refutation import MAX_PICTURE, Count, DeadWindow
from reducer.system.budget import Budget
from reducer.tetris.rules import RuleSet

Offer = frozenset[str]
"""The subsequences of a word that something may take, the empty one always among them."""

NONE: Offer = frozenset([""])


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
        check_window(window := lines.take(DeadWindow), rules, letters, budget)
        dead.add(shown_dead(window))
        lines.windows += 1
    with remembering(budget) as memory:
        yield memory.kept(Lookahead, rules, sight, frozenset(dead))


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
    def __init__(self, memory: Memory, rules: RuleSet, sight: Sight, dead: frozenset[Dead]) -> None:
        self.memory, self._placements, self._dead = memory, memory.kept(Placements, rules, sight.margins), dead
        self._sight, self._margin = sight, max(sight.margins)
        self.longest = 1 + sight.lookahead + bool(sight.longer)
        self.radius = max((self.longest - 1) * (self._margin + 3), sight.radius)
        self.height = 2 * (self.radius + self._margin) + 4
        """Of the rows in which a group is tried, with its windows."""
        memory.size += sum(well.size() for well, _, _ in dead) + sum(100 + len(word) for word in sight.longer)

    def word(self, pieces: str) -> str:
        """The first of `pieces`, with those that are seen after it."""
        seen = 1 + self._sight.lookahead
        return pieces[: seen + (pieces[:seen] in self._sight.longer)]

    @remembered
    def offer(self, well: WellSlice, word: str) -> Offer:
        """What a well may take of `word`. Its row 0 is its floor."""
        self.memory.size += well.size()
        floor = self._around(well, self.radius)
        near = frozenset(own for own, _ in _shares(word) if self._takes(floor, own))
        return together(word, near, self._far_offer(well, word))

    @remembered
    def survivors(self, well: WellSlice, word: str, others: Offer) -> list[tuple[int, CellSet]]:
        """The placements of word[0], by row and cells, after which the well and the `others` may take the rest."""
        floor, rest, margin = self._around(well, self.radius), word[1:], self._margin
        near = [(y, piece, floor.filled(piece, y + margin)) for y, piece in self._alive(well, word[0], 0, self.radius)]
        found = []
        for groups, elsewhere in ((near, self._far_offer), (self._far(well, word[0]), self.offer)):
            beside = together(rest, elsewhere(well, rest), others) if groups else NONE
            shares = sorted({own for own, left in _shares(rest) if left in beside}, key=len)
            found += [(y, piece) for y, piece, after in groups if any(self._takes(after, own) for own in shares)]
        return found

    def _alive(self, well: WellSlice, letter: str, low: int, high: int) -> list[tuple[int, CellSet]]:
        return self._placements.alive(well, letter, low, high, self._dead)

    def _around(self, well: WellSlice, y: int) -> WellSlice:
        return well.cut(y - self.radius - self._margin, y + self.radius + self._margin + 4)

    @remembered
    def _far(self, well: WellSlice, letter: str) -> list[tuple[int, CellSet, WellSlice]]:
        """The placements far from the floor, each with the rows around it once it is made."""
        far = self._alive(well, letter, self.radius + 1, well.board.height)
        found = [(y, piece, self._around(well, y).filled(piece, self.radius + self._margin)) for y, piece in far]
        self.memory.size += sum(after.size() for *_, after in found)
        return found

    @remembered
    def _far_offer(self, well: WellSlice, word: str) -> Offer:
        """What any number of groups that start far from the floor may take."""
        groups = {part for part, _ in _shares(word) if part}
        one = {part for part in groups if any(self._takes(after, part[1:]) for *_, after in self._far(well, part[0]))}
        return together(word, *[NONE | one] * len(word))

    @remembered
    def _takes(self, rows: WellSlice, word: str) -> bool:
        """Whether the rows can take all of `word`, by placements whose windows lie within them."""
        return not word or any(
            self._takes(rows.filled(piece, y), word[1:])
            for y, piece in self._alive(rows, word[0], self._margin, self._margin + 2 * self.radius)
        )
