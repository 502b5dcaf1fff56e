"""Lasker's Nim: take any number of counters from a heap, or split it in two.

reducer sg value examples/games/laskers_nim.py 2 5 7 --all-moves --check
"""


def options(heap):
    """Each option is a sum: the list of heaps that the move leaves."""
    for left in range(heap):
        yield [left] if left else []
    for part in range(1, heap // 2 + 1):
        yield [part, heap - part]
