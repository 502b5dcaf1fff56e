import random
from dataclasses import replace

import pytest
from board_games import mixed, varied
from refutations import fault

from reducer.errors import InputError
from reducer.formats.refutation import FORMAT, binding
from reducer.search.decide import decide
from reducer.search.effort import Effort
from reducer.system.budget import Budget
from reducer.tetris import Game

GENEROUS = [10**6] * 20
NO = Game(width=7, height=6, rows=(), pieces="OSOO", k=2, rules="hard-drop", limit=3)


def lines(game, alive):
    return [{"format": FORMAT, "game": binding(game)}, {"argument": "boards"}, {"alive": alive}]


def logged(game):
    argument = decide(game, Effort(Budget()), "boards", ["walls", "tilings"], log=True).argument
    (line,) = argument.lines()
    assert argument.name == "boards"
    return list(line["alive"])


def test_every_logged_no_is_accepted():
    for game, answer in mixed():
        assert answer == "yes" or fault(game, lines(game, logged(game))) is None, game


def test_no_game_that_can_be_won_is_refuted_under_any_variant():
    for game, answer in random.Random(0).sample(mixed(), 150) + varied():
        found = fault(game, lines(game, GENEROUS))
        assert found is None if answer == "no" else "wins" in found, game


@pytest.mark.parametrize(
    ("game", "easier"),
    [
        (Game(width=4, height=6, rows=(), pieces="OSO", k=2, objective="rows", limit=2), {"hold": True}),
        (Game(width=4, height=6, rows=(), pieces="I", k=1, limit=0, loss="before-clear"), {"loss": "after-clear"}),
        (Game(width=4, height=2, rows=("##..", "##.."), pieces="O", k=2), {"entry": "anywhere"}),
        (Game(width=4, height=6, rows=("#...",), pieces="I", k=1, objective="empty"), {"objective": "rows"}),
    ],
)
def test_a_refutation_does_not_carry_over_to_easier_rules(game, easier):
    assert fault(game, lines(game, GENEROUS)) is None
    assert "wins the game" in fault(replace(game, **easier), lines(replace(game, **easier), GENEROUS))


def test_a_count_that_is_too_low_or_missing_is_rejected():
    alive = logged(NO)
    assert len(alive) == 4 and fault(NO, lines(NO, alive)) is None
    for piece in range(4):
        assert f"alive before piece {piece + 1}, not 0" in fault(NO, lines(NO, alive[:piece]))
    assert "alive before piece 2, not 1" in fault(NO, lines(NO, [1, 1, *alive[2:]]))


def test_a_missing_or_malformed_line_is_refused():
    assert "ends before" in fault(NO, lines(NO, [])[:2])
    assert "goes on" in fault(NO, [*lines(NO, GENEROUS), {"alive": []}])
    with pytest.raises(InputError, match="line 3"):
        fault(NO, lines(NO, [-1]))
