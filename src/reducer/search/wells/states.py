"""The states of a well, stored so that height costs nothing, and their moves.

A state is a list of rows from its lowest open one up. Lists share their tails and equal lists are one object, so a
placement near the floor makes a few new rows however tall the well is. What a state can do next depends only on its
look: its first rows, and the set of strips that occur higher up. A well that repeats has few looks.

Why looks lose nothing. Call two placements linked when one lies in the other's widest window. Placements that are
not linked, directly or through others, have the same windows and the same support without each other. So whatever a
well takes in the next few pieces splits into linked groups, each of which fits in one strip and is alive there alone.
A group that starts far from the floor is judged in the strip around its first piece, as if that were one more well.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from reducer.board.moves import bits
from reducer.search.wells.signatures import NOTHING, Signature, shared, takes_all, with_first
from reducer.search.wells.strips import Geometry, Strips
from reducer.search.wells.structure import Well
from reducer.system.budget import Budget

Rows = tuple[int, ...]
"""Rows of a well, lowest first."""

Spot = tuple[int, Rows]
"""A piece in a well: its lowest row, counted from the state's first, and its cells row by row from there."""


class Look:
    """`strip` holds the first rows of a list. `higher` has a bit for each strip that starts on any of its rows."""

    __slots__ = ("below", "far", "higher", "moves", "signatures", "strip")

    def __init__(self, strip: int, higher: int) -> None:
        self.strip, self.higher = strip, higher
        self.below: dict[int, Look] = {}
        self.far: dict[str, tuple[Signature, ...]] = {}
        self.signatures: dict[str, Signature] = {}
        self.moves: dict[tuple[str, Signature], tuple[list[Spot], set[Signature]]] = {}


class State:
    """The row `row` under the rows `above`. `empty` counts the well's empty cells.

    A row is three fields of bits: the well's empty cells, the cells outside its mouths, and whether a mouth is below.
    """

    __slots__ = ("above", "atlas", "empty", "height", "look", "row")

    atlas: Atlas
    row: int
    above: State
    look: Look
    height: int
    empty: int

    def signature(self, word: str) -> Signature:
        return self.look.signatures.get(word) or self.atlas.signature(self.look, word)

    def rows(self, count: int) -> list[int]:
        """The lowest rows."""
        rows, state = [], self
        for _ in range(count):
            rows.append(state.row)
            state = state.above
        return rows


