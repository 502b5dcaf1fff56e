"""Looks: all that decides what a well can do in the next few pieces, in a size that does not grow with its height.

A look is a well's first rows, and the set of strips that occur higher up. A well that repeats has few looks.

Why looks lose nothing. Call two placements linked when one lies in the other's widest window. Placements that are
not linked, directly or through others, have the same windows and the same support without each other. So whatever a
well takes in the next few pieces splits into linked groups, each of which fits in one strip and is alive there alone.
A group that starts far from the floor is judged in the strip around its first piece, as if that were one more well.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from reducer.board.moves import bits
from reducer.search.wells.memo import remembered
from reducer.search.wells.strips import Strip, Strips
from reducer.search.wells.words import NOTHING, Signature, shared, takes_all, with_first

Rows = tuple[int, ...]
"""Rows of a well, lowest first."""

Spot = tuple[int, Rows]
"""A piece in a well: its lowest row, counted from the lowest open one, and its cells row by row from there."""

_FEW_STRIPS = 16


@dataclass(eq=False, slots=True)
class Look:
    """`strip` holds the first rows. `higher` has a bit for each strip that starts on any row."""

    strip: Strip
    higher: int
    below: dict[int, Look] = field(default_factory=dict)


class Looks:
    """The looks of the wells whose strips are `strips`, and the lookahead on them. Equal looks are one object."""

    def __init__(self, strips: Strips) -> None:
        self.strips, self.memo = strips, strips.memo
        self._looks: dict[tuple[Strip, int], Look] = {}
        self._numbers: dict[Strip, int] = {}
        self._numbered: list[Strip] = []

    def under(self, row: int, above: Look) -> Look:
        """The look of `row` under rows that have the look `above`."""
        if row not in above.below:
            self.memo.budget.check()
            strip = self.strips.raised(above.strip, 1) | sum(1 << self.strips.frame.index(x, 0) for x in bits(row))
            key = strip, above.higher | self._bit(strip)
            above.below[row] = self._looks.setdefault(key, Look(*key))
        return above.below[row]

    def _bit(self, strip: Strip) -> int:
        if strip not in self._numbers:
            self._numbers[strip] = len(self._numbered)
            self._numbered.append(strip)
        return 1 << self._numbers[strip]

    def floor(self, look: Look) -> Strip:
        """The strip that holds the placements near the floor, with their windows."""
        return self.strips.raised(look.strip, self.strips.margin)

    @remembered
    def signature(self, look: Look, word: str) -> Signature:
        return shared(self.strips.signature(self.floor(look), word), self._far_signature(look, word))

    @remembered
    def survivors(self, look: Look, word: str, others: Signature) -> tuple[list[Spot], set[Signature]]:
        """The live placements of word[0] after which this well and `others` might share out the rest.

        Those near the floor are listed. Those far from it are given by the signatures of the strips around them.
        """
        strips, floor, rest = self.strips, self.floor(look), word[1:]
        not_near = shared(others, self._far_signature(look, rest))
        not_far = shared(others, self.signature(look, rest))
        near = [
            self.spot(piece, -strips.margin)
            for piece in strips.alive(floor, word[0], strips.margin, strips.middle)
            if takes_all(shared(strips.signature(floor ^ piece, rest), not_near), rest)
        ]
        return sorted(near), {far for far in self._far(look, word) if takes_all(shared(far, not_far), rest)}

    @remembered
    def in_the_middle(self, strip: Strip, word: str) -> list[tuple[int, Signature]]:
        """The live placements of word[0] in the strip's middle row, each with what the strip can then take."""
        pieces = self.strips.alive_at(strip, word[0], self.strips.middle)
        return [(piece, self.strips.signature(strip ^ piece, word[1:])) for piece in pieces]

    def spot(self, piece: int, y: int) -> Spot:
        """The cells `piece` of a strip that starts at row `y` of a well."""
        cells = self.strips.frame.cells(piece)
        low, high = min(v for _, v in cells), max(v for _, v in cells)
        return y + low, tuple(sum(1 << x for x, v in cells if v == row) for row in range(low, high + 1))

    def _far_signature(self, look: Look, word: str) -> Signature:
        """What the groups that start far from the floor can take between them."""
        if not word:
            return NOTHING
        rest, first = self._far_signature(look, word[1:]), 0
        for signature in self._far(look, word):
            first |= shared(signature, rest)
        return rest | with_first(first, word)

    @remembered
    def _far(self, look: Look, word: str) -> set[Signature]:
        """For the far placements of word[0], the signatures over word[1:] of the strips around them."""
        strips = self._with_middle(self._far_strips(look), 0, word[0])
        return {signature for strip in strips for _, signature in self.in_the_middle(strip, word)}

    @remembered
    def _far_strips(self, look: Look) -> int:
        """The strips around the lowest of those placements start under the floor."""
        strips = look.higher
        for rows in range(1, self.strips.margin):
            strips |= self._bit(self.strips.raised(look.strip, rows))
        return strips

    @remembered
    def _with_middle(self, strips: int, first: int, letter: str) -> list[Strip]:
        """Those of `strips` in whose middle the piece is alive. Bit n stands for the strip numbered `first` + n.

        Looks have most of their strips in common, so the set is cut in halves, of which most are remembered.
        """
        if strips.bit_length() <= _FEW_STRIPS:
            listed = (self._numbered[first + bit] for bit in bits(strips))
            return [strip for strip in listed if self.strips.alive_at(strip, letter, self.strips.middle)]
        half = 2 ** ((strips.bit_length() - 1).bit_length() - 1)
        high, low = divmod(strips, 1 << half)
        return self._with_middle(low, first, letter) + self._with_middle(high, first + half, letter)
