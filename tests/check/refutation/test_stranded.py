from dataclasses import replace

import pytest
from refutations import fault, lines_of, rebound
from spare_games import NO, YES, draft, shafted_games, winnable_boards

from reducer.board.turns import Turns
from reducer.check.board import Board
from reducer.check.refutation.stranded import lost
from reducer.errors import InputError
from reducer.formats.refutation import FORMAT, binding
from reducer.search.spare.stranded import Shaft
from reducer.system.budget import Budget
from reducer.tetris import Game, Variant
from reducer.tetris.rotation import rules_from_dict


def forged(game, shaft):
    header = {"format": FORMAT, "game": binding(game)}
    return [header, {"argument": "stranded"}, {"shaft": shaft}, {"alive": [10**6] * len(game.pieces)}]


@pytest.fixture(scope="module")
def proof():
    game = draft("capped_shaft", NO)
    return game, lines_of(game)


def test_the_log_of_a_capped_shaft_is_accepted(proof):
    game, lines = proof
    assert lines[1:3] == [{"argument": "stranded"}, {"shaft": 9}]
    assert fault(game, lines) is None


def test_the_rule_loses_no_board_that_can_be_won_and_every_board_that_the_search_drops():
    for game, x in shafted_games():
        frame, blank = Turns(game).frame, Board.blank(game.width, game.height)
        for (rows, queue, need), wins in winnable_boards(game).items():
            is_lost = lost(game, x, Budget(), blank.filled(blank.pack(rows)), queue, need)
            assert not (is_lost and wins), game
            assert is_lost == Shaft(frame, x).hopeless(frame.pack(rows), queue, need), game


def test_no_column_refutes_a_game_that_can_be_won():
    won = [game for game, _ in shafted_games() if any(winnable_boards(game).values())]
    for game in won[:6]:
        for x in range(game.width):
            assert "wins the game" in fault(game, forged(game, x)), game


def test_the_proof_does_not_carry_over_to_a_yes(proof):
    game = draft("capped_shaft", YES)
    assert "states are alive" in fault(game, rebound(proof[1], game))


def test_another_column_or_a_lower_count_is_rejected(proof):
    game, (header, argument, shaft, visited) = proof
    assert "states are alive before piece 2" in fault(game, [header, argument, {"shaft": 5}, visited])
    assert "no column 11" in fault(game, [header, argument, {"shaft": 11}, visited])
    assert "before piece 4, not 0" in fault(game, [header, argument, shaft, {"alive": visited["alive"][:3]}])
    assert "ends before" in fault(game, [header, argument, shaft])
    with pytest.raises(InputError, match="line 3"):
        fault(game, [header, argument, {"shaft": -1}, visited])


@pytest.mark.parametrize(
    "change",
    [
        lambda game: replace(game, hold=True),
        lambda game: replace(game, objective="pieces"),
        Variant(rotation=rules_from_dict({"base": "srs", "kicks": {"T": {"0R": [[4, 0]]}}}, "jumps")).apply,
    ],
)
def test_the_rule_is_refused_under_a_variant_that_breaks_it(change):
    game = change(Game(width=5, height=8, rows=("..##.",) * 4, pieces="SOI", k=4))
    assert "the rule is for" in fault(game, forged(game, 4))
