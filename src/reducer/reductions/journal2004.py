"""The journal version of the 2002 proof, with buckets four columns wide and a T for a key.

This is a reconstruction from secondary descriptions, so a counterexample refutes the reconstruction first.
"""

from collections.abc import Sequence

from reducer.reductions import scheme
from reducer.reductions.maps import Cells, Groups, buckets_of, drawn, drawn_at, filling
from reducer.schemes import built_in
from reducer.tetris import Game
from reducer.tetris.play import CellArray

SCHEME = built_in("journal2004")
SOURCE, RECONSTRUCTION = SCHEME.source, SCHEME.reconstruction
RULES, TARGET_MULTIPLE = SCHEME.rules, SCHEME.target_multiple

_INITIATOR = "aa## .a## .a##"
_FILLER = "cc## cc## bb## baa# baa#"
_TERMINATOR = "b.## b.## baa# baa#"


def reduce(numbers: list[int], target: int) -> Game:
    return scheme.game(SCHEME, numbers, target)


def forward(numbers: list[int], target: int, groups: Groups) -> CellArray:
    play, lock, height = CellArray(), 4 * len(groups), 5 * target + 18
    for number, bucket, used in filling(numbers, groups):
        x, y = 4 * bucket, 5 * used
        play += drawn(_INITIATOR, x, y)
        play += drawn_at(_FILLER, x, range(y + 3, y + 3 + 5 * number, 5))
        play += drawn(_TERMINATOR, x, y + 3 + 5 * number)
    for x in range(0, lock, 4):
        play += drawn(_INITIATOR, x, height - 3)
    play += drawn("aaa #a#", lock, height - 2)
    play += drawn_at("##a ##a ##a ##a", lock, [0] * (5 * target // 4 + 4))
    return play


def backward(numbers: list[int], target: int, cells: Sequence[Cells]) -> Groups:
    return buckets_of(reduce(numbers, target), cells, 4)
