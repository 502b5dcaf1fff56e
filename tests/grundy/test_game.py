import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reducer.errors import InputError
from reducer.grundy import ImpartialGame, game, minimax
from reducer.system.budget import OutOfBudget


@st.composite
def games_and_sums(draw):
    """Position n has options that are sums of smaller positions."""
    rules = {0: []}
    for n in range(1, draw(st.integers(2, 6))):
        rules[n] = draw(st.lists(st.lists(st.integers(0, n - 1), max_size=2), max_size=4))
    return rules, draw(st.lists(st.sampled_from(list(rules)), max_size=3))


@given(games_and_sums())
def test_the_xor_of_values_predicts_minimax(case):
    rules, positions = case
    engine = ImpartialGame(rules.get)
    total = 0
    for position in positions:
        total ^= engine.value(position)
    assert engine.value(*positions) == total
    assert engine.minimax(*positions) == (total != 0)


@given(games_and_sums())
def test_the_winning_moves_are_those_that_leave_a_loss(case):
    rules, positions = case
    engine = ImpartialGame(rules.get)
    expected = {
        (index, tuple(sorted(option)))
        for index, position in enumerate(positions)
        for option in rules[position]
        if not engine.minimax(*positions[:index], *option, *positions[index + 1 :])
    }
    moves = engine.analyse(*positions, all_moves=True).moves
    assert sorted((move.index, tuple(sorted(move.option))) for move in moves) == sorted(expected)
    assert engine.analyse(*positions).moves == moves[:1]


def test_a_deep_game_does_not_overflow_the_stack():
    chain = ImpartialGame(lambda n: [[n - 1]] if n else [])
    assert (chain.value(5_001), chain.minimax(5_001)) == (1, True)


def test_positions_need_no_order():
    rules = {"start": [[None, (1, 2)], [frozenset()]], None: [[]], (1, 2): [[None]], frozenset(): []}
    engine = ImpartialGame(rules.get)
    assert (engine.value("start"), engine.minimax("start", None)) == (2, True)


@pytest.mark.parametrize("ask", ["value", "minimax"])
def test_a_cycle_is_shown_every_time_it_is_met(ask):
    engine = ImpartialGame({"s": [["a"]], "a": [["b"]], "b": [["c"]], "c": [["a"]]}.get)
    for _ in range(2):
        with pytest.raises(InputError, match=r"cycle.*: a -> b -> c -> a$"):
            getattr(engine, ask)("s")


def test_a_cycle_through_a_sum_and_a_long_cycle():
    with pytest.raises(InputError, match=r": 1 -> 1$"):
        ImpartialGame({1: [[0, 1]], 0: []}.get).value(1)
    with pytest.raises(InputError, match=r": 0 -> 1 -> .* 37 -> \(961 more\) -> 999 -> 0$"):
        ImpartialGame(lambda n: [[(n + 1) % 1000]]).value(0)


def test_an_endless_game_is_undecided(monkeypatch):
    monkeypatch.setattr(game, "MAX_POSITIONS", 500)
    monkeypatch.setattr(minimax, "MAX_PARTS", 5000)
    with pytest.raises(OutOfBudget, match="500 positions"):
        ImpartialGame(lambda n: [[n + 1]]).value(0)
    monkeypatch.setattr(game, "MAX_DEPTH", 100)
    with pytest.raises(OutOfBudget, match="100 moves; does the game end"):
        ImpartialGame(lambda n: [[n - 1]]).value(0)
    with pytest.raises(OutOfBudget, match="memory"):
        ImpartialGame(lambda n: [[n, n]]).minimax(0)
    with pytest.raises(OutOfBudget, match="timeout"):
        ImpartialGame(lambda n: itertools.repeat([])).value(0, timeout=0.01)


@pytest.mark.parametrize(
    ("options", "cause"),
    [(None, "must be a list, not None"), ([2], r"write \[2\]"), (["ab"], "not a sum"), ([[[1]]], "not hashable")],
)
def test_malformed_options_are_explained(options, cause):
    with pytest.raises(InputError, match=cause):
        ImpartialGame(lambda position: options).value(3)
