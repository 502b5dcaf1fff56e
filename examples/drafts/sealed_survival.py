"""Survival. The top row has three pits, so no row can clear before the limit is passed."""

from reducer.reductions import assemble, beside, blocks, stack


def reduce(numbers, target):
    s = len(numbers) // 3
    bucket = stack(("#...", 4 * (target + 6) + 3), "#.#. #.##")
    h = len(bucket)
    shaft = stack("#.###.###.#", ("###.#######", h - 1))
    queue = [*blocks(numbers, "JL", "LLS", "LLSS"), ("closers", "JLL" * s)]
    rows = beside(*[bucket] * s, shaft)
    return assemble(rows, queue, headroom=5, rules="hard-drop", objective="pieces", limit=len(rows))
