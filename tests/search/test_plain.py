from dataclasses import replace

import known
import pytest

from reducer.search import search
from reducer.tetris import Game

SHAFT = Game(width=4, height=8, rows=(".###",) * 4, pieces="I", k=4)


def answer(game, **changes):
    return search(replace(game, **changes), engine="plain").answer


def test_the_known_answers():
    games = known.games("small-games") + [pair for pair in known.games("trap-games") if pair[0].height < 10]
    assert [game.name for game, expected in games if len(game.pieces) < 5 and answer(game) != expected] == []


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, "yes"),
        ({"k": 5}, "no"),
        ({"k": 0, "pieces": ""}, "yes"),
        ({"pieces": ""}, "no"),
        ({"pieces": "IOOOOOOOOOO", "height": 8, "objective": "tetrises", "k": 1}, "yes"),
        ({"rows": (".###",) * 3, "objective": "tetrises", "k": 1}, "no"),
        ({"height": 4, "k": 1}, "no"),  # the piece cannot enter
        ({"pieces": "OI", "objective": "pieces", "k": 2, "limit": 6}, "yes"),
        ({"pieces": "OI", "objective": "pieces", "k": 2, "limit": 5}, "no"),
        ({"width": 5, "rows": ("##.##",), "k": 1, "limit": 3}, "yes"),
        ({"width": 5, "rows": ("##.##",), "k": 1, "limit": 2}, "no"),  # the row of a losing piece does not count
    ],
)
def test_objectives_and_losses(changes, expected):
    assert answer(SHAFT, **changes) == expected


def test_a_no_counts_the_boards_alive_before_each_piece():
    game = Game(width=4, height=4, rows=(), pieces="OOI", k=9, rules="hard-drop", limit=2)
    assert search(game, engine="plain").alive == (1, 3, 1)


@pytest.mark.parametrize("engine", ["plain", "auto", "beam"])
def test_a_queue_longer_than_the_recursion_limit(engine):
    game = Game(width=4, height=1, rows=(), pieces="I" * 1500, k=1500, rules="hard-drop")
    assert len(search(game, engine=engine).play) == 1500
