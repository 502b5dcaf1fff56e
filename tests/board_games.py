"""Seeded random games, small enough for the plain search, and the outside counts."""

import itertools
import random
from dataclasses import replace
from functools import cache

from reducer.search import search
from reducer.tetris import RULES, Game
from reducer.tetris.rotation import rules_from_dict

LETTERS = "IJLOSTZ"

# From the tests of knewjade/solution-finder (MIT): rows, pieces in an ordering, and how many orderings clear them.
OUTSIDE_COUNTS = [
    ("###....### ###.....## ####...###", 4, 120),
    ("######.... ######.... ######.... ######....", 5, 516),
    ("#####..... ######.... #######... ######....", 5, 396),
    ("######.... #####..... ######.... #######...", 5, 609),
    ("######.... #####..... #######... ######....", 5, 324),
    ("....###### ....###### ...####### ..######## ...#######", 5, 477),
    ("#........# #........# ##......## ######..##", 7, 1439),
]


def orderings(rows, length):
    """A game for each ordering of `length` distinct pieces, cut to those that fill the rows."""
    rows, needed = tuple(rows.split()), rows.count(".") // 4
    queues = ("".join(queue[:needed]) for queue in itertools.permutations(LETTERS, length))
    return [Game(width=10, height=20, rows=rows, pieces=queue, k=len(rows), rules="srs") for queue in queues]


def random_rows(rng, width, count):
    density, rows = rng.uniform(0.2, 0.8), []
    while len(rows) < count and width > 1:
        row = "".join("#" if rng.random() < density else "." for _ in range(width))
        rows += [row] * ("#" in row and "." in row)
    return tuple(rows)


def loose(rng):
    """Any objective and rule set, often with a low ceiling or a limit."""
    width = rng.choice([1, 2, 3, 4, 4, 4, 4, 5, 5, 6])
    rows = random_rows(rng, width, rng.randint(0, 4))
    objective = rng.choice(["rows", "rows", "tetrises", "pieces"])
    pieces = "".join(rng.choices(LETTERS + "II" * (objective == "tetrises"), k=rng.randint(0, 4 if width < 5 else 3)))
    if objective == "tetrises" and width > 1:
        shaft = "." + "#" * (width - 1)
        rows = (*rows[:2], *[shaft] * rng.randint(2, 4))
    k = {"rows": rng.randint(0, 4), "tetrises": 1, "pieces": len(pieces) + rng.choice([-1, 0, 0, 0, 1])}[objective]
    return Game(
        width=width,
        height=max(1, len(rows) + rng.randint(0, 6)),
        rows=rows,
        pieces=pieces,
        k=max(k, 0),
        rules=rng.choice(list(RULES)),
        objective=objective,
        limit=len(rows) + rng.randint(0, 3) if rng.random() < (0.8 if objective == "pieces" else 0.25) else None,
    )


def tight(rng):
    """No spare cell. Pieces are carved out of full rows, some cut apart by other rows, and a row may be added."""
    while True:
        width, count = rng.randint(3, 6), rng.randint(1, 5)
        gaps, pieces = set(), []
        for _ in range(30):
            letter = rng.choice(LETTERS)
            x, y, cut = rng.randrange(width), rng.randrange(count), rng.random() < 0.3
            cells = {(x + dx, y + dy + (cut and dy > 0)) for dx, dy in rng.choice(RULES["srs"].pieces[letter].shapes)}
            if len(pieces) < 4 and not cells & gaps and all(0 <= x < width and 0 <= y < count for x, y in cells):
                gaps |= cells
                pieces.append(letter if rng.random() < 0.9 else rng.choice(LETTERS))
        rows = ["".join(".#"[(x, y) not in gaps] for x in range(width)) for y in range(count)]
        rows = sorted((row for row in rows if "." in row), key=lambda row: "#" in row)
        k = len(rows)
        if rng.random() < 0.3 and all("#" in row for row in rows):
            rows.insert(rng.randint(0, k), *random_rows(rng, width, 1))
        rng.shuffle(pieces)
        if pieces:
            height, limit = len(rows) + rng.randint(0, 5), len(rows) if rng.random() < 0.2 else None
            rules = rng.choice(list(RULES))
            return Game(width=width, height=height, rows=rows, pieces="".join(pieces), k=k, rules=rules, limit=limit)


