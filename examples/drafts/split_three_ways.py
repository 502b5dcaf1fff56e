"""Buckets two columns wide; try it with --scale paper."""

from reducer.reductions import assemble, beside, blocks, stack


def reduce(numbers, target):
    s = len(numbers) // 3
    bucket = stack(("#..", 2 * (target + 9) + 1), "#.# #.# ###")
    h = len(bucket)
    shaft = stack("#...# ##.##", ("###..", h - 2))
    queue = [*blocks(numbers, "J", "O", "LI"), ("closers", "J" * s), ("key", "T"), ("shaft", "O" * ((h - 2) // 2))]
    return assemble(beside(*[bucket] * s, shaft), queue, headroom=5, rules="hard-drop")
