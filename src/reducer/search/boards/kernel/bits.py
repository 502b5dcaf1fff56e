"""Words of 62 bits, and rows that are several of them.

Bit x of a row stands for column x. A row ends in unused bits, all zero and at least as many as any shift, so a shift
that runs into the next row or the one before brings in only bits that stand for no column.
"""

from reducer.search.boards.kernel.memory import Words

BITS = 62
ALL = (1 << BITS) - 1


def count(word: int) -> int:
    return word.bit_count()


def lowest(word: int) -> int:
    """The place of the lowest set bit."""
    return (word & -word).bit_length() - 1


def times(a: int, b: int) -> int:
    return a * b & ALL


def below(place: int) -> int:
    """Every bit lower than `place`."""
    return (1 << place) - 1


def without_lowest(word: int) -> int:
    return word & word - 1


def mixed(digest: int, word: int) -> int:
    """A hash of `word` and of those that went into `digest`."""
    product = times(digest ^ word, 0x2545F4914F6CDD1D)
    return product ^ product >> 31


def seen_from(row: Words, at: int, dx: int) -> int:
    """Word `at`, with each bit replaced by the one `dx` columns to its right."""
    if dx >= 0:
        return (row[at] >> dx | row[at + 1] << BITS - dx) & ALL
    return (row[at] << -dx | row[at - 1] >> BITS + dx) & ALL


def spread(seeds: int, room: int) -> int:
    """`seeds`, and all that they reach sideways within `room`."""
    seeds |= (seeds + room ^ room) & room  # a carry runs to the right end of each stretch
    while seeds >> 1 & room & ~seeds:
        seeds |= seeds >> 1 & room
    return seeds
