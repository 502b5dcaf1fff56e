"""A proof for pieces that only fall straight: the buckets have no notches, and each block rebuilds its floor.

This is a reconstruction from secondary descriptions, so a counterexample refutes the reconstruction first.
"""

from collections.abc import Sequence

from reducer.reductions import scheme
from reducer.reductions.maps import Cells, Groups, buckets_of, drawn, drawn_at, filling
from reducer.schemes import built_in
from reducer.tetris import Game
from reducer.tetris.play import CellArray

SCHEME = built_in("temprano2015")
SOURCE, RECONSTRUCTION = SCHEME.source, SCHEME.reconstruction
RULES, TARGET_MULTIPLE = SCHEME.rules, SCHEME.target_multiple

_INITIATOR = "#aa# #a## #a## ####"
_FILLER = "#bcc #bbc #bac #aaa"
_TERMINATOR = "#..b #.bb #.ba #aaa"


def reduce(numbers: list[int], target: int) -> Game:
    return scheme.game(SCHEME, numbers, target)


def forward(numbers: list[int], target: int, groups: Groups) -> CellArray:
    play, shaft = CellArray(), 4 * len(groups)
    for number, bucket, used in filling(numbers, groups):
        x, y = 4 * bucket, 4 * used
        play += drawn(_INITIATOR, x, y)
        play += drawn_at(_FILLER, x, range(y + 4, y + 4 + 4 * number, 4))
        play += drawn(_TERMINATOR, x, y + 4 + 4 * number)
    for x in range(0, shaft, 4):
        play += drawn(_INITIATOR, x, 4 * target + 12)
    play += drawn_at("#a# #a# #a# #a#", shaft, [0] * (target + 4))
    return play


def backward(numbers: list[int], target: int, cells: Sequence[Cells]) -> Groups:
    return buckets_of(reduce(numbers, target), cells, 4)
