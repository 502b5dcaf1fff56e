import itertools
from dataclasses import replace

import pytest
from board_games import loose, solved

from reducer.check import check_play
from reducer.reductions import load_reduction
from reducer.search import maximize, search
from reducer.tetris import Game

HARD = Game(width=21, height=20, rows=(), pieces="O" * 22, k=4, rules="srs")


def test_the_best_value_is_the_plain_searchs():
    values = set()
    for game, answer in solved(loose, 300)[:150]:
        best = next(k for k in itertools.count() if search(replace(game, k=k + 1), engine="plain").answer == "no")
        maximum = maximize(game)
        assert (maximum.value, maximum.answer, maximum.reason) == (best, answer, None), game
        assert check_play(replace(game, k=best), maximum.play).proves
        values.add(best)
    assert values >= {0, 1, 2, 3, 4}


def test_a_timeout_leaves_proven_bounds():
    maximum = maximize(HARD, timeout=0.6)
    assert (maximum.value, maximum.upper, maximum.answer) == (None, 4, "unknown")
    assert maximum.reason == "timeout after 0.6 s"
    assert check_play(HARD, maximum.play).score == maximum.lower


@pytest.mark.parametrize(("options", "reason"), [({"engine": "beam"}, "found no win"), ({"memory": 1}, "memory")])
def test_it_stops_when_more_time_would_not_help(options, reason):
    maximum = maximize(Game(width=4, height=6, rows=(), pieces="SS", k=2), **options)
    assert maximum.lower < maximum.upper == 2
    assert reason in maximum.reason


def test_a_long_queue_that_soon_loses_takes_few_searches():
    game = Game(width=3, height=4, rows=(), pieces="O" * 20_000, k=20_000, objective="pieces")
    maximum = maximize(game)
    assert maximum.value == 2
    assert maximum.states < 200


def test_the_wells_find_the_best_play_of_a_reduced_game():
    game = load_reduction("temprano2015").reduce([4, 5, 5, 4, 4, 4], 13)
    assert maximize(replace(game, k=1)).value == game.k
