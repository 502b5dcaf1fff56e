"""A play: where each piece was fixed, and how it got there.

A short play is a tuple of entries. A long one is kept in arrays, a tenth of the size, and reads like that tuple.
"""

import itertools
import operator
from abc import abstractmethod
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar, cast, overload

from reducer.tetris.rules import Cell

LONG = 20_000
"""A play of more entries is kept in arrays."""

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Placement:
    """One piece of a play, by its `cells`, its `moves`, or both.

    `cells` lie on the board as it stood when the piece was fixed. `moves` is the trajectory from the entry:
    L, R, D, C (clockwise), A (anticlockwise) and F (a half turn), each with an optional count, as in "C L3 D120 R".
    Where pieces enter anywhere, it may open with the pivot's column and the orientation, as in "@7:1 D5".
    `hold` says that the player first swapped the piece with the held one.
    """

    cells: tuple[Cell, ...] | None = None
    moves: str | None = None
    hold: bool = False


Play = tuple[Placement, ...]


class _LikeTuple(Sequence[T]):
    """A sequence that makes each item when it is asked for. A slice is a tuple."""

    @abstractmethod
    def _item(self, index: int) -> T: ...

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[T, ...]: ...
    def __getitem__(self, index: int | slice) -> T | tuple[T, ...]:
        chosen = range(len(self))[index]
        return self._item(chosen) if isinstance(chosen, int) else tuple(map(self._item, chosen))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _LikeTuple | tuple):
            return NotImplemented
        return len(self) == len(other) and all(map(operator.eq, self, other))

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self):,} items>"


class CellArray(_LikeTuple[tuple[Cell, ...]]):
    """The four cells of each piece, sorted, as eight `numbers`: x, y, x, y and so on."""

    def __init__(self, numbers: "array[int] | None" = None) -> None:
        self.numbers = array("i") if numbers is None else numbers

    def __len__(self) -> int:
        return len(self.numbers) // 8

    def _item(self, index: int) -> tuple[Cell, ...]:
        a, b, c, d, e, f, g, h = self.numbers[8 * index : 8 * index + 8]
        return (a, b), (c, d), (e, f), (g, h)

    def __iter__(self) -> Iterator[tuple[Cell, ...]]:
        numbers = iter(self.numbers)
        cells = zip(numbers, numbers, strict=True)
        return zip(cells, cells, cells, cells, strict=True)

    def __eq__(self, other: object) -> bool:
        return self.numbers == other.numbers if isinstance(other, CellArray) else super().__eq__(other)

    __hash__ = _LikeTuple.__hash__

    def append(self, cells: Iterable[Cell]) -> None:
        self.extend([cells])

    def extend(self, pieces: Iterable[Iterable[Cell]]) -> None:
        """Raises ValueError, TypeError or OverflowError, and adds nothing, unless each is four pairs of small ints."""
        if isinstance(pieces, CellArray):
            return self.numbers.extend(pieces.numbers)
        numbers: list[int] = []
        for (a, b), (c, d), (e, f), (g, h) in map(sorted, pieces):
            numbers += a, b, c, d, e, f, g, h
        self.numbers.fromlist(numbers)

    def __iadd__(self, pieces: Iterable[Iterable[Cell]]) -> "CellArray":
        self.extend(pieces)
        return self

    def pop(self) -> tuple[Cell, ...]:
        cells = self[-1]
        del self.numbers[-8:]
        return cells


