"""no-became-yes: temprano2015 asking for too few rows. That leaves spare cells, and a bucket may fall short."""

from reducer.reductions import assemble, beside, blocks, stack


def reduce(numbers, target):
    s = len(numbers) // 3
    bucket = stack(("#...", 4 * target + 12), "#..# #.## #.## ####")
    shaft = stack(("#.#", len(bucket)))
    queue = [*blocks(numbers, "J", "TTL", "LZ"), ("bucket closers", "J" * s), ("shaft", "I" * (target + 4))]
    k = 4 * target  # broken: the board has 4T + 16 rows
    return assemble(beside(*[bucket] * s, shaft), queue, headroom=5, rules="hard-drop", k=k)
