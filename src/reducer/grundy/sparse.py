"""Drives the compiled loops: chooses the mask that makes the fewest heaps rare, and fills in the next heaps."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from reducer.grundy import kernels
from reducer.grundy.heaps import HeapRules
from reducer.system.budget import OutOfBudget

_MOST_RARE = 1 / 7
"""Past this share of rare heaps the quadratic loop is faster, since it reads memory in order."""


def fill(rules: HeapRules, values: kernels.Values, heap: int, *, use_sparse: bool) -> Iterator[tuple[int, int]]:
    """Compute `values[heap:]` in place. Several times a second, yields how many are known and the steps just taken."""
    clear, shrink, split = (np.array(taken, np.int32) for taken in (rules.clear, rules.shrink, rules.split))
    moves = (clear, shrink, split, int(rules.unequal))
    reached = np.full(kernels.VALUE_BOUND + 1, -1, np.int32)
    use_sparse = use_sparse and bool(rules.split)
    if use_sparse:
        common = common_values(rules, values[:heap])
        known = np.flatnonzero(~common[np.arange(1, heap) % 2, values[1:heap]]) + 1
        count = len(known)
        rare = np.concatenate([known, np.zeros(len(values) - heap)], dtype=np.int32, casting="unsafe")
        use_sparse = count <= _MOST_RARE * heap
    while heap < len(values):
        if use_sparse:
            heap, steps, count = kernels.sparse(values, reached, moves, heap, len(values), common, rare, count)
        else:
            heap, steps = kernels.quadratic(values, reached, moves, heap, len(values))
        yield heap, steps
        if (reached[:-1] == heap).all():
            raise OutOfBudget(f"the value of heap {heap:,} is past the limit of {kernels.VALUE_BOUND - 1:,}")


def common_values(rules: HeapRules, values: kernels.Values) -> NDArray[np.bool_]:
    """`common[heap % 2, value]`, for the mask under which the fewest of `values` are rare.

    A value is common if it has an odd number of bits under the mask, so two common values xor to a rare one. If every
    split takes a number of the same parity k, the bit (heap + k) % 2 adds up over a split just as values do, so it
    joins the value as one more bit. Some games, 0.127 among them, are sparse only with it.
    Any mask gives the right values: a poor one only costs time.
    """
    parities = {taken % 2 for taken in rules.split}
    extra = (np.arange(2) + min(parities)) % 2 if len(parities) == 1 else np.zeros(2, int)
    keys = 2 * values.astype(np.int32) + extra[np.arange(len(values)) % 2]
    counts = np.bincount(keys, minlength=2 << int(values.max()).bit_length())
    mask = int(_walsh_hadamard(counts).argmin())
    every_key = 2 * np.arange(kernels.VALUE_BOUND) + extra[:, None]
    return np.asarray(np.bitwise_count(every_key & mask) % 2, bool)


def _walsh_hadamard(counts: NDArray[np.int64]) -> NDArray[np.int64]:
    """For every mask at once, how many more keys have even parity under it than odd."""
    for bit in range(len(counts).bit_length() - 1):
        low, high = counts.reshape(-1, 2, 1 << bit).swapaxes(0, 1)
        counts = np.stack([low + high, low - high], axis=1).ravel()
    return counts
