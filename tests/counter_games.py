"""Random survival games with deep columns, some of which just miss having counters."""

import random
from dataclasses import replace
from functools import cache
from itertools import product

import msgspec
from board_games import with_variants

from reducer.board.turns import Turns
from reducer.formats.refutation import FORMAT, binding
from reducer.search import search
from reducer.search.boards import UNCHECKED_STEPS
from reducer.search.counters import search_counters
from reducer.search.decide import decide
from reducer.search.effort import Effort
from reducer.search.outcome import Unsuited
from reducer.search.task import Cache, Task
from reducer.system.budget import Budget
from reducer.tetris import RULES, Game


def mirrored(game):
    pieces = game.pieces.translate(str.maketrans("JLSZ", "LJZS"))
    return replace(game, rows=tuple(row[::-1] for row in game.rows), pieces=pieces)


def _rows(rng, count, depth):
    """Columns of various depths between walls, mostly beside a sealed one that keeps the rows from clearing."""
    columns = []
    for _ in range(count):
        free = rng.choice([depth, depth, rng.randint(3, depth)])
        columns += ["." * free + "#" * (depth - free), "#" * depth]
        if rng.random() < 0.4:
            dent = rng.choice([0, 1, 1, 2])
            columns.append("." * dent + "#" * (depth - dent))
    if rng.random() < 0.8:
        cover = rng.choice([1, 1, 2])
        columns += ["#" * cover + "." * (depth - cover - rng.choice([0, 0, 0, 1])), "#" * depth][: rng.choice([1, 2])]
    rows = ["".join(row) for row in zip(*(column.ljust(depth, "#") for column in columns), strict=True)]
    if rng.random() < 0.15:
        y, x = rng.randrange(depth), rng.randrange(len(columns))
        rows[y] = rows[y][:x] + "." + rows[y][x + 1 :]
    return [row for row in rows if "." in row and "#" in row]


def counter_game(rng, count=2, depth=9, pieces=6):
    rows = _rows(rng, rng.randint(1, count), rng.randint(4, depth))
    limit, letters = len(rows) + rng.choice([0, 1, 1, 2, 2, 2, 3]), "II" + "".join(rng.sample("IJLOOOSTZ", 2))
    queue = "".join(rng.choices(letters, k=rng.randint(3, pieces)))
    objective = rng.choice(["pieces"] * 5 + ["rows"] * 4 + ["tetrises", "empty"])
    k = {"pieces": len(queue) - (rng.random() < 0.2), "rows": rng.randint(1, 4)}.get(objective, 1)
    game = Game(
        width=len(rows[0]),
        height=limit + rng.choice([0, 1, 2, 4, 4, 4, 5]),
        rows=rows,
        pieces=queue,
        k=k,
        rules=rng.choice(list(RULES)),
        objective=objective,
        limit=limit,
    )
    game = with_variants(game, rng) if rng.random() < 0.25 else game
    return mirrored(game) if rng.random() < 0.5 else game


def planted(rng):
    """A larger game whose queue is made by a tidy play, which stops before a row of the stack clears."""
    game = replace(counter_game(rng, count=3, depth=40), objective=rng.choice(["pieces", "rows"]), hold=False)
    turns, letters = Turns(game), "I" + rng.choice(["O", "O", "OJ", "L", "T"])
    board, queue, score = turns.start, "", 0
    stack = turns.frame.rows(0, len(game.rows))

    def merit(option):
        after = option[3]
        return 3 * rng.random() - (after & ~stack).bit_count() / 2

    for _ in range(rng.randint(8, 30)):
        options = [(letter, *found) for letter in letters for found in turns.successors(board, letter)]
        options = [option for option in options if not board & stack & ~option[3]]
        if options:
            letter, _, _, board, points = max(options, key=merit)
            queue, score = queue + letter, score + points
    return replace(game, pieces=queue, k=score)


def alone(run, game, without=(), log=False):
    """What one engine makes of the game; None if it is unsuited. A short ending is searched on whole boards."""

    def on_whole_boards(ending):
        if len(ending.game.pieces) > 6:
            raise Unsuited
        return decide(ending.game, ending.effort, "boards", UNCHECKED_STEPS, log=log)

    try:
        return run(Task(game, Effort(Budget()), without, Cache(), on_whole_boards))
    except Unsuited:
        return None


@cache
def solved(count=400):
    """The games that the engine takes, each with the plain search's answer."""
    rng = random.Random("counters")
    games = (counter_game(rng) for _ in range(count))
    return [(game, search(game, engine="plain").answer) for game in games if alone(search_counters, game)]


def logged(game, outcome):
    """The lines of a no's refutation, as JSON values."""
    lines = [{"format": FORMAT, "game": binding(game)}, {"argument": outcome.argument.name}, *outcome.argument.lines()]
    return msgspec.json.decode(msgspec.json.encode(lines))


@cache
def packing_problems():
    """Sets of loads, capacities and the counters that must be full, each with every packing, found by trying all."""
    rng, problems = random.Random(2), []
    for _ in range(300):
        capacities, full = tuple(rng.choices([1, 3, 4, 4, 6], k=3)), set(rng.sample(range(3), rng.choice([0, 0, 1, 2])))
        outcomes = []
        for size in rng.choices(range(1, 5), k=rng.randint(2, 5)):
            loads = {tuple(size * (c == taker) for c in range(3)) for taker in range(3) if rng.random() < 0.95}
            outcomes.append(frozenset(loads | {tuple(rng.choices(range(3), k=3))} if rng.random() < 0.1 else loads))
        rooms = {
            loads: [room - sum(load[c] for load in loads) for c, room in enumerate(capacities)]
            for loads in product(*outcomes)
        }
        packings = {loads for loads, left in rooms.items() if min(left) >= 0 and not any(left[c] for c in full)}
        problems.append((outcomes, capacities, full, packings))
    assert 80 < sum(bool(problem[-1]) for problem in problems) < 220
    return problems
