"""A proof for pieces that only fall straight: the buckets have no notches, and each block rebuilds its floor.

This is a reconstruction from secondary descriptions, so a counterexample refutes the reconstruction first.
"""

from collections.abc import Sequence

from reducer.reductions.gadgets import assemble, beside, blocks, stack
from reducer.reductions.maps import Cells, Groups, buckets_of, drawn, filling
from reducer.tetris import Game

SOURCE = "Temprano, Complexity of a Tetris variant, arXiv 1506.07204"
RECONSTRUCTION = True
RULES = "hard-drop"

_INITIATOR = "#aa# #a## #a## ####"
_FILLER = "#bcc #bbc #bac #aaa"
_TERMINATOR = "#..b #.bb #.ba #aaa"


def reduce(numbers: list[int], target: int) -> Game:
    s = len(numbers) // 3
    bucket = stack(("#...", 4 * target + 12), "#..# #.## #.## ####")
    rows = beside(*[bucket] * s, stack(("#.#", len(bucket))))
    ending = [("bucket closers", "J" * s), ("shaft", "I" * (target + 4))]
    return assemble(rows, [*blocks(numbers, "J", "TTL", "LZ"), *ending], headroom=5, rules=RULES)


def forward(numbers: list[int], target: int, groups: Groups) -> list[Cells]:
    play, shaft = [], 4 * len(groups)
    for number, bucket, used in filling(numbers, groups):
        x, y = 4 * bucket, 4 * used
        play += drawn(_INITIATOR, x, y)
        for floor in range(y + 4, y + 4 + 4 * number, 4):
            play += drawn(_FILLER, x, floor)
        play += drawn(_TERMINATOR, x, y + 4 + 4 * number)
    for x in range(0, shaft, 4):
        play += drawn(_INITIATOR, x, 4 * target + 12)
    return play + drawn("#a# #a# #a# #a#", shaft) * (target + 4)


def backward(numbers: list[int], target: int, cells: Sequence[Cells]) -> Groups:
    return buckets_of(reduce(numbers, target), cells, 4)