class MoveArray(_LikeTuple[str]):
    """Trajectories in one `text`. Number n runs from `bounds[n]` to `bounds[n + 1]`."""

    def __init__(self, trajectories: Iterable[str] = ()) -> None:
        self.bounds, self._parts = array("q", [0]), [""]
        self.extend(trajectories)

    def extend(self, trajectories: Iterable[str]) -> None:
        if isinstance(trajectories, MoveArray) and not self:
            self.bounds, self._parts = trajectories.bounds[:], [trajectories.text]
            return
        rest = iter(trajectories)
        while some := list(itertools.islice(rest, LONG)):
            self.bounds.extend(itertools.accumulate(map(len, some), initial=self.bounds.pop()))
            self._parts.append("".join(some))

    @property
    def text(self) -> str:
        self._parts = ["".join(self._parts)]  # which copies nothing if there is one part
        return self._parts[0]

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def _item(self, index: int) -> str:
        return self.text[self.bounds[index] : self.bounds[index + 1]]

    def __contains__(self, value: object) -> bool:
        return isinstance(value, str) and super().__contains__(value)

    def __iter__(self) -> Iterator[str]:
        text = self.text
        return (text[start:end] for start, end in itertools.pairwise(self.bounds))


class ArrayPlay(_LikeTuple[Placement]):
    """A play in which every entry has four cells, and either all or none have moves. Get one from `play_of`."""

    def __init__(self, cells: CellArray, moves: MoveArray | None, holds: bytes) -> None:
        self.cells, self.moves, self.holds = cells, moves, holds

    def __len__(self) -> int:
        return len(self.holds)

    def _item(self, index: int) -> Placement:
        return Placement(self.cells[index], None if self.moves is None else self.moves[index], bool(self.holds[index]))

    def __iter__(self) -> Iterator[Placement]:
        return map(Placement, self.cells, self.moves or itertools.repeat(None), map(bool, self.holds))

    def __add__(self, other: Play) -> Play:
        return joined([cast(Play, self), other])

    def __radd__(self, other: Play) -> Play:
        return joined([other, cast(Play, self)])


def columns(play: Play) -> tuple[Sequence[tuple[Cell, ...] | None], Sequence[str | None], Sequence[int]]:
    """The cells, the moves and the holds of a play."""
    if isinstance(play, ArrayPlay):
        return play.cells, play.moves or (None,) * len(play), play.holds
    return tuple([e.cells for e in play]), tuple([e.moves for e in play]), [bool(e.hold) for e in play]


def head(column: Sequence[T], length: int) -> Sequence[T]:
    """Its first items: as a tuple, unless they are many and in arrays."""
    if length > LONG and length == len(column):
        return column
    if length > LONG and isinstance(column, CellArray):
        return cast(Sequence[T], CellArray(column.numbers[: 8 * length]))
    return tuple(itertools.islice(column, length))


def play_of(cells: Sequence[tuple[Cell, ...]], moves: Sequence[str] | None = None, holds: Sequence[int] = ()) -> Play:
    """The play with these columns. Without `holds`, no entry uses the hold."""
    holds = bytes(holds) or bytes(len(cells))
    if len(holds) != len(cells) or (moves is not None and len(moves) != len(cells)):
        raise ValueError("the columns of a play must be equally long")
    if len(cells) > LONG and isinstance(cells, CellArray):
        texts = moves if moves is None or isinstance(moves, MoveArray) else MoveArray(moves)
        return cast(Play, ArrayPlay(cells, texts, holds))
    return tuple(map(Placement, cells, moves or itertools.repeat(None), map(bool, holds)))


def joined(parts: Iterable[Play]) -> Play:
    """These entries as one play, in arrays as far as they fit there. The parts may be made one at a time."""
    cells, moves, holds, rest = CellArray(), MoveArray(), bytearray(), filter(None, parts)
    for part in rest:
        its_cells, its_moves, its_holds = columns(part)
        has_moves = bool(moves) if holds else its_moves[0] is not None
        try:
            if None in its_moves if has_moves else its_moves.count(None) < len(part):
                raise ValueError("only some entries have moves")
            cells.extend(cast(CellArray, its_cells))
        except (ValueError, TypeError, OverflowError):
            return tuple(itertools.chain(play_of(cells, moves or None, holds), part, *rest))
        moves.extend(cast(Sequence[str], its_moves) if has_moves else ())
        holds.extend(its_holds)
    return play_of(cells, moves or None, holds)
