"""The compiled loops that find the values of heaps.

Both fill `values` from `heap` up to `stop`, and return early after about `WORK` steps, so that Python can show
progress and heed Ctrl-C. `reached[v] == heap` says that an option of this heap has value v, which saves clearing it.
They also stop at a heap whose value does not fit in 16 bits.
"""

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from reducer.system.compiling import compiled

Values = NDArray[np.uint16]
Integers = NDArray[np.int32]
Moves = tuple[Integers, Integers, Integers, int]
"""`clear`, `shrink`, `split` and `unequal` of a HeapRules."""

VALUE_BOUND = 2**16
WORK = 50_000_000
_BLOCK = 64


@register_jitable  # type: ignore[untyped-decorator]
def _reach_without_splits(values: Values, reached: Integers, moves: Moves, heap: int) -> int:
    clear, shrink, _, _ = moves
    for taken in clear:
        if taken == heap:
            reached[0] = heap
    for taken in shrink:
        if taken < heap:
            reached[values[heap - taken]] = heap
    return 1 + len(clear) + len(shrink)


@register_jitable  # type: ignore[untyped-decorator]
def _reach_splits(values: Values, reached: Integers, moves: Moves, heap: int, first: int, stop: int) -> int:
    """Mark the splits whose smaller heap is in range(first, stop), and count them."""
    _, _, split, unequal = moves
    count = 0
    for taken in split:
        left = heap - taken
        for small in range(first, min(stop, (left - unequal) // 2 + 1)):
            # An unsigned index spares the test for a negative one, which would double the cost of this loop.
            reached[values[np.uint64(small)] ^ values[np.uint64(left - small)]] = heap
            count += 1
    return count


@compiled
def quadratic(values: Values, reached: Integers, moves: Moves, heap: int, stop: int) -> tuple[int, int]:
    """The definition: look at every option. Returns the next heap and the steps taken."""
    work = 0
    while heap < stop and work < WORK:
        work += _reach_without_splits(values, reached, moves, heap)
        work += _reach_splits(values, reached, moves, heap, 1, heap)
        value = 0
        while reached[value] == heap:
            value += 1
        if value == VALUE_BOUND:
            break
        values[heap] = value
        heap += 1
    return heap, work


@compiled
def sparse(
    values: Values,
    reached: Integers,
    moves: Moves,
    heap: int,
    stop: int,
    common: NDArray[np.bool_],
    rare: Integers,
    count: int,
) -> tuple[int, int, int]:
    """The sparse-space method. Returns the next heap, the steps taken and the new `count`.

    `common[heap % 2, value]` tells common values from rare ones, and `rare[:count]` lists the heaps so far whose
    value is rare. A split into two common heaps has a rare value. So once the splits with a rare part are marked, a
    common value that is not marked is no option. The other splits are only needed to reach each rare value below it,
    and the first few usually do. If one is never reached, every split has been seen, and it is the mex.
    """
    _, _, split, unequal = moves
    work = 0
    while heap < stop and work < WORK:
        work += _reach_without_splits(values, reached, moves, heap) + count * len(split)
        for taken in split:
            left = heap - taken
            for part in rare[:count]:
                if part < left and not (unequal and 2 * part == left):
                    reached[values[np.uint64(part)] ^ values[np.uint64(left - part)]] = heap
        value, small = 0, 1
        while True:
            while reached[value] == heap:
                value += 1
            if value == VALUE_BOUND:
                return heap, work, count
            if common[heap % 2, value] or small > heap // 2:
                break
            work += _reach_splits(values, reached, moves, heap, small, small + _BLOCK)
            small += _BLOCK
        values[heap] = value
        if not common[heap % 2, value]:
            rare[count] = heap
            count += 1
        heap += 1
    return heap, work, count
