"""Buckets for J, L and S, and a lock that only the fifth SRS kick opens."""

from reducer.reductions import assemble, beside, blocks, stack


def reduce(numbers, target):
    s = len(numbers) // 3
    bucket = stack(("#...", 4 * (target + 6) + 3), "#.#. #.##", ("####", 2))
    h = len(bucket)
    lock = stack("##... #.... #.### #..## #.###", ("###.#", h - 3))
    bucket = stack(("....", 2), *bucket)
    queue = [
        *blocks(numbers, "JL", "LLS", "LLSS"),
        ("closers", "JLL" * s),
        ("key", "T"),
        ("shaft", "I" * ((h - 3) // 4)),
    ]
    return assemble(beside(*[bucket] * s, lock), queue, headroom=5, rules="srs", k=h)
