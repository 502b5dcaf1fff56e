import itertools
import math

import pytest

from reducer.errors import InputError
from reducer.grundy import ImpartialGame, load_game, wythoff_table

PAIRS = list(itertools.product(range(5), repeat=2))


@pytest.mark.parametrize(
    ("name", "positions"),
    [(name, range(9)) for name in ("nim", "grundy", "subtraction:2,5,7", "0.77", "4.07", "0.0")] + [("wythoff", PAIRS)],
)
def test_a_built_in_game_answers_as_the_general_engine_does_and_as_minimax_does(name, positions):
    game = load_game(name)
    general = ImpartialGame(game.options)
    for pair in itertools.combinations(positions, 2):
        analysis = game.analyse(*pair, all_moves=True)
        assert analysis == general.analyse(*pair, all_moves=True)
        assert analysis.wins == game.minimax(*pair)


@pytest.mark.parametrize("name", ["nim", "subtraction:2,5,7", "0.77", "0.177"])
def test_huge_heaps_get_a_winning_move(name):
    game = load_game(name)
    heaps = next([10**18, other] for other in itertools.count(10**17) if game.value(10**18, other))
    (move,) = game.analyse(*heaps).moves
    assert game.value(*move.option, heaps[1 - move.index]) == 0
    assert sum(move.option) < heaps[move.index]


def test_published_rows_of_wythoffs_game():
    assert wythoff_table(2, 8).values[1:].tolist() == [[1, 2, 0, 4, 5, 3, 7, 8, 6], [2, 0, 1, 5, 3, 4, 8, 6, 7]]


def test_wythoffs_losses_follow_the_golden_ratio():
    values = wythoff_table(150).values
    pairs = [((n + math.isqrt(5 * n * n)) // 2, n) for n in range(60)]
    losses = {(a, b) for a in range(151) for b in range(a, 151) if values[a, b] == 0}
    assert losses == {(a, a + n) for a, n in pairs if a + n <= 150}
    assert (values == values.T).all()


@pytest.mark.parametrize(
    ("name", "position", "cause"),
    [
        ("nim", -1, "at least 0"),
        ("0.77", 2.5, "whole number"),
        ("grundy", 10**9, "limit"),
        ("wythoff", (1, 2001), "limit"),
        ("wythoff", 3, "pair"),
        ("cutting", (0, 3), "at least 1"),
    ],
)
def test_a_position_outside_the_game_is_refused(name, position, cause):
    with pytest.raises(InputError, match=cause):
        load_game(name).value(position)
