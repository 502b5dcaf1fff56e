"""The first proof that clearing rows is NP-complete.

A number a fills a + 1 notches of one bucket, and a bucket has T + 3. No row clears before the one L opens the lock.
The cells follow the ITMO wiki's account of the paper.
"""

from collections.abc import Sequence

from reducer.reductions.gadgets import Gadget, Stretch, assemble, beside, blocks, stack
from reducer.reductions.maps import Cells, Groups, buckets_of, drawn, filling
from reducer.tetris import Game

SOURCE = "Demaine, Hohenberger and Liben-Nowell, Tetris is Hard, Even to Approximate, arXiv cs/0210020"
RULES = "instantaneous"
TARGET_MULTIPLE = 2

_NOTCH = "...### ...### ...### ...### ...### .....#"

_INTO_NOTCH = "bba### bbaaa#"
_BETWEEN_NOTCHES = "ccc### bbc### abb### aaa###"
_TERMINATOR = ".bb### .bb### .aa### .aa###"


def board(s: int, target: int) -> Gadget:
    bucket = stack((_NOTCH, target + 3), ("##.###", 4))
    lock = stack("... .##", ("##.", len(bucket) - 2))
    return beside(*[bucket] * s, lock)


def queue(numbers: list[int], target: int) -> list[Stretch]:
    return [
        *blocks(numbers, "IJO", "JZJJO", "OO"),
        Stretch("bucket closers", "I" * (len(numbers) // 3)),
        Stretch("key", "L"),
        Stretch("shaft", "I" * (3 * target // 2 + 5)),
    ]


def reduce(numbers: list[int], target: int) -> Game:
    s = len(numbers) // 3
    return assemble(board(s, target), queue(numbers, target), headroom=3 * s + 8, rules=RULES)


def forward(numbers: list[int], target: int, groups: Groups) -> list[Cells]:
    play, lock, height = [], 6 * len(groups), 6 * target + 22
    for number, bucket, used in filling(numbers, groups):
        x, y = 6 * bucket, 6 * used
        play += drawn("a a a a", x if used else x + 2, y) + drawn(_INTO_NOTCH, x, y + 4)
        for floor in range(y + 6, y + 6 + 6 * number, 6):
            play += drawn(_BETWEEN_NOTCHES, x, floor) + drawn(_INTO_NOTCH, x, floor + 4)
        play += drawn(_TERMINATOR, x, y + 6 + 6 * number)
    for x in range(0, lock, 6):
        play += drawn("a a a a", x, height - 4)
    return play + drawn("aaa a##", lock, height - 2) + drawn("##a ##a ##a ##a", lock) * (3 * target // 2 + 5)


def backward(numbers: list[int], target: int, cells: Sequence[Cells]) -> Groups:
    return buckets_of(reduce(numbers, target), cells, 6)
