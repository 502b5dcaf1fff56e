"""Where a winning play may put a piece of the prefix. A well's state is its picture, and nothing else matters.

A placement is dropped for one of two reasons: one of its windows is dead, or after it the wells cannot share out
the next few pieces (the lookahead).
"""

from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache
from itertools import product

from reducer.check.moves import Board, Cells
from reducer.check.refutation.first.format import Structure
from reducer.check.refutation.granted import filled
from reducer.check.refutation.pictures import cell_at, marked
from reducer.system.budget import Budget
from reducer.tetris import RULES, Game

Piece = tuple[int, ...]
"""The indices of a piece's cells in a picture, rising."""

Window = tuple[str, str, bool]
"""The letter of a piece, some rows of a picture with the piece drawn in, and whether there is an "o" below them."""

_BAND = 12
"""Rows whose placements are found together, and remembered by what they show. Only the speed depends on it."""


class Choices:
    """The moves in the wells of a checked structure, given the windows that are `dead`."""

    def __init__(self, game: Game, structure: Structure, dead: Container[Window], budget: Budget) -> None:
        self._game, self._structure, self._dead, self._budget = game, structure, dead, budget
        self.prefix = game.pieces[: structure.prefix]
        self.start = [well.picture for well in structure.wells]
        self._survivors, self._leaves = cache(self._find_survivors), cache(self._find_leaves)
        self._band = cache(self._find_band)

    def full(self) -> Board:
        """The board after the prefix of any winning play."""
        cells = (cell for well in self._structure.wells for cell in marked(well.picture, ".", well.x, well.y))
        return filled(Board.of(self._game), cells)

    def choices(self, played: int, states: Sequence[str]) -> Iterator[tuple[int, Piece, str]]:
        """For the piece after the first `played`: each well that may take it, where, and that well's next state."""
        self._budget.check()
        ahead = self.prefix[played + 1 : played + 1 + self._structure.lookahead]
        for well, state in enumerate(states):
            words = frozenset([ahead])
            for other in (*states[:well], *states[well + 1 :]):
                words = self._leaves(other, words)
            for piece, after in self._survivors(state, self.prefix[played], words):
                yield well, piece, after

    def choices_on(self, played: int, board: Board) -> set[Cells]:
        """The same choices as cells, for the wells as they stand on a whole board."""
        wells = self._structure.wells

        def cells(well: int, piece: Iterable[int]) -> Cells:
            places = (cell_at(wells[well].picture, index) for index in piece)
            return tuple((wells[well].x + x, wells[well].y + y) for x, y in places)

        states = []
        for well, picture in enumerate(self.start):
            own = [index for index, mark in enumerate(picture) if mark == "."]
            taken = [index for index, (x, y) in zip(own, cells(well, own), strict=True) if board.columns[x] >> y & 1]
            states.append(_draw(picture, taken, "#"))
        return {tuple(sorted(cells(well, piece))) for well, piece, _ in self.choices(played, states)}

    def _find_survivors(self, state: str, letter: str, words: frozenset[str]) -> list[tuple[Piece, str]]:
        """The placements after which the well can take one of `words`, and the states that they lead to."""
        moves = ((piece, _draw(state, piece, "#")) for piece in self._placements(state, letter))
        return [(piece, after) for piece, after in moves if any(self._takes(after, word) for word in sorted(words))]

    def _find_leaves(self, state: str, words: frozenset[str]) -> frozenset[str]:
        """What can be left of one of `words` when the well has taken some of its letters, or none."""
        shares = (share for word in words for share in product(*[((letter, ""), ("", letter)) for letter in word]))
        splits = {("".join(own for own, _ in share), "".join(rest for _, rest in share)) for share in shares}
        return frozenset(rest for own, rest in sorted(splits) if self._takes(state, own))

    def _takes(self, state: str, word: str) -> bool:
        self._budget.check()
        return not word or any(
            self._takes(_draw(state, piece, "#"), word[1:]) for piece in self._placements(state, word[0])
        )

    def _placements(self, state: str, letter: str) -> Iterator[Piece]:
        """Every way that the piece lies in the well, cannot move down within it, and has no dead window."""
        stride = state.index(" ") + 1
        size, around = _BAND * stride, (max(self._structure.margins, default=0) + 3) * stride
        for first in range(0, len(state), size):
            start = max(first - around, 0)
            for piece in self._band(letter, *_cut(state, start, first + size + around, False), first - start):
                yield tuple(start + index for index in piece)

    def _find_band(self, letter: str, picture: str, leaks: bool, first: int) -> list[Piece]:
        """Those placements whose last cell is in the _BAND rows that start at the index `first`."""
        self._budget.check()
        stride, pieces = picture.index(" ") + 1, []
        empty = {index for index, mark in enumerate(picture) if mark == "."}
        shapes = [sorted(x - y * stride for x, y in shape) for shape in RULES[self._game.rules].pieces[letter].shapes]
        offsets = sorted({tuple(index - shape[-1] for index in shape) for shape in shapes})
        for last, shape in product(sorted(empty.intersection(range(first, first + _BAND * stride))), offsets):
            piece = tuple([last + offset for offset in shape])
            if empty.issuperset(piece) and not empty.issuperset([index + stride for index in piece]):
                drawn, row = _draw(picture, piece, "*"), last // stride
                spans = ((max(row - 3 - margin, 0), row + 1 + margin) for margin in self._structure.margins)
                if not any((letter, *_cut(drawn, a * stride, b * stride, leaks)) in self._dead for a, b in spans):
                    pieces.append(piece)
        return pieces


def _cut(picture: str, start: int, end: int, leaks: bool) -> tuple[str, bool]:
    """Some rows of a picture, and whether there is an "o" below them. `leaks` says so for the picture itself."""
    return picture[start:end], leaks or picture.find("o", end) >= 0


def _draw(picture: str, indices: Iterable[int], mark: str) -> str:
    marks = bytearray(picture, "ascii")
    for index in indices:
        marks[index] = ord(mark)
    return marks.decode()
