"""Games with a shaft and a few cells to spare: small seeded ones, and drafts of reductions."""

import itertools
import random
from dataclasses import replace
from functools import cache

import known
from variant_games import KINDS, variant

from reducer.board.moves import can_jump
from reducer.board.turns import Turns
from reducer.reductions import load_reduction
from reducer.tetris import RULES, Game

NO, YES = ([1, 1, 1, 1, 1, 3], 4), ([1, 1, 2, 1, 1, 2], 4)
SMALLEST_NO = [4, 4, 4, 4, 4, 6], 13


def draft(name, instance):
    return load_reduction(str(known.ROOT / "examples" / "drafts" / f"{name}.py")).reduce(*instance)


def mirrored(game):
    pieces = game.pieces.translate(str.maketrans("JLSZ", "LJZS"))
    return replace(game, rows=tuple(row[::-1] for row in game.rows), pieces=pieces)


def shafted(rng):
    """Pieces are carved out beside a shaft, some cut apart by another row. The shaft may have a cap or a lock.

    The I pieces mostly come last. The queue and k then vary, so the count is tight, loose or short.
    """
    while True:
        width, count = rng.randint(5, 8), rng.randint(3, 6)
        x, depth = rng.choice([0, width - 1, rng.randrange(width)]), count - rng.choice([0, 0, 1, 1, 2])
        gaps, pieces = {(x, y) for y in range(depth)}, []
        walls = set(itertools.product((x - 1, x + 1), range(depth)))
        for letter in rng.choices("IJLOSTZJL", k=60):
            u, v, cut = rng.randrange(width), rng.randrange(count), rng.random() < 0.2
            cells = {(u + dx, v + dy + (cut and dy > 0)) for dx, dy in rng.choice(RULES["srs"].pieces[letter].shapes)}
            cells = {(u, v) for u, v in cells if v < count}
            open_above = all(v + 1 == count or (u, v + 1) in gaps | cells for u, v in cells) or rng.random() < 0.1
            inside = all(0 <= u < width and v >= 0 for u, v in cells)
            fits = inside and not cells & (gaps | walls)
            if len(pieces) < 3 and len(cells) >= rng.choice([3, 4, 4]) and open_above and fits:
                gaps |= cells
                pieces.insert(0, letter)
        pieces += rng.choice(["I", "I", "I", "II", "JI", "LI", "IJ", "IT", "JL", "L"])
        if rng.random() < 0.3:
            rng.shuffle(pieces)
        rows = tuple("".join(".#"[(x, y) not in gaps] for x in range(width)) for y in reversed(range(count)))
        if all("." in row and "#" in row for row in rows):
            k = count - rng.choice([0, 0, 0, 1])
            game = Game(width=width, height=count + rng.randint(2, 4), rows=rows, pieces="".join(pieces), k=k)
            game = variant(rng, rng.choice(KINDS)).apply(game)
            spare = 4 * len(pieces) - sum(sorted(row.count(".") for row in rows)[:k])
            if 0 <= spare <= 5 and not can_jump(game.rule_set):
                return replace(game, limit=rng.choice([None, None, count + 1])), x


TRAPS = {
    "a hook whose row clears wastes nothing": ("###.. ####. ####.", "L", 3),
    "a row above the stack pays for a hook": ("####. ####.", "JL", 3),
    "a hole is filled once its cap has cleared": ("##...## ..####. ..####. ######. ######.", "JOI", 5),
    "a hook uncovers a hole": ("####.. #####. #####. ..###. ..###. #####. #####.", "LOI", 7),
}
"""Games with the shaft in their last column, in which a careless count would drop a winning play."""


@cache
def shafted_games():
    """Each game with the column of its shaft."""
    rng, games = random.Random(12), []
    for picture, pieces, k in TRAPS.values():
        rows = picture.split()
        games.append((Game(width=len(rows[0]), height=len(rows) + 4, rows=rows, pieces=pieces, k=k), len(rows[0]) - 1))
    return games + [shafted(rng) for _ in range(150)]


@cache
def winnable_boards(game):
    """For each board that a play reaches with cells enough, by its rows, queue and need: whether it can be won."""
    turns, found = Turns(game), {}

    def wins(board, queue, need):
        rows = tuple(turns.frame.unpack(board))
        if (rows, queue, need) not in found:
            lacks = sorted([game.width - row.bit_count() for row in rows] + [game.width] * need)
            if sum(lacks[:need]) > 4 * len(queue):
                return False
            after = [(board, need - points) for _, _, board, points in turns.successors(board, queue[0])]
            results = [left <= 0 or wins(board, queue[1:], left) for board, left in after]
            found[rows, queue, need] = any(results)
        return found[rows, queue, need]

    wins(turns.start, game.pieces, game.k)
    return found
