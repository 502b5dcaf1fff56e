"""A game as CNF, satisfiable exactly when some play wins it.

For each piece there are variables for whether it is played, for the cells on which it is fixed, for its trajectory
(see `reach`), and for each cell of the board that it leaves. The pieces played are a prefix of the queue, and none of
them loses. Whatever comes after them does not matter, since what was scored before a loss counts.
"""

from collections import defaultdict

from reducer.errors import TooLarge
from reducer.search.sat.formula import FALSE, TRUE, Clauses
from reducer.search.sat.reach import Footprint, Occupancy, Reach
from reducer.system.budget import Budget
from reducer.tetris import Cell, Game

MAX_SIZE = 4_000
"""The most cells times pieces, and with a hold times letters. A formula has up to about 150 clauses for each."""

_MOST_CLEARED = 4

LetterLiterals = dict[str, int]
"""A literal for each letter that a piece may have. Exactly one holds."""


class Encoding(Clauses):
    """`fixed[i]` gives the variable for each placement of piece i, by its cells."""

    def __init__(self) -> None:
        super().__init__()
        self.fixed: list[dict[Footprint, int]] = []


def encode_game(game: Game, budget: Budget | None = None) -> Encoding:
    """The complete formula, which any SAT solver decides like the game. Raises InputError past MAX_SIZE."""
    queue = game.pieces[: game.k] if game.objective == "pieces" or game.k == 0 else game.pieces
    letters = len(set(game.pieces)) if game.hold else 1
    if (size := game.width * game.height * max(len(queue) * letters, 1)) > MAX_SIZE:
        product = "width x height x pieces" + " x letters" * game.hold
        raise TooLarge(f"too large for the SAT engine: {product} is {size:,}, and its limit is {MAX_SIZE:,}")
    formula, budget = Encoding(), budget or Budget()
    rows = [*reversed(game.rows), *["." * game.width] * (game.height - len(game.rows))]
    board: Occupancy = {
        (x, y): TRUE if cell == "#" else FALSE for y, row in enumerate(rows) for x, cell in enumerate(row)
    }
    played, points, waiting = TRUE, list[int](), {game.pieces[:1]: TRUE}
    for number in range(1, len(queue) + 1):
        letter = "" if game.hold else f" ({queue[number - 1]})"
        earlier, played = played, formula.variable(f"piece {number}{letter} is played")
        formula.add(-played, earlier)
        chosen, waiting = _choose(formula, game, number, waiting)
        endings: dict[Footprint, list[int]] = {}
        for letter, is_chosen in chosen.items():
            for cells, ends in Reach(formula, game, board, letter).endings(budget).items():
                endings[cells] = [formula.all_of([is_chosen, end]) for end in ends]
        placed = _fix(formula, board, number, played, endings)
        board, cleared = _clear(formula, game, placed, number)
        for (_, y), filled in (placed if game.loss == "before-clear" else board).items():
            if game.limit is not None and y >= game.limit:
                formula.add(-filled)
        if game.objective == "empty":
            points.append(formula.all_of([played, *(-filled for filled in board.values())]))
        else:
            points += {"rows": cleared[1:], "tetrises": cleared[_MOST_CLEARED:], "pieces": [played]}[game.objective]
    counts = [TRUE] + [FALSE] * min(game.k, len(points) + 1)
    for point in points:
        budget.check()
        counts = formula.count_in(counts, point)
    formula.add(counts[-1])
    return formula


def _choose(
    formula: Clauses, game: Game, number: int, waiting: LetterLiterals
) -> tuple[LetterLiterals, LetterLiterals]:
    """The letter that is fixed next, and the one that then waits. A hold lets the piece behind pass."""
    behind = game.pieces[number : number + 1]
    if not game.hold or not behind:
        return waiting, {behind: TRUE}
    passes = formula.variable(f"piece {number} is the {behind} at place {number + 1} of the queue")

    def either(is_behind: int) -> LetterLiterals:
        front = {letter: formula.all_of([waits, -is_behind]) for letter, waits in waiting.items()}
        return front | {behind: formula.any_of([front.get(behind, FALSE), is_behind])}

    return either(passes), either(-passes)


def _fix(
    formula: Encoding, board: Occupancy, number: int, played: int, endings: dict[Footprint, list[int]]
) -> Occupancy:
    """The board with the piece in it. A piece that is played is fixed in exactly one place, where a path ends."""
    fixed: dict[Footprint, int] = {}
    covers: dict[Cell, list[int]] = defaultdict(list)
    for cells, ends in endings.items():
        fixed[cells] = formula.variable(f"piece {number} is fixed on {' '.join(f'({x},{y})' for x, y in cells)}")
        formula.add(-fixed[cells], played)
        formula.add(-fixed[cells], *ends)
        for cell in cells:
            covers[cell].append(fixed[cells])
    formula.add(-played, *fixed.values())
    formula.at_most_one(fixed.values())
    formula.fixed.append(fixed)
    return {cell: formula.any_of([filled, *covers[cell]]) for cell, filled in board.items()}


def _clear(formula: Clauses, game: Game, board: Occupancy, number: int) -> tuple[Occupancy, list[int]]:
    """The board once its full rows have gone, and literals of which number j says that there were at least j.

    A row that is not full, with exactly d full rows below it, comes down by d. Empty rows follow from above the board.
    """
    below = [TRUE] + [FALSE] * _MOST_CLEARED
    sources: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for y in range(game.height + _MOST_CLEARED):
        full = formula.all_of(board.get((x, y), FALSE) for x in range(game.width))
        for drop, (enough, more) in enumerate(zip(below, [*below[1:], FALSE], strict=True)):
            if 0 <= y - drop < game.height and (comes := formula.all_of([-full, enough, -more])) != FALSE:
                sources[y - drop].append((y, comes))
        below = formula.count_in(below, full)
    after = {}
    for x, y in board:
        cases = [(comes, board.get((x, source), FALSE)) for source, comes in sources[y]]
        if len({filled for _, filled in cases}) == 1:
            after[x, y] = cases[0][1]
            continue
        after[x, y] = formula.variable(f"({x},{y}) is filled after piece {number}")
        for comes, filled in cases:
            formula.add(-comes, -filled, after[x, y])
            formula.add(-comes, filled, -after[x, y])
    return after, below
