"""A game as CNF, satisfiable exactly when some play wins it.

For each piece there are variables for whether it is played, for the cells on which it is fixed, for its trajectory
(see `reach`), and for each cell of the board that it leaves. The pieces played are a prefix of the queue, and none of
them loses. Whatever comes after them does not matter, since what was scored before a loss counts.
"""

from collections import defaultdict

from reducer.budget import Budget
from reducer.errors import InputError, TooLarge
from reducer.search.sat.formula import FALSE, TRUE, Formula
from reducer.search.sat.reach import Board, Cells, Reach
from reducer.tetris import Cell, Game

MAX_SIZE = 4_000
"""The most cells times pieces. A formula has up to about 150 clauses for each."""

_MOST_CLEARED = 4


class Encoding(Formula):
    """`fixed[i]` gives the variable for each placement of piece i, by its cells."""

    def __init__(self) -> None:
        super().__init__()
        self.fixed: list[dict[Cells, int]] = []


def encode_game(game: Game, budget: Budget | None = None) -> Encoding:
    """The complete formula, which any SAT solver decides like the game. Raises InputError past MAX_SIZE."""
    if game.variants:
        raise InputError(f"the SAT engine cannot encode a game with {game.variants[0]}")
    queue = game.pieces[: game.k] if game.objective == "pieces" or game.k == 0 else game.pieces
    if (size := game.width * game.height * max(len(queue), 1)) > MAX_SIZE:
        raise TooLarge(
            f"too large for the SAT engine: width x height x pieces is {size:,}, and its limit is {MAX_SIZE:,}"
        )
    formula, budget = Encoding(), budget or Budget()
    rows = [*reversed(game.rows), *["." * game.width] * (game.height - len(game.rows))]
    board: Board = {(x, y): TRUE if cell == "#" else FALSE for y, row in enumerate(rows) for x, cell in enumerate(row)}
    played, points = TRUE, list[int]()
    for number, letter in enumerate(queue, 1):
        earlier, played = played, formula.variable(f"piece {number} ({letter}) is played")
        formula.add(-played, earlier)
        board = _fix(formula, board, number, played, Reach(formula, game, board, letter).endings(budget))
        board, cleared = _clear(formula, game, board, number)
        for (_, y), filled in board.items():
            if game.limit is not None and y >= game.limit:
                formula.add(-filled)
        points += {"rows": cleared[1:], "tetrises": cleared[_MOST_CLEARED:], "pieces": [played]}[game.objective]
    counts = [TRUE] + [FALSE] * min(game.k, len(points) + 1)
    for point in points:
        budget.check()
        counts = formula.count_in(counts, point)
    formula.add(counts[-1])
    return formula


def _fix(formula: Encoding, board: Board, number: int, played: int, endings: dict[Cells, list[int]]) -> Board:
    """The board with the piece in it. A piece that is played is fixed in exactly one place, where a path ends."""
    fixed: dict[Cells, int] = {}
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


def _clear(formula: Formula, game: Game, board: Board, number: int) -> tuple[Board, list[int]]:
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
