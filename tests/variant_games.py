"""Seeded random games under every variant and under random kick tables, and a search with the checker's moves."""

import itertools
from dataclasses import replace

from board_games import LETTERS, loose, random_rows

from reducer.check.board import Board
from reducer.check.moves import Mover, outcome
from reducer.tetris import RULES, Game, Variant
from reducer.tetris.rotation import rules_from_dict

KINDS = (*RULES, "anywhere", "tables")

# From the tests of knewjade/solution-finder (MIT): rows, the first piece if it is fixed, and how many of the 840
# orderings of four distinct pieces after it can empty the board with a hold.
HOLD_COUNTS = [
    ("#####....# ######...# #######..# ######...#", "", 514),
    ("#####..... ######.... #######... ######....", "I", 711),
    ("######.... ######.... ######.... ######....", "T", 744),
]


def hold_orderings(rows, first):
    queues = (first + "".join(queue) for queue in itertools.permutations(LETTERS, 4))
    rules = {"rules": "srs", "hold": True, "objective": "empty"}
    return [Game(width=10, height=20, rows=rows.split(), pieces=queue, k=1, **rules) for queue in queues]


def random_table(rng):
    """Half of the tables kick far enough to jump walls. Some lack turns, turn the O, or have a pivot off the piece."""
    far, base = rng.random() < 0.5, rng.choice(["instantaneous", "srs"])
    shifts = list(itertools.product(range(-4, 5), repeat=2)) if far else [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)]
    turns = [a + b for a, b in itertools.permutations("0R2L", 2)]
    letters = LETTERS if far else "JLOSTZ"
    kicks = {
        letter: {turn: rng.sample(shifts, rng.randint(0, 4)) for turn in rng.sample(turns, rng.randint(0, 12))}
        for letter in letters
    }
    shapes = {}
    for letter in rng.sample(LETTERS, 3 * far):
        dx, dy = rng.randint(-1, 1), rng.randint(-1, 1)
        shapes[letter] = [(x + dx, y + dy) for x, y in rng.choice(RULES[base].pieces[letter].shapes)]
    movement = rng.choice(["free", "free", "free", "fall", "fall", "drop"])
    return rules_from_dict({"base": base, "movement": movement, "shapes": shapes, "kicks": kicks}, "random")


def variant(rng, kind):
    """A built-in rule set by its name; any of them with the entry "anywhere"; or random "tables"."""
    if kind == "tables":
        return Variant(rotation=random_table(rng), entry=rng.choice(["centre", "centre", "anywhere"]))
    return Variant(rng.choice(list(RULES)), "anywhere") if kind == "anywhere" else Variant(kind)


def one_piece(rng, kind):
    width = rng.choice([1, 2, 3, 4, 5, 6, 7, 8, 10])
    rows = random_rows(rng, width, rng.randint(0, 7))
    height = max(1, len(rows) + rng.randint(0, 6))
    game = Game(width=width, height=height, rows=rows, pieces=rng.choice(LETTERS), k=1, objective="pieces")
    return variant(rng, kind).apply(game)


def carved(rng):
    """Rows from which the first pieces of the queue were cut, so that the board can often be emptied."""
    while True:
        width, height, queue = rng.choice([4, 4, 5, 6]), rng.randint(1, 3), ""
        full = set(itertools.product(range(width), range(height)))
        for letter in rng.choices(LETTERS, k=12):
            x, y = rng.randrange(width), rng.randrange(height)
            cells = {(x + dx, y + dy) for dx, dy in rng.choice(RULES["srs"].pieces[letter].shapes)}
            if cells <= full and len(queue) < 3:
                full, queue = full - cells, queue + letter
        rows = ["".join(".#"[(x, y) in full] for x in range(width)) for y in range(height)]
        if all("." in row and "#" in row for row in rows):
            pieces = rng.sample(queue + rng.choice(["", *LETTERS]) * (len(queue) < 3), len(queue))
            pieces += rng.choices(LETTERS, k=rng.randint(0, 1) * (len(queue) < 3))
            objective, k = rng.choice([("empty", 1), ("rows", height)])
            game = Game(width=width, height=height + 4, rows=rows, pieces="".join(pieces), k=k, objective=objective)
            return replace(game, limit=rng.choice([None, height, height + 1]))


def varied(rng):
    """A small game with any mixture of variants."""
    game = variant(rng, rng.choice([*KINDS, "anywhere", "tables", "tables"])).apply(rng.choice([loose, carved])(rng))
    return replace(game, hold=rng.random() < 0.5, loss=rng.choice(["after-clear", "before-clear"]))


def winnable(game):
    """Try every play with the checker's moves, and with the hold as a player knows it."""
    todo = [(Board.of(game), 0, game.pieces, "")]
    seen = set(todo)
    for board, score, queue, held in todo:
        if score >= game.k:
            return True
        options = [(queue[0], queue[1:], held)] if queue else []
        if game.hold and held:
            options.append((held, queue[1:], queue[:1]))
        elif game.hold and len(queue) > 1:
            options.append((queue[1], queue[2:], queue[0]))
        for letter, rest, kept in options:
            for cells in Mover(board, game.rule_set, letter).placements():
                if (after := outcome(game, board, cells)) and (
                    state := (after[0], score + after[1], rest, kept)
                ) not in seen:
                    seen.add(state)
                    todo.append(state)
    return False
