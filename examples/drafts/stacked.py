"""Nine columns whatever s: the buckets are stacked, and open on a corridor."""

from reducer.reductions import assemble, blocks, stack


def reduce(numbers, target):
    s = len(numbers) // 3
    cell = stack(("......#.#", 4), ("...#..#.#", 4 * (target + 6) + 3), ".#.#..#.# .###..#.#", ("####..#.#", 3))
    rows = stack(*(list(cell) * s))
    queue = [
        *blocks(numbers, "JL", "LLS", "LLSS"),
        ("closers", "JLL" * s),
        ("doors", "O" * (4 * s)),
        ("corridor", "O" * (len(rows) // 2)),
        ("shaft", "I" * (len(rows) // 4)),
    ]
    return assemble(rows, queue, headroom=5, rules="srs")