def fresh(rng):
    """No spare cell, and the rows to clear are empty ones, even more of them than the board is high."""
    width, count = rng.choice([(4, 2), (4, 3), (4, 4), (4, 5), (5, 4), (6, 2), (3, 4), (2, 4)])
    pieces = "".join(rng.choices(rng.choice(["IO", "IOJL", "JL", LETTERS]), k=width * count // 4))
    game = Game(width=width, height=rng.randint(2, 4), rows=(), pieces=pieces, k=count, rules=rng.choice(list(RULES)))
    return replace(game, objective="tetrises", k=1, height=5) if count == 4 == width and rng.random() < 0.3 else game


def random_rotation(rng):
    """Random kicks, half turns among them. Some turns are missing, and the longer kicks jump walls."""
    far = rng.choice([1, 2, 4])

    def kicks():
        shifts = [[rng.randint(-far, far), rng.randint(-far, far)] for _ in range(rng.randint(0, 3))]
        return [[0, 0]] * (rng.random() < 0.7) + shifts

    turns = [a + b for a in "0R2L" for b in "0R2L" if a != b]
    table = {letter: {turn: kicks() for turn in rng.sample(turns, 6)} for letter in rng.sample(LETTERS, 6)}
    return rules_from_dict({"base": rng.choice(list(RULES)), "kicks": table}, "random")


def with_variants(game, rng):
    changes = {"entry": rng.choice(["centre", "anywhere"]), "loss": rng.choice(["after-clear", "before-clear"])}
    if rng.random() < 0.4:
        changes |= {"rotation": random_rotation(rng), "rules": "random"}
    return replace(game, hold=rng.random() < 0.5, **changes)


def variant(rng):
    """A game of any kind above, by other rules."""
    game = with_variants(rng.choice([loose, tight, tight, fresh])(rng), rng)
    if game.objective == "rows" and rng.random() < 0.4:
        extra = rng.choice(LETTERS) * (len(game.pieces) < 4 and rng.random() < 0.5)
        return replace(game, objective="empty", k=rng.choice([1, 1, 1, 2]), pieces=game.pieces + extra)
    return game


def planted(rng):
    """Pieces are lifted straight up out of full rows, so dropping them back in the reverse order wins.

    A row that fills on the way lies below all the later pieces, so they just fall further.
    """
    while True:
        width, count, length = rng.choice([5, 8, 10, 10, 61, 64, 130]), rng.randint(2, 7), rng.randint(4, 9)
        filled, pieces = {(x, y) for x in range(width) for y in range(count)}, ""
        for _ in range(400):
            letter, x, y = rng.choice(LETTERS), width - 1 - rng.randrange(min(width, 10)), rng.randrange(count)
            cells = {(x + dx, y + dy) for dx, dy in rng.choice(RULES["srs"].pieces[letter].shapes)}
            if len(pieces) < length and cells <= filled and not any((u, v + 1) in filled - cells for u, v in cells):
                filled, pieces = filled - cells, letter + pieces
        rows = ["".join(".#"[(x, y) in filled] for x in range(width)) for y in reversed(range(count))]
        rows = [row for row in rows if "." in row]
        game = Game(
            width=width, height=count + 5, rows=rows, pieces=pieces, k=len(rows), rules=rng.choice(["srs", "hard-drop"])
        )
        if len(pieces) >= 3:
            return replace(game, objective="empty", k=1, hold=True) if rng.random() < 0.3 else game


@cache
def solved(kind, count):
    """So many games of one kind, each with the plain search's answer."""
    rng = random.Random(kind.__name__)
    return [(game, search(game, engine="plain").answer) for game in (kind(rng) for _ in range(count))]


def mixed():
    return [*solved(loose, 300), *solved(tight, 250), *solved(fresh, 50)]


def varied():
    return solved(variant, 300)
