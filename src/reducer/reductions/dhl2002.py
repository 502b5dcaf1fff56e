"""The first proof that clearing rows is NP-complete: schemes/dhl2002.toml, with its certificate maps."""

from collections.abc import Sequence

from reducer.reductions import scheme
from reducer.reductions.gadgets import GadgetRows, Segment
from reducer.reductions.maps import Cells, Groups, buckets_of, drawn, drawn_at, filling
from reducer.schemes import built_in
from reducer.tetris import Game
from reducer.tetris.play import CellArray

SCHEME = built_in("dhl2002")
SOURCE, RECONSTRUCTION = SCHEME.source, SCHEME.reconstruction
RULES, TARGET_MULTIPLE = SCHEME.rules, SCHEME.target_multiple

_INTO_NOTCH = "bba### bbaaa#"
_FILLER = "eed### eeddd# ccc### bbc### abb### aaa###"
_TERMINATOR = ".bb### .bb### .aa### .aa###"


def board(s: int, target: int) -> GadgetRows:
    return scheme.board(SCHEME, s, target)


def queue(numbers: list[int], target: int) -> list[Segment]:
    return scheme.queue(SCHEME, numbers, target)


def reduce(numbers: list[int], target: int) -> Game:
    return scheme.game(SCHEME, numbers, target)


def forward(numbers: list[int], target: int, groups: Groups) -> CellArray:
    play, lock, height = CellArray(), 6 * len(groups), 6 * target + 22
    for number, bucket, used in filling(numbers, groups):
        x, y = 6 * bucket, 6 * used
        play += drawn("a a a a", x if used else x + 2, y) + drawn(_INTO_NOTCH, x, y + 4)
        play += drawn_at(_FILLER, x, range(y + 6, y + 6 + 6 * number, 6))
        play += drawn(_TERMINATOR, x, y + 6 + 6 * number)
    for x in range(0, lock, 6):
        play += drawn("a a a a", x, height - 4)
    play += drawn("aaa a##", lock, height - 2)
    play += drawn_at("##a ##a ##a ##a", lock, [0] * (3 * target // 2 + 5))
    return play


def backward(numbers: list[int], target: int, cells: Sequence[Cells]) -> Groups:
    return buckets_of(reduce(numbers, target), cells, 6)
