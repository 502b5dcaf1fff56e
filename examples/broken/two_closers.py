"""yes-became-no: temprano2015 as if it had been tried on one and two buckets only."""

from reducer.reductions import assemble, beside, blocks, stack


def reduce(numbers, target):
    s = len(numbers) // 3
    bucket = stack(("#...", 4 * target + 12), "#..# #.## #.## ####")
    shaft = stack(("#.#", len(bucket)))
    queue = [
        *blocks(numbers, "J", "TTL", "LZ"),
        ("bucket closers", "JJ"[:s]),  # broken: each of the s buckets needs one
        ("shaft", "I" * (target + 4)),
    ]
    return assemble(beside(*[bucket] * s, shaft), queue, headroom=5, rules="hard-drop")
