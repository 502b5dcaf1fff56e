import random

import known
import pytest
from board_games import LETTERS, mixed, random_rows
from pysat.solvers import Cadical195

from reducer.check.board import Board
from reducer.check.moves import Mover
from reducer.errors import InputError
from reducer.search import search
from reducer.search.sat import encode_game
from reducer.tetris import RULES, Game


def test_the_known_answers():
    """The traps come in families, which are aimed at the search on wells. One of each is enough here."""
    traps = {game.name.rpartition("-")[0]: (game, expected) for game, expected in known.games("trap-games")}
    games = [*known.games("small-games"), *traps.values()]
    assert [game.name for game, expected in games if search(game, engine="sat").answer != expected] == []


def test_it_agrees_with_the_plain_search():
    games = mixed()[:200] + mixed()[-20:]
    assert [game for game, answer in games if search(game, engine="sat").answer != answer] == []


@pytest.mark.parametrize("rules", RULES)
def test_another_solver_allows_exactly_the_checkers_placements(rules):
    """The formula alone covers reach: no loop of moves in a sealed cave passes for a trajectory."""
    rng, refused = random.Random(rules), 0
    for _ in range(25):
        rows, letter = random_rows(rng, 7, 5), rng.choice(LETTERS)
        game = Game(width=7, height=rng.randint(6, 9), rows=rows, pieces=letter, k=1, rules=rules, objective="pieces")
        formula = encode_game(game)
        with Cadical195(bootstrap_with=formula.clauses) as solver:
            allowed = {cells for cells, variable in formula.fixed[0].items() if solver.solve([variable])}
        assert allowed == Mover(Board.of(game), RULES[rules], letter).placements(), game
        refused += not allowed
    assert refused < 25


def test_no_loop_of_moves_reaches_a_cave_that_an_earlier_piece_has_sealed():
    rows = ("#..###", "#....#", "#....#", "#....#")
    formula = encode_game(Game(width=6, height=8, rows=rows, pieces="IO", k=2, objective="pieces"))
    cave = formula.fixed[1][(3, 0), (3, 1), (4, 0), (4, 1)]
    lid, aside = (
        formula.fixed[0][tuple((x, y) for x in xs for y in ys)] for xs, ys in [(range(4), [4]), ([5], range(4, 8))]
    )
    with Cadical195(bootstrap_with=formula.clauses) as solver:
        assert (solver.solve([lid, cave]), solver.solve([aside, cave])) == (False, True)


def test_the_legend_names_each_placement():
    formula = encode_game(Game(width=4, height=2, rows=(), pieces="O", k=1, objective="pieces"))
    assert (
        formula.legend[formula.fixed[0][(0, 0), (0, 1), (1, 0), (1, 1)]]
        == "piece 1 is fixed on (0,0) (0,1) (1,0) (1,1)"
    )
    assert max(abs(literal) for clause in formula.clauses for literal in clause) <= formula.variables


def test_a_large_game_is_refused():
    with pytest.raises(InputError, match="too large for the SAT engine"):
        search(Game(width=10, height=20, rows=(), pieces="O" * 21, k=8), engine="sat")
