"""A correct plug-in: dhl2002 seen in a mirror. `reducer hunt` finds nothing in it."""

from dataclasses import replace

from reducer.reductions import load_reduction

ORIGINAL = load_reduction("dhl2002")
TARGET_MULTIPLE = ORIGINAL.target_multiple


def reduce(numbers, target):
    game = ORIGINAL.reduce(numbers, target)
    pieces = game.pieces.translate(str.maketrans("JLSZ", "LJZS"))
    return replace(game, rows=[row[::-1] for row in game.rows], pieces=pieces)


def mirror(numbers, cells):
    last_column = 2 * len(numbers) + 2
    return [(last_column - x, y) for x, y in cells]


def forward(numbers, target, groups):
    return [mirror(numbers, placement.cells) for placement in ORIGINAL.intended(numbers, target, groups)]


def backward(numbers, target, cells):
    return ORIGINAL.backward(numbers, target, [mirror(numbers, piece) for piece in cells])
