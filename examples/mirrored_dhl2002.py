"""A correct plug-in: dhl2002 seen in a mirror. `reducer hunt` finds nothing in it."""

from dataclasses import replace

from reducer.reductions import buckets_of, load_reduction

ORIGINAL = load_reduction("dhl2002")
TARGET_MULTIPLE = ORIGINAL.target_multiple


def reduce(numbers, target):
    game = ORIGINAL.reduce(numbers, target)
    pieces = game.pieces.translate(str.maketrans("JLSZ", "LJZS"))
    return replace(game, rows=[row[::-1] for row in game.rows], pieces=pieces)


def forward(numbers, target, groups):
    last_column = 2 * len(numbers) + 2
    for placement in ORIGINAL.intended(numbers, target, groups):
        yield [(last_column - x, y) for x, y in placement.cells]


def backward(numbers, target, cells):
    return buckets_of(reduce(numbers, target), cells, width=6, left=3)[::-1]
