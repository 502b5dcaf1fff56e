import known
import pytest
from variant_games import winnable

from reducer.check.board import Board
from reducer.check.moves import Mover
from reducer.tetris import RULES, Game


def test_trying_every_play_gives_the_known_answers():
    short = [(game, expected) for game, expected in known.games("small-games") if len(game.pieces) <= 3]
    assert len(short) > 40
    assert [game.name for game, expected in short if winnable(game) != (expected == "yes")] == []


def test_rows_vanish_together_and_the_rest_shifts_down_whole():
    board = Board.of(Game(width=3, height=6, rows=("#..", "##.", ".#.", "##."), pieces="", k=0))
    after, cleared = board.fix(((2, 0), (2, 1), (2, 2), (2, 3)))
    assert cleared == (0, 2)
    assert after == Board.of(Game(width=3, height=6, rows=("#.#", ".##"), pieces="", k=0))


@pytest.mark.parametrize(("letter", "count"), {"O": 9, "I": 17, "S": 17, "Z": 17, "T": 34, "J": 34, "L": 34}.items())
@pytest.mark.parametrize("rules", RULES)
def test_placements_on_an_empty_board(rules, letter, count):
    board = Board.of(Game(width=10, height=20, rows=(), pieces="", k=0))
    assert len(Mover(board, RULES[rules], letter).placements()) == count
