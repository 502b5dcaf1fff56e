"""Random games whose well is a corridor with rooms off it, dug piece by piece from a block."""

import contextlib
import random
from dataclasses import replace
from functools import cache
from unittest import mock

from board_games import with_variants
from counter_games import alone, mirrored

from reducer.board.moves import bits, frame
from reducer.search import search
from reducer.search.chambers import panes, search_chambers
from reducer.search.chambers import search as engine
from reducer.tetris import RULES, Game

ONE_ROOM = Game(
    width=8,
    height=13,
    rows=[*["......#."] * 2, *["...#..#."] * 3, ".#.#..#.", ".###..#.", "####..#."],
    pieces="JLL" + "O" * 6 + "II",
    k=8,
    rules="srs",
)
"""A chamber beside a corridor. It can be won."""


@contextlib.contextmanager
def scaled_down():
    """So that a small well counts as branching, and panes do not show all of it."""
    with mock.patch.object(engine, "BESIDE", 0), mock.patch.object(panes, "MARGINS", (1, 2)):
        yield


def dug(rng, height, late, early):
    """A game with a known win: a corridor for `late` pieces, `early` ones off it, and a shaft for the last I pieces."""
    rules, width = rng.choice(list(RULES)), rng.randint(4, 6)
    board = frame(RULES[rules], width + 2, height + 4)
    block = board.pack([(1 << width) - 1] * height)
    filled, queue = block | board.pack([1 << width] * height), ""
    last = rng.choice(["O", "O", "O", "L", "OJ"])
    first = rng.sample("JLOSTZ", rng.randint(2, 3))
    for letter in rng.choices(last, k=late) + rng.choices(first, k=early):
        fits = zip(board.forms[letter], board.fits(letter, filled & block), strict=True)
        free = board.everything ^ filled
        near = free << 1 | free << board.stride | free >> board.stride
        places = [piece for form, fit in fits for index in bits(fit) if (piece := form.mask << index) & near]
        places.sort(key=lambda piece: min(y for _, y in board.cells(piece)) + rng.random() * 3)
        if piece := next((piece for piece in places if piece in board.placements(letter, filled ^ piece)), 0):
            filled, queue = filled ^ piece, letter + queue
    rows = ["".join(".#"[row >> x & 1] for x in range(width + 2)) for row in reversed(board.unpack(filled)[:height])]
    return Game(
        width=width + 2, height=height + 4, rows=rows, pieces=queue + "I" * (height // 4), k=height, rules=rules
    )


def chamber_game(rng):
    """Most are spoilt by a swap or a change of pieces."""
    game = dug(rng, rng.choice([4, 8, 8]), rng.randint(1, 3), rng.randint(2, 5))
    queue = list(game.pieces)
    a, b = (rng.randrange(max(game.pieces.index("I"), 1)) for _ in range(2))
    queue[a], queue[b] = rng.choice([queue[b], queue[b], rng.choice("JLOSTZ")]), queue[a]
    game = replace(game, pieces="".join(queue), rules=rng.choice([game.rules, rng.choice(list(RULES))]))
    game = with_variants(game, rng) if rng.random() < 0.15 else game
    return mirrored(game) if rng.random() < 0.5 else game


@cache
def solved(count=60):
    """The games that the engine takes, each with the answer of the search on whole boards."""
    rng = random.Random("chambers")
    with scaled_down():
        games = [game for game in (chamber_game(rng) for _ in range(count)) if alone(search_chambers, game)]
    return [(game, search(game, engine="boards").answer) for game in games]
