"""Clearing with I, O and T: `two-pieces2024`, and then a finale that empties the board.

A T takes the lid off the shaft at the left, I pieces clear the full buckets through it, and the last pieces tidy up
what the T left. This is a reconstruction, so a counterexample refutes the reconstruction first.
"""

from collections.abc import Sequence

from reducer.reductions import two_pieces2024
from reducer.reductions.gadgets import Segment, assemble
from reducer.reductions.maps import Cells, Groups, drawn, drawn_at
from reducer.tetris import Game
from reducer.tetris.play import CellArray

SOURCE = "MIT Hardness Group, Tetris with Few Piece Types, arXiv 2404.10712, Corollary 5.2"
RECONSTRUCTION = True
RULES = two_pieces2024.RULES


def reduce(numbers: list[int], target: int) -> Game:
    s = len(numbers) // 3
    queue = [*two_pieces2024.queue(numbers), Segment("finale", "T" + "I" * target + "O" * (2 * s) + "TTT")]
    rows = two_pieces2024.board(s, target)
    return assemble(rows, queue, headroom=8, rules=RULES, k=6 * s + 4 * target + 4, limit=4 * target + 2)


def forward(numbers: list[int], target: int, groups: Groups) -> CellArray:
    play = two_pieces2024.forward(numbers, target, groups)
    play += drawn(".a aa .a", 0, 4 * target - 1)
    play += drawn_at("a a a a", 2, [0] * target)
    for x in range(2 * len(groups) + 2, 2, -2):
        play += drawn("bb bb aa aa", x)
    play += drawn("...a .#aa ###a") + drawn("a. aa a#") + drawn("#aaa ##a#")
    return play


def backward(numbers: list[int], target: int, cells: Sequence[Cells]) -> Groups:
    return two_pieces2024.backward(numbers, target, cells)
