"""yes-became-no: dhl2002 without its scaling. It is right for every even target."""

from reducer.reductions import assemble, beside, blocks, stack


def reduce(numbers, target):
    s = len(numbers) // 3
    notch = "...### ...### ...### ...### ...### .....#"
    bucket = stack((notch, target + 3), ("##.###", 4))
    lock = stack("... .##", ("##.", len(bucket) - 2))
    queue = [
        *blocks(numbers, "IJO", "JZJJO", "OO"),
        ("bucket closers", "I" * s),
        ("key", "L"),
        ("shaft", "I" * (3 * target // 2 + 5)),  # broken: this needs TARGET_MULTIPLE = 2
    ]
    return assemble(beside(*[bucket] * s, lock), queue, headroom=3 * s + 8)
