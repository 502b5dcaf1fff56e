"""no-became-yes: temprano2015 with flat floors, so that a block can be split between buckets."""

from reducer.reductions import assemble, beside, blocks, stack


def reduce(numbers, target):
    s = len(numbers) // 3
    bucket = stack(("#...", 4 * target))
    shaft = stack(("#.#", len(bucket)))
    queue = [
        *blocks(numbers, "", "TTL", ""),  # broken: no initiator ties the fillers to one bucket
        ("shaft", "I" * target),
    ]
    return assemble(beside(*[bucket] * s, shaft), queue, headroom=5, rules="hard-drop")
