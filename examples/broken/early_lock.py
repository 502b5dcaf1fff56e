"""no-became-yes: two-pieces2024 with a lock that opens early, after which the shaft takes any I."""

from reducer.reductions import assemble, beside, blocks, stack


def reduce(numbers, target):
    s = len(numbers) // 3
    bucket = stack(".. ..", (".#", 4 * target))
    shaft = stack("..## ..##", ("##.#", 4 * target))  # broken: this lid clears with the first paving
    queue = [
        *blocks(numbers[:1], "O" * s, "I", "O"),  # the lid stands in for one O
        *blocks(numbers[1:], "O" * (s + 1), "I", "O"),
    ]
    rows = beside(shaft, *[bucket] * s)
    return assemble(rows, queue, headroom=6, rules="hard-drop", objective="pieces", limit=len(rows))
