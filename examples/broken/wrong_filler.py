"""yes-became-no: dhl2002 with one piece of the filler copied as its mirror image."""

from reducer.reductions import assemble, beside, blocks, stack

TARGET_MULTIPLE = 2


def reduce(numbers, target):
    s = len(numbers) // 3
    notch = "...### ...### ...### ...### ...### .....#"
    bucket = stack((notch, target + 3), ("##.###", 4))
    lock = stack("... .##", ("##.", len(bucket) - 2))
    queue = [
        *blocks(numbers, "IJO", "JSJJO", "OO"),  # broken: the S should be a Z
        ("bucket closers", "I" * s),
        ("key", "L"),
        ("shaft", "I" * (3 * target // 2 + 5)),
    ]
    return assemble(beside(*[bucket] * s, lock), queue, headroom=3 * s + 8)
