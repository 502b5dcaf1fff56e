"""Survival with I and O alone.

The O pieces of a number pave two rows but for the mouth of one bucket, its I pieces go down there, and a last O
clears the paving. A bucket holds T of them. This is a reconstruction from secondary descriptions, so a
counterexample refutes the reconstruction first.
"""

from collections.abc import Sequence

from reducer.reductions.gadgets import GadgetRows, Segment, assemble, beside, blocks, stack
from reducer.reductions.maps import Cells, Groups, buckets_of, drawn, drawn_at, filling
from reducer.tetris import Game
from reducer.tetris.play import CellArray

SOURCE = "MIT Hardness Group, Tetris with Few Piece Types, arXiv 2404.10712, Theorem 5.1"
RECONSTRUCTION = True
RULES = "hard-drop"


def board(s: int, target: int) -> GadgetRows:
    return beside(stack("#.##", ("##.#", 4 * target - 1)), *[stack((".#", 4 * target))] * s)


def queue(numbers: list[int]) -> list[Segment]:
    return blocks(numbers, "O" * (len(numbers) // 3 + 1), "I", "O")


def reduce(numbers: list[int], target: int) -> Game:
    rows = board(len(numbers) // 3, target)
    return assemble(rows, queue(numbers), headroom=8, rules=RULES, objective="pieces", limit=4 * target + 2)


def forward(numbers: list[int], target: int, groups: Groups) -> CellArray:
    play, s = CellArray(), len(groups)
    outside_in = sorted(range(0, 2 * s + 4, 2), key=lambda x: -abs(x - s - 1))  # under 20g an O cannot climb
    for number, bucket, used in filling(numbers, groups, extra=0):
        mouth = 4 + 2 * bucket
        play += [cells for x in outside_in if x != mouth for cells in drawn("aa aa", x, 4 * target)]
        play += drawn_at("a a a a", mouth, range(4 * used, 4 * (used + number), 4))
        play += drawn("aa aa", mouth, 4 * target)
    return play


def backward(numbers: list[int], target: int, cells: Sequence[Cells]) -> Groups:
    return buckets_of(reduce(numbers, target), cells, 2, left=4, piece=len(numbers) // 3 + 1)
