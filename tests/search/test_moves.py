"""The search's moves against the checker's, which share no code with them."""

import random

import pytest
from board_games import LETTERS, random_rows

from reducer.budget import Budget, OutOfBudget
from reducer.check import check_play
from reducer.check.moves import Board, Mover
from reducer.search.boards.placements import Placer
from reducer.search.moves import frame
from reducer.search.trajectories import Router
from reducer.tetris import RULES, Game


def random_boards(rules, count):
    """Ragged boards full of caves, some narrower than a piece and some filled to the top."""
    rng = random.Random(rules)
    for _ in range(count):
        width = rng.choice([1, 2, 3, 4, 5, 6, 7, 8, 10])
        rows = random_rows(rng, width, rng.randint(0, 7))
        height, letter = max(1, len(rows) + rng.randint(0, 6)), rng.choice(LETTERS)
        game = Game(width=width, height=height, rows=rows, pieces=letter, k=1, rules=rules, objective="pieces")
        space = frame(RULES[rules], width, height)
        yield game, space, space.pack(game.board)


@pytest.mark.parametrize("rules", RULES)
def test_placements_and_clears_equal_the_checkers(rules):
    clears = 0
    for game, space, board in random_boards(rules, 250):
        pieces = space.placements(game.pieces, board)
        assert sorted(map(space.cells, pieces)) == sorted(
            Mover(Board.of(game), RULES[rules], game.pieces).placements()
        ), game
        for piece in pieces:
            after, cleared = space.clear(board | piece)
            expected, rows = Board.of(game).fix(space.cells(piece))
            cells = [(x, y) for x, column in enumerate(expected.columns) for y in range(game.height) if column >> y & 1]
            assert (space.cells(after), cleared) == (tuple(cells), rows[::-1])
            clears += bool(cleared)
    assert clears > 20


@pytest.mark.parametrize("rules", RULES)
def test_every_trajectory_is_accepted_and_no_other_place_gets_one(rules):
    routers, refused = {}, 0
    for game, space, board in random_boards(rules, 150):
        router = routers.setdefault(space, Router(space))  # kept, so that it meets its own earlier routes
        legal = space.placements(game.pieces, board)
        for piece in {form.mask << at for form in space.forms[game.pieces] for at in range(space.size)}:
            if piece & (space.everything ^ board) == piece:
                placement = router.place(game.pieces, board, piece)
                assert (placement is not None) == (piece in legal), game
                refused += placement is None
                if placement is not None:
                    assert placement.cells == space.cells(piece)
                    assert (placement.moves is None) == (rules == "hard-drop")
                    assert check_play(game, (placement,)).proves, (game, placement)
    assert refused


@pytest.mark.parametrize("rules", RULES)
def test_granted_moves_include_the_exact_ones_of_every_fuller_board(rules):
    rng = random.Random(0)
    for game, space, board in random_boards(rules, 200):
        exact = space.exact(game.pieces, space.fits(game.pieces, space.everything ^ board))
        fits = space.fits(game.pieces, space.everything ^ board & rng.getrandbits(space.size))
        granted = space.granted(game.pieces, fits, space.entry(game.pieces, fits))
        assert all(some & more == some for some, more in zip(exact, granted, strict=True)), game


@pytest.mark.parametrize("rules", RULES)
def test_straight_drops_and_the_flood_after_them_are_all_the_placements(rules):
    for game, space, board in random_boards(rules, 500):
        placer, legal = Placer(space, 0, Budget(), drops=True), space.placements(game.pieces, board)
        options = [option for batch in placer.batches(board, game.pieces, space.everything, False) for option in batch]
        found = [(shape << position, clears) for shape, position, clears in options]
        assert sorted(found) == sorted((piece, bool(space.clear(board | piece)[1])) for piece in legal), game
        assert all(placer.allows(board, game.pieces, shape, position) for shape, position, _ in options)


def test_a_flood_stops_when_the_budget_ends():
    space = frame(RULES["srs"], 10, 20)
    with pytest.raises(OutOfBudget):
        space.exact("T", space.fits("T", space.everything), check=Budget(timeout=0).check)
