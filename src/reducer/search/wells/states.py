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

import itertools
from collections.abc import Callable, Iterator

from reducer.budget import Budget
from reducer.search.moves import bits
from reducer.search.wells.strips import Geometry, Signature, Strips, shared
from reducer.search.wells.structure import Well

Rows = tuple[int, tuple[int, ...]]
"""A piece in a well: its lowest row, counted from the state's first, and its cells row by row from there."""

_serials = itertools.count()


class Look:
    """`strip` holds the first rows of a list. `higher` has a bit for each strip that starts on any of its rows."""

    __slots__ = ("below", "far", "higher", "moves", "signatures", "strip")

    def __init__(self, strip: int, higher: int) -> None:
        self.strip, self.higher = strip, higher
        self.below: dict[int, Look] = {}
        self.far: dict[str, tuple[Signature, ...]] = {}
        self.signatures: dict[str, Signature] = {}
        self.moves: dict[tuple[str, Signature], tuple[list[Rows], set[Signature]]] = {}


class State:
    """The row `row` under the rows `above`. `serial` orders states; `empty` counts the well's empty cells."""

    __slots__ = ("above", "atlas", "empty", "height", "look", "row", "serial", "steps")

    atlas: Atlas
    row: int
    above: State
    look: Look
    height: int
    serial: int
    empty: int
    steps: dict[tuple[str, Signature], dict[State, Rows]] | None

    def signature(self, word: str) -> Signature:
        return self.look.signatures.get(word) or self.atlas.signature(self.look, word)

    def moves(self, word: str, others: Signature) -> dict[State, Rows]:
        """The states that word[0] leads to alive, after which this well and `others` might share out the rest."""
        if self.steps is None:
            self.steps = {}
        if (moves := self.steps.get((word, others))) is None:
            atlas = self.atlas
            moves = {atlas.after(self, piece): piece for piece in atlas.placements(self, word, others)}
            self.steps[word, others] = moves
        return moves


class Atlas:
    """Every state, look and verdict met so far in wells of one geometry."""

    def __init__(self, geometry: Geometry, budget: Budget) -> None:
        self.strips = Strips(geometry, budget)
        self.before_walking: Callable[[str], None] = lambda word: None
        self._cells = (1 << geometry.width) - 1
        self._passable = (1 << 2 * geometry.width) - 1
        self._states: dict[tuple[int, State], State] = {}
        self._looks: dict[tuple[int, int], Look] = {}
        self._strip_bits: dict[int, int] = {}
        self._strip_list: list[int] = []
        self._far: dict[str, tuple[int, dict[Signature, int]]] = {}
        self._near: dict[tuple[int, str], list[tuple[int, Rows]]] = {}
        self._sky = self._state(0, Look(0, 0), 0, empty=0)
        self._sky.above = self._sky

    def __len__(self) -> int:
        return len(self._states) + len(self.strips)

    # Building states

    def start(self, well: Well) -> State:
        first_mouth = next(y for y, row in enumerate(well.outside) if row)
        state = self._sky
        for y in reversed(range(len(well.cells))):
            state = self._under(
                well.cells[y] | (well.outside[y] | (y > first_mouth) << well.width) << well.width, state
            )
        return state

    def after(self, state: State, piece: Rows) -> State:
        y, cells = piece
        rows = []
        for taken in (0,) * y + cells:
            rows.append(state.row ^ taken)
            state = state.above
        for row in reversed(rows):
            state = self._under(row, state)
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
        state.serial, state.steps = next(_serials), None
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
            return 1
        rest, first = self._far_signature(look, word[1:]), 0
        for signature in self._far_kinds(look, word):
            first |= shared(signature, rest)
        return rest | first << (1 << len(word) - 1)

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

    def placements(self, state: State, word: str, others: Signature) -> list[Rows]:
        """The placements behind `State.moves`.

        The well is walked only if some far placement survives. That costs its height, so `before_walking` may object.
        """
        look, strips = state.look, self.strips
        if (word, others) not in look.moves:
            look.moves[word, others] = self._survivors(look, word, others)
        near, kinds = look.moves[word, others]
        if not kinds:
            return near
        self.before_walking(word)
        far = []
        for y in range(1 - strips.margin, state.height - strips.middle):
            for piece, signature in self._in_the_middle(self._raised(state.look.strip, max(-y, 0)), word):
                if signature in kinds:
                    far.append(self.rows(piece, y))
            if y >= 0:
                state = state.above
        return near + far

    def _survivors(self, look: Look, word: str, others: Signature) -> tuple[list[Rows], set[Signature]]:
        strips, floor, rest = self.strips, self.floor(look), word[1:]
        whole = (1 << len(rest)) - 1
        if (floor, word[0]) not in self._near:
            pieces = strips.alive(floor, word[0], strips.margin, strips.middle)
            near = [(piece, self.rows(piece, -strips.margin)) for piece in pieces]
            self._near[floor, word[0]] = sorted(near, key=lambda placement: placement[1])
        not_near = shared(others, self._far_signature(look, rest))
        not_far = shared(others, self.signature(look, rest))
        return (
            [
                rows
                for piece, rows in self._near[floor, word[0]]
                if shared(strips.signature(floor ^ piece, rest), not_near) >> whole
            ],
            {kind for kind in self._far_kinds(look, word) if shared(kind, not_far) >> whole},
        )

    def rows(self, piece: int, y: int) -> Rows:
        """The cells `piece` of a strip that starts at row `y` of a state."""
        cells = self.strips.frame.cells(piece)
        low, high = min(v for _, v in cells), max(v for _, v in cells)
        return y + low, tuple(sum(1 << x for x, v in cells if v == row) for row in range(low, high + 1))
