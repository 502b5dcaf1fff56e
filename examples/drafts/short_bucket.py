"""The tutorial's construction, with buckets one row too short."""

from reducer.reductions import assemble, beside, blocks, stack

FLOOR = """
    #..#
    #.##
    #.##
    ####
"""


def reduce(numbers, target):
    s = len(numbers) // 3
    bucket = stack(("#...", 4 * (target + 3) - 1), FLOOR)
    shaft = stack(("#.#", len(bucket)))
    queue = [
        *blocks(numbers, "J", "TTL", "LZ"),
        ("bucket closers", "J" * s),
        ("shaft", "I" * (len(shaft) // 4)),
    ]
    return assemble(beside(*[bucket] * s, shaft), queue, headroom=5, rules="hard-drop")
