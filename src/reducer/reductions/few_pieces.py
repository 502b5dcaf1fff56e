"""Two constructions with few pieces, which no scheme can state. Both are reconstructions from secondary descriptions.

`two-pieces2024` is survival with I and O. The O pieces of a number pave two rows but for the mouth of one bucket, its
I pieces go down there, and a last O clears the paving. A bucket holds T of them.

`three-pieces2024` goes on to empty the board. A T takes the lid off the shaft at the left, I pieces clear the full
buckets through it, and the last pieces tidy up what the T left.
"""

from collections.abc import Sequence
from dataclasses import replace

from reducer.partition.instance import Groups
from reducer.reductions.construction import Construction, PlacedCells
from reducer.reductions.gadgets import GadgetRows, Segment, assemble, beside, blocks, stack
from reducer.reductions.maps import buckets_of, drawn, drawn_at, filling
from reducer.tetris import Game
from reducer.tetris.play import CellArray

_PAPER, _RULES = "MIT Hardness Group, Tetris with Few Piece Types, arXiv 2404.10712", "hard-drop"


def _board_and_blocks(numbers: Sequence[int], target: int) -> tuple[GadgetRows, list[Segment]]:
    s = len(numbers) // 3
    rows = beside(stack("#.##", ("##.#", 4 * target - 1)), *[stack((".#", 4 * target))] * s)
    return rows, blocks(numbers, "O" * (s + 1), "I", "O")


def _survival(numbers: Sequence[int], target: int) -> Game:
    rows, queue = _board_and_blocks(numbers, target)
    return assemble(rows, queue, headroom=8, rules=_RULES, objective="pieces", limit=4 * target + 2)


def _survive(numbers: Sequence[int], target: int, groups: Groups) -> CellArray:
    play, s = CellArray(), len(groups)
    outside_in = sorted(range(0, 2 * s + 4, 2), key=lambda x: -abs(x - s - 1))  # under 20g an O cannot climb
    for number, bucket, used in filling(numbers, groups, extra=0):
        mouth = 4 + 2 * bucket
        play += [cells for x in outside_in if x != mouth for cells in drawn("aa aa", x, 4 * target)]
        play += drawn_at("a a a a", mouth, range(4 * used, 4 * (used + number), 4))
        play += drawn("aa aa", mouth, 4 * target)
    return play


def _clearing(numbers: Sequence[int], target: int) -> Game:
    s, (rows, queue) = len(numbers) // 3, _board_and_blocks(numbers, target)
    queue.append(Segment("finale", "T" + "I" * target + "O" * (2 * s) + "TTT"))
    return assemble(rows, queue, headroom=8, rules=_RULES, k=6 * s + 4 * target + 4, limit=4 * target + 2)


def _clear(numbers: Sequence[int], target: int, groups: Groups) -> CellArray:
    play = _survive(numbers, target, groups)
    play += drawn(".a aa .a", 0, 4 * target - 1)
    play += drawn_at("a a a a", 2, [0] * target)
    for x in range(2 * len(groups) + 2, 2, -2):
        play += drawn("bb bb aa aa", x)
    play += drawn("...a .#aa ###a") + drawn("a. aa a#") + drawn("#aaa ##a#")
    return play


def _groups(numbers: Sequence[int], target: int, cells: PlacedCells) -> list[list[int]]:
    return buckets_of(_survival(numbers, target), cells, 2, left=4, piece=len(numbers) // 3 + 1)


TWO_PIECES = Construction(
    _survival, _survive, _groups, source=f"{_PAPER}, Theorem 5.1", reconstruction=True, rules=_RULES
)
THREE_PIECES = replace(TWO_PIECES, reduce=_clearing, forward=_clear, source=f"{_PAPER}, Corollary 5.2")
