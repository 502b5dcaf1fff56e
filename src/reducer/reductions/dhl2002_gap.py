"""`dhl2002` on top of a second lock and a reservoir of nearly empty rows.

Only a play that has cleared the whole of the old board can open the reservoir. So a YES clears every row and a NO
few, however large the reservoir, which is why cleared rows cannot be approximated. `dhl2002-gap:R` has R such rows.
"""

from array import array
from collections.abc import Sequence

from reducer.reductions import dhl2002
from reducer.reductions.gadgets import assemble, beside, stack
from reducer.reductions.maps import Cells, Groups, drawn
from reducer.tetris import Game
from reducer.tetris.play import CellArray

SOURCE = f"{dhl2002.SOURCE}, section 6.2"
RULES = dhl2002.RULES
TARGET_MULTIPLE = dhl2002.TARGET_MULTIPLE
RESERVOIR = 4


def reduce(numbers: list[int], target: int, reservoir: int = RESERVOIR) -> Game:
    s = len(numbers) // 3
    old, floor = dhl2002.board(s, target), "#" * (6 * s + 3)
    rows = stack(
        beside(old, stack(("####", len(old)))),
        f"{floor}#... {floor}#.##",
        ("#" + "." * (6 * s + 6), reservoir),
    )
    ending = [("second key", "L"), ("reservoir", "O" * (reservoir * (6 * s + 6) // 4))]
    return assemble(rows, [*dhl2002.queue(numbers, target), *ending], headroom=3 * s + 8, rules=RULES)


def forward(numbers: list[int], target: int, groups: Groups, reservoir: int = RESERVOIR) -> CellArray:
    width = 6 * len(groups) + 7
    play = dhl2002.forward(numbers, target, groups)
    play.numbers[1::2] = array("i", map((reservoir + 2).__add__, play.numbers[1::2]))  # every y
    play += drawn("aaa a##", width - 3, reservoir)
    play += [cells for x in range(1, width, 2) for cells in drawn("aa aa", x)] * (reservoir // 2)
    return play


def backward(numbers: list[int], target: int, cells: Sequence[Cells], reservoir: int = RESERVOIR) -> Groups:
    return dhl2002.backward(numbers, target, cells)
