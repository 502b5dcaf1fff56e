"""yes-became-no: dhl2002 with a key that does not fit the lock."""

from reducer.reductions import assemble, beside, blocks, stack

TARGET_MULTIPLE = 2


def reduce(numbers, target):
    s = len(numbers) // 3
    notch = "...### ...### ...### ...### ...### .....#"
    bucket = stack((notch, target + 3), ("##.###", 4))
    lock = stack("... .##", ("##.", len(bucket) - 2))
    queue = [
        *blocks(numbers, "IJO", "JZJJO", "OO"),
        ("bucket closers", "I" * s),
        ("key", "J"),  # broken: the lock takes an L
        ("shaft", "I" * (3 * target // 2 + 5)),
    ]
    return assemble(beside(*[bucket] * s, lock), queue, headroom=3 * s + 8)
