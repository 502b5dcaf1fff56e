"""The published constructions with buckets and a shaft: the certificate maps of three schemes, and `dhl2002-gap`."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, replace

from reducer.partition.instance import Groups
from reducer.reductions.construction import Construction, PlacedCells
from reducer.reductions.gadgets import assemble, beside, stack
from reducer.reductions.maps import buckets_of, drawn, drawn_at, filling
from reducer.reductions.scheme import board, construction_of, game, queue
from reducer.schemes import built_in
from reducer.tetris import Game
from reducer.tetris.play import CellArray


@dataclass(frozen=True)
class _Intended:
    """Where the proof of a built-in scheme puts the pieces, as pictures. A filler is one notch high.

    A bucket's `first` initiator may lie otherwise than the later ones. The `key` lies on top of the `shaft`.
    """

    name: str
    initiator: str
    filler: str
    terminator: str
    closer: str
    shaft: str
    key: str = ""
    first: str = ""

    def forward(self, numbers: Sequence[int], target: int, groups: Groups) -> CellArray:
        play, scheme = CellArray(), built_in(self.name)
        width, notch = scheme.gadgets[0].width, len(self.filler.split())
        for number, bucket, used in filling(numbers, groups):
            x, y = width * bucket, notch * used
            play += drawn(self.first if self.first and not used else self.initiator, x, y)
            y += len(self.initiator.split())
            play += drawn_at(self.filler, x, range(y, y + notch * number, notch))
            play += drawn(self.terminator, x, y + notch * number)
        lock, depth = width * len(groups), int(scheme.height(target=target)) - len(self.key.split())
        for x in range(0, lock, width):
            play += drawn(self.closer, x, notch * (target + 3))
        play += drawn(self.key, lock, depth)
        play += drawn_at(self.shaft, lock, [0] * (depth // 4))
        return play

    def backward(self, numbers: Sequence[int], target: int, cells: PlacedCells) -> list[list[int]]:
        scheme = built_in(self.name)
        return buckets_of(game(scheme, numbers, target), cells, scheme.gadgets[0].width)


_INTENDED = (
    _Intended(
        "dhl2002",
        first="ccb### ccbbb# ##a### ##a### ##a### ##a###",
        initiator="ccb### ccbbb# a..### a..### a..### a..###",
        filler="eed### eeddd# ccc### bbc### abb### aaa###",
        terminator=".bb### .bb### .aa### .aa###",
        closer="a a a a",
        key="aaa a##",
        shaft="##a ##a ##a ##a",
    ),
    _Intended(
        "journal2004",
        initiator="aa## .a## .a##",
        filler="cc## cc## bb## baa# baa#",
        terminator="b.## b.## baa# baa#",
        closer="aa## .a## .a##",
        key="aaa #a#",
        shaft="##a ##a ##a ##a",
    ),
    _Intended(
        "temprano2015",
        initiator="#aa# #a## #a## ####",
        filler="#bcc #bbc #bac #aaa",
        terminator="#..b #.bb #.ba #aaa",
        closer="#aa# #a## #a## ####",
        shaft="#a# #a# #a# #a#",
    ),
)


def with_maps(name: str) -> Construction:
    intended = next(each for each in _INTENDED if each.name == name)
    return replace(construction_of(built_in(name)), forward=intended.forward, backward=intended.backward)


def dhl2002_gap(reservoir: int) -> Construction:
    """`dhl2002` on top of a second lock and a `reservoir` of so many nearly empty rows.

    Only a play that has cleared the whole of the old board can open the reservoir. So a YES clears every row and a NO
    few, however large the reservoir, which is why cleared rows cannot be approximated.
    """
    scheme = built_in("dhl2002")

    def reduce(numbers: Sequence[int], target: int) -> Game:
        s = len(numbers) // 3
        old, floor = board(scheme, s, target), "#" * (6 * s + 3)
        rows = stack(
            beside(old, stack(("####", len(old)))),
            f"{floor}#... {floor}#.##",
            ("#" + "." * (6 * s + 6), reservoir),
        )
        ending = [("second key", "L"), ("reservoir", "O" * (reservoir * (6 * s + 6) // 4))]
        return assemble(rows, [*queue(scheme, numbers, target), *ending], headroom=3 * s + 8, rules=scheme.rules)

    def forward(numbers: Sequence[int], target: int, groups: Groups) -> CellArray:
        play, width = _INTENDED[0].forward(numbers, target, groups), 6 * len(groups) + 7
        play.numbers[1::2] = array("i", map((reservoir + 2).__add__, play.numbers[1::2]))  # every y
        play += drawn("aaa a##", width - 3, reservoir)
        play += [cells for x in range(1, width, 2) for cells in drawn("aa aa", x)] * (reservoir // 2)
        return play

    source = f"{scheme.source}, section 6.2"
    return replace(with_maps("dhl2002"), reduce=reduce, forward=forward, source=source, scheme=None)
