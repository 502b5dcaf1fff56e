"""The search's moves against the checker's, which share no code with them."""

import random

import pytest
from variant_games import KINDS, one_piece

from reducer.board.moves import can_jump, frame
from reducer.check import granted
from reducer.check.board import Board
from reducer.check.moves import Mover
from reducer.system.budget import Budget, OutOfBudget
from reducer.tetris import RULES


def random_boards(rules, count):
    """Ragged boards full of caves, some narrower than a piece and some filled to the top."""
    rng = random.Random(rules)
    for _ in range(count):
        game = one_piece(rng, rules)
        space = frame(game.rule_set, game.width, game.height)
        yield game, space, space.pack(game.board)


@pytest.mark.parametrize("rules", KINDS)
def test_placements_and_clears_equal_the_checkers(rules):
    clears = 0
    for game, space, board in random_boards(rules, 250):
        pieces = space.placements(game.pieces, board)
        assert sorted(map(space.cells, pieces)) == sorted(
            Mover(Board.of(game), game.rule_set, game.pieces).placements()
        ), game
        for piece in pieces:
            after, cleared = space.clear(board | piece)
            expected, rows = Board.of(game).fix(space.cells(piece))
            cells = expected.cells(expected.band(0, game.height) & ~expected.empty)
            assert (space.cells(after), cleared) == (tuple(cells), rows[::-1])
            clears += bool(cleared)
    assert clears > 20


@pytest.mark.parametrize("rules", KINDS)
def test_granted_moves_include_the_exact_ones_of_every_fuller_board(rules):
    rng = random.Random(0)
    for game, space, board in random_boards(rules, 200):
        exact = space.exact(game.pieces, space.fits(game.pieces, space.everything ^ board))
        fits = space.fits(game.pieces, space.everything ^ board & rng.getrandbits(space.size))
        wider = space.granted(game.pieces, fits, space.entry(game.pieces, fits))
        assert all(some & more == some for some, more in zip(exact, wider, strict=True)), game


def test_a_flood_stops_when_the_budget_ends():
    space = frame(RULES["srs"], 10, 20)
    with pytest.raises(OutOfBudget):
        space.exact("T", space.fits("T", space.everything), check=Budget(timeout=0).check)


def test_the_search_and_the_checker_agree_on_which_tables_jump():
    tables = [game.rule_set for game, _, _ in random_boards("tables", 200) if game.rule_set.movement != "drop"]
    assert list(map(can_jump, tables)) == list(map(granted.can_jump, tables))
    assert 30 < sum(map(can_jump, tables)) < len(tables) - 30
    assert not any(map(can_jump, RULES.values()))
