"""A first attempt with O and J, whose cells do not add up."""

from reducer.reductions import assemble, beside, blocks, stack


def reduce(numbers, target):
    s = len(numbers) // 3
    bucket = stack(("#..", 2 * (target + 3)), "#.# #.#")
    shaft = stack(("#..", len(bucket)))
    queue = [*blocks(numbers, "J", "O", "J"), ("closers", "J" * s), ("shaft", "O" * (len(shaft) // 2))]
    return assemble(beside(*[bucket] * s, shaft), queue, headroom=5, rules="hard-drop")