class Atlas:
    """Every state, look and verdict met so far in wells of one geometry."""

    def __init__(self, geometry: Geometry, budget: Budget) -> None:
        self.strips = Strips(geometry, budget)
        self._cells = (1 << geometry.width) - 1
        self._passable = (1 << 2 * geometry.width) - 1
        self._states: dict[tuple[int, State], State] = {}
        self._looks: dict[tuple[int, int], Look] = {}
        self._strip_bits: dict[int, int] = {}
        self._strip_list: list[int] = []
        self._far: dict[str, tuple[int, dict[Signature, int]]] = {}
        self._near: dict[tuple[int, str], list[tuple[int, Spot]]] = {}
        self._sky = self._state(0, Look(0, 0), 0, empty=0)
        self._sky.above = self._sky

    def __len__(self) -> int:
        return len(self._states) + len(self.strips)

    # Building states

    @staticmethod
    def rows_of(well: Well) -> Rows:
        first_mouth = next(y for y, row in enumerate(well.outside) if row)
        return tuple(
            cells | outside << well.width | (y > first_mouth) << 2 * well.width
            for y, (cells, outside) in enumerate(zip(well.cells, well.outside, strict=True))
        )

    def stack(self, rows: Sequence[int], above: State | None = None) -> State:
        """The state made of `rows`, lowest first, under those of `above`."""
        state = above or self._sky
        for row in reversed(rows):
            state = self._under(row, state)
        return state

    def after(self, state: State, piece: Spot) -> State:
        y, cells = piece
        rows = []
        for taken in (0,) * y + cells:
            rows.append(state.row ^ taken)
            state = state.above
        state = self.stack(rows, state)
        while state.height and not state.row & self._passable:
            state = state.above
        return state

    def _under(self, row: int, above: State) -> State:
        if (state := self._states.get((row, above))) is None:
            look = above.look.below.get(row) or self._look_under(row, above.look)
            state = self._states[row, above] = self._state(
                row, look, above.height + 1, above.empty + (row & self._cells).bit_count()
            )
            state.above = above
        return state

    def _state(self, row: int, look: Look, height: int, empty: int) -> State:
        state = State()
        state.atlas, state.row, state.look, state.height, state.empty = self, row, look, height, empty
        return state

    def _look_under(self, row: int, above: Look) -> Look:
        self.strips.budget.check()
        frame = self.strips.frame
        strip = self._raised(above.strip, 1) | sum(1 << frame.index(x, 0) for x in bits(row))
        key = strip, above.higher | self._strip_bit(strip)
        look = above.below[row] = self._looks.setdefault(key, Look(*key))
        return look

    def _raised(self, strip: int, rows: int) -> int:
        """The strip with `rows` filled rows under it."""
        return (strip & self.strips.frame.rows(0, self.strips.frame.height - rows)) >> rows

    def _strip_bit(self, strip: int) -> int:
        if strip not in self._strip_bits:
            self._strip_bits[strip] = len(self._strip_list)
            self._strip_list.append(strip)
        return 1 << self._strip_bits[strip]

    # Looking ahead

    def floor(self, look: Look) -> int:
        """The strip that holds the placements near the floor, with their windows."""
        return self._raised(look.strip, self.strips.margin)

    def signature(self, look: Look, word: str) -> Signature:
        look.signatures[word] = shared(self.strips.signature(self.floor(look), word), self._far_signature(look, word))
        return look.signatures[word]

    def _far_signature(self, look: Look, word: str) -> Signature:
        """What the groups that start far from the floor can take between them."""
        if not word:
            return NOTHING
        rest, first = self._far_signature(look, word[1:]), 0
        for signature in self._far_kinds(look, word):
            first |= shared(signature, rest)
        return rest | with_first(first, word)

    def _far_kinds(self, look: Look, word: str) -> tuple[Signature, ...]:
        """For the far placements of word[0], the signatures over word[1:] of the strips around them."""
        if word not in look.far:
            strips = look.higher
            for rows in range(1, self.strips.margin):
                strips |= self._strip_bit(self._raised(look.strip, rows))
            known, kinds = self._far.get(word, (0, {}))
            for index in bits(strips & ~known):
                for _, signature in self._in_the_middle(self._strip_list[index], word):
                    kinds[signature] = kinds.get(signature, 0) | 1 << index
            self._far[word] = known | strips, kinds
            look.far[word] = tuple(signature for signature, where in kinds.items() if where & strips)
        return look.far[word]

    def _in_the_middle(self, strip: int, word: str) -> Iterator[tuple[int, Signature]]:
        for piece in self.strips.alive(strip, word[0], self.strips.middle, self.strips.middle):
            yield piece, self.strips.signature(strip ^ piece, word[1:])

    def hangs(self, look: Look, word: str, others: Signature) -> bool:
        """Whether some placement far from the floor survives the lookahead."""
        return bool(self._survivors(look, word, others)[1])

    def placements(self, state: State, word: str, others: Signature) -> list[Spot]:
        """Where word[0] is alive, and this well and `others` might share out the rest.

        The well is walked only if a piece hangs, which costs its height.
        """
        strips, (near, kinds) = self.strips, self._survivors(state.look, word, others)
        if not kinds:
            return near
        far = []
        for y in range(1 - strips.margin, state.height - strips.middle):
            for piece, signature in self._in_the_middle(self._raised(state.look.strip, max(-y, 0)), word):
                if signature in kinds:
                    far.append(self.spot(piece, y))
            if y >= 0:
                state = state.above
        return near + far

    def _survivors(self, look: Look, word: str, others: Signature) -> tuple[list[Spot], set[Signature]]:
        if (word, others) in look.moves:
            return look.moves[word, others]
        strips, floor, rest = self.strips, self.floor(look), word[1:]
        if (floor, word[0]) not in self._near:
            pieces = strips.alive(floor, word[0], strips.margin, strips.middle)
            near = [(piece, self.spot(piece, -strips.margin)) for piece in pieces]
            self._near[floor, word[0]] = sorted(near, key=lambda placement: placement[1])
        not_near = shared(others, self._far_signature(look, rest))
        not_far = shared(others, self.signature(look, rest))
        look.moves[word, others] = (
            [
                spot
                for piece, spot in self._near[floor, word[0]]
                if takes_all(shared(strips.signature(floor ^ piece, rest), not_near), rest)
            ],
            {kind for kind in self._far_kinds(look, word) if takes_all(shared(kind, not_far), rest)},
        )
        return look.moves[word, others]

    def spot(self, piece: int, y: int) -> Spot:
        """The cells `piece` of a strip that starts at row `y` of a state."""
        cells = self.strips.frame.cells(piece)
        low, high = min(v for _, v in cells), max(v for _, v in cells)
        return y + low, tuple(sum(1 << x for x, v in cells if v == row) for row in range(low, high + 1))
