"""What certificate maps are made of: placements read from pictures, and buckets read from placements."""

from array import array
from collections.abc import Iterator, Sequence
from functools import lru_cache

from reducer.partition.instance import Groups
from reducer.reductions.construction import PlacedCells
from reducer.tetris import Cell, Game
from reducer.tetris.play import CellArray


def drawn(picture: str, x: int = 0, y: int = 0) -> list[tuple[Cell, ...]]:
    """The pieces lettered a, b, c... in `picture`, in that order, with its bottom left cell at (x, y)."""
    return [tuple([(x + dx, y + dy) for dx, dy in cells]) for cells in _lettered(picture)]


def drawn_at(picture: str, x: int, heights: Sequence[int]) -> CellArray:
    """What `drawn` gives at each of these heights in turn."""
    once = [number for cells in drawn(picture, x) for cell in cells for number in cell]
    numbers = array("i", once) * len(heights)
    for at in range(1, len(once), 2):
        numbers[at :: len(once)] = array("i", map(once[at].__add__, heights))
    return CellArray(numbers)


@lru_cache(maxsize=256)
def _lettered(picture: str) -> list[list[Cell]]:
    pieces: dict[str, list[Cell]] = {}
    for y, row in enumerate(reversed(picture.split())):
        for x, letter in enumerate(row):
            if letter.isalpha():
                pieces.setdefault(letter, []).append((x, y))
    return [sorted(pieces[letter]) for letter in sorted(pieces)]


def filling(numbers: Sequence[int], groups: Groups, extra: int = 1) -> Iterator[tuple[int, int, int]]:
    """For each number a in turn: a, its bucket, and the notches used there before it. A number takes a + `extra`.

    The first group belongs to the leftmost bucket, and so on.
    """
    buckets = {index: bucket for bucket, group in enumerate(groups) for index in group}
    used = [0] * len(groups)
    for index, number in enumerate(numbers):
        yield number, buckets[index], used[buckets[index]]
        used[buckets[index]] += number + extra


def buckets_of(game: Game, cells: PlacedCells, width: int, *, left: int = 0, piece: int = 0) -> list[list[int]]:
    """The numbers grouped by the bucket in which piece `piece` of their block was fixed.

    The buckets are `width` columns wide and begin at column `left`.
    """
    starts = [label.start for label in game.labels if label.number is not None]
    groups: list[list[int]] = [[] for _ in range(len(starts) // 3)]
    for index, start in enumerate(starts):
        fixed = cells[start + piece] if start + piece < len(cells) else ()
        bucket = (min(fixed)[0] - left) // width if fixed else -1
        if 0 <= bucket < len(groups):
            groups[bucket].append(index)
    return groups
