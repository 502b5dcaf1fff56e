"""An attempt with O and J, and a lid that T opens."""

from reducer.reductions import assemble, beside, blocks, stack


def reduce(numbers, target):
    s = len(numbers) // 3
    bucket = stack(("#..", 2 * (target + 6) + 1), "#.# #.# ###")
    h = len(bucket)
    shaft = stack("#... ##.#", ("#..#", h - 2))
    queue = [*blocks(numbers, "J", "O", "J"), ("closers", "J" * s), ("key", "T"), ("shaft", "O" * ((h - 2) // 2))]
    return assemble(beside(*[bucket] * s, shaft), queue, headroom=5, rules="hard-drop")
