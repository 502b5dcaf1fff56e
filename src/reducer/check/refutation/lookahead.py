"""The lookahead: a winning play fixes a piece only where the wells can then share out the next few.

Two placements are linked if one has a cell in the other's widest window. Without the placements that it is not
linked to, directly or through others, a placement has the same windows and the same support. So what a well takes of
a word falls into linked groups, each of which is alive alone and lies within `radius` rows of its first piece. Groups
that start near the floor are tried together there. Each other group is tried in the rows around its first piece.
"""

from functools import cache, reduce
from itertools import product
from typing import Annotated

from msgspec import Meta, Struct

from reducer.check.refutation.lines import Count, Lines
from reducer.check.refutation.placements import Part, Placements
from reducer.check.refutation.windows import DeadWindow, check_window
from reducer.system.budget import Budget
from reducer.tetris import Game

Offer = frozenset[str]
"""The subsequences of a word that something may take, the empty one always among them."""

NONE: Offer = frozenset([""])


class _Sight(Struct):
    """The lookahead sees so many pieces, and one more after each word of `longer`. So many dead `windows` follow."""

    margins: Annotated[tuple[Annotated[int, Meta(ge=1, le=64)], ...], Meta(min_length=1, max_length=8)]
    lookahead: Annotated[int, Meta(ge=0, le=4)]
    longer: frozenset[str]
    windows: Count


@cache
def _splits(word: str) -> list[tuple[str, str]]:
    """Every subsequence, with the letters that it leaves."""
    shares = product(*[((letter, ""), ("", letter)) for letter in word])
    return [("".join(own for own, _ in share), "".join(rest for _, rest in share)) for share in shares]


@cache
def together(word: str, *offers: Offer) -> Offer:
    """What several may take of `word` between them."""

    def both(one: Offer, other: Offer) -> Offer:
        return frozenset(part for part, _ in _splits(word) if any(a in one and b in other for a, b in _splits(part)))

    return reduce(both, offers, NONE)


class Lookahead:
    """Takes the lines that say how far it sees, and checks the dead windows after them. Raises Rejected."""

    def __init__(self, game: Game, prefix: str, lines: Lines, budget: Budget) -> None:
        sight, dead, letters = lines.take(_Sight), list[DeadWindow](), set(prefix)
        for _ in range(sight.windows):
            dead.append(lines.take(DeadWindow))
            check_window(dead[-1], game.rule_set, letters, budget)
        lines.windows += len(dead)
        self._placements, self._budget = Placements(game.rule_set, sight.margins, dead), budget
        self._depth, self._longer, self._margin = sight.lookahead, sight.longer, max(sight.margins)
        self.longest = 1 + sight.lookahead + bool(sight.longer)
        self.radius = (self.longest - 1) * (self._margin + 3)
        self.height = 2 * (self.radius + self._margin) + 4
        """Of the rows in which a group is tried, with its windows."""
        self.offer, self.survivors = cache(self._offer), cache(self._survivors)
        self._takes, self._far = cache(self._find_takes), cache(self._find_far)
        self._far_offer = cache(self._find_far_offer)

    def word(self, pieces: str) -> str:
        """The first of `pieces`, with those that are seen after it."""
        return pieces[: 1 + self._depth + (pieces[: 1 + self._depth] in self._longer)]

    def _offer(self, well: Part, word: str) -> Offer:
        """What a well may take of `word`. Its row 0 is its floor."""
        return together(word, self._part_offer(self._around(well, self.radius), word), self._far_offer(well, word))

    def _survivors(self, well: Part, word: str, others: Offer) -> list[tuple[int, int]]:
        """The placements of word[0], by row and cells, after which the well and the `others` may take the rest."""
        floor, rest, found = self._around(well, self.radius), word[1:], []
        for y, piece in self._placements.alive(well, word[0], 0, self.radius):
            after = floor.filled(piece << (y + self._margin) * well.stride)
            if rest in together(rest, self._part_offer(after, rest), self._far_offer(well, rest), others):
                found.append((y, piece))
        for y, piece, after in self._far(well, word[0]):
            if rest in together(rest, self._part_offer(after, rest), self.offer(well, rest), others):
                found.append((y, piece))
        return found

    def _around(self, well: Part, y: int) -> Part:
        return well.rows(y - self.radius - self._margin, y + self.radius + self._margin + 4)

    def _find_far(self, well: Part, letter: str) -> list[tuple[int, int, Part]]:
        """The placements far from the floor, each with the rows around it once it is made."""
        far = self._placements.alive(well, letter, self.radius + 1, well.cells.bit_length() // well.stride)
        middle = (self.radius + self._margin) * well.stride
        return [(y, piece, self._around(well, y).filled(piece << middle)) for y, piece in far]

    def _find_far_offer(self, well: Part, word: str) -> Offer:
        """What any number of groups that start far from the floor may take."""
        groups = {part for part, _ in _splits(word) if part}
        one = {part for part in groups if any(self._takes(after, part[1:]) for *_, after in self._far(well, part[0]))}
        return together(word, *[NONE | one] * len(word))

    def _part_offer(self, part: Part, word: str) -> Offer:
        return frozenset(own for own, _ in _splits(word) if self._takes(part, own))

    def _find_takes(self, part: Part, word: str) -> bool:
        """Whether the rows can take all of `word`, by placements whose windows lie within them."""
        self._budget.check()
        return not word or any(
            self._takes(part.filled(piece << y * part.stride), word[1:])
            for y, piece in self._placements.alive(part, word[0], self._margin, self._margin + 2 * self.radius)
        )
