"""Which placement to try first. Nothing here can change an answer."""

from functools import lru_cache

from reducer.budget import Budget
from reducer.search.boards.placements import Option
from reducer.search.moves import Frame, bits

# What a placement costs: for each row of height, new step in a row, and new overhang, and if it fills a row.
_HEIGHT, _STEP, _OVERHANG, _CLEAR = 2, 3, 12, -6


def ordered(frame: Frame, board: int, options: list[Option], budget: Budget) -> list[Option]:
    """Low, snug placements first."""
    stride = frame.stride
    free = (frame.everything ^ board) << stride + 1

    def cost(option: Option) -> int:
        budget.check()
        shape, position, clears = option
        beside, along, base = _halo(stride, shape)
        around = free >> position
        exposed = _STEP * (around & beside).bit_count() + _OVERHANG * (around & along).bit_count()
        return base + exposed - _HEIGHT * (position % stride) + _CLEAR * clears

    return sorted(options, key=cost)


@lru_cache(maxsize=256)
def _halo(stride: int, shape: int) -> tuple[int, int, int]:
    """The cells beside a shape and those above and below it, one column right and one row down; and its own cost."""
    cells = shape << stride + 1
    beside, along = (cells << stride | cells >> stride) & ~cells, (cells << 1 | cells >> 1) & ~cells
    rows, columns = beside.bit_count() // 2, along.bit_count() // 2
    depth = sum((offset + 2) % stride - 2 for offset in bits(shape))
    return beside, along, -_STEP * rows - _OVERHANG * columns - _HEIGHT * depth // 4
