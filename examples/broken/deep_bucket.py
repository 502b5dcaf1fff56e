"""no-became-yes: two-pieces2024 with buckets that hold one I too many. It has both certificate maps."""

from reducer.reductions import assemble, beside, blocks, buckets_of, drawn, filling, stack


def depth(target):
    return 4 * (target + 1)  # broken: a bucket should hold T pieces


def reduce(numbers, target):
    s = len(numbers) // 3
    rows = beside(stack("#.##", ("##.#", depth(target) - 1)), *[stack((".#", depth(target)))] * s)
    queue = blocks(numbers, "O" * (s + 1), "I", "O")
    return assemble(rows, queue, headroom=8, rules="hard-drop", objective="pieces", limit=len(rows) + 2)


def forward(numbers, target, groups):
    play = []
    for number, bucket, used in filling(numbers, groups, extra=0):
        mouth = 4 + 2 * bucket
        for x in range(0, 4 + 2 * len(groups), 2):
            play += drawn("aa aa", x, depth(target)) if x != mouth else []
        for level in range(used, used + number):
            play += drawn("a a a a", mouth, 4 * level)
        play += drawn("aa aa", mouth, depth(target))
    return play


def backward(numbers, target, cells):
    return buckets_of(reduce(numbers, target), cells, 2, left=4, piece=len(numbers) // 3 + 1)
