import random
from dataclasses import replace

import pytest
from board_games import LETTERS, mixed
from known import ROOT

from reducer.reductions import load_reduction
from reducer.search import search
from reducer.tetris import Game


def test_it_finds_every_small_win_and_never_says_no():
    for game, answer in mixed():
        assert search(game, engine="beam").answer == ("yes" if answer == "yes" else "unknown"), game


@pytest.mark.parametrize("engine", ["beam", "auto"])
def test_it_wins_a_broken_gadget_with_spare_cells(engine):
    game = load_reduction(str(ROOT / "examples" / "broken" / "low_goal.py")).reduce([4, 4, 4, 4, 4, 6], 13)
    assert search(game, engine=engine, timeout=120).answer == "yes"


@pytest.mark.parametrize("name", ["dhl2002", "journal2004", "temprano2015"])
def test_it_wins_a_published_game_whose_lower_k_hides_the_wells(name):
    game = load_reduction(name).reduce([5, 6, 5, 5, 5, 6], 16)
    assert search(replace(game, k=game.k - 8), engine="beam", timeout=120).answer == "yes"


@pytest.mark.parametrize(("objective", "k"), [("rows", 38), ("tetrises", 7), ("pieces", 100)])
def test_auto_plays_an_open_board_well(objective, k):
    pieces = "".join(random.Random(0).choices(LETTERS, k=100))
    game = Game(width=10, height=20, rows=(), pieces=pieces, k=k, objective=objective, rules="srs")
    assert search(game, timeout=120).answer == "yes"
