import random
from collections import Counter
from dataclasses import replace

import pytest
from counter_games import alone, mirrored, packing_problems, planted, solved

from reducer.check import check_play
from reducer.reductions import load_reduction
from reducer.search import search
from reducer.search.counters import STEPS, search_counters
from reducer.search.counters.columns import Columns, find_columns
from reducer.search.counters.columns import Counter as Column
from reducer.search.counters.packing import Packing
from reducer.search.effort import Effort
from reducer.search.outcome import Unsuited
from reducer.system.budget import Budget
from reducer.tetris import RULES

YES, NO = ([11, 8, 10, 7, 8, 9, 10, 8, 7], 26), ([10, 9, 10, 10, 7, 7, 10, 8, 7], 26)


def test_it_agrees_with_the_plain_search():
    for game, expected in solved():
        outcome = alone(search_counters, game)
        assert outcome.answer == expected, game
        assert expected == "no" or check_play(game, outcome.play).proves, game
    answers = Counter(expected for _, expected in solved())
    assert min(answers["yes"], answers["no"]) > 40


def test_a_game_built_around_a_win_is_never_lost():
    rng = random.Random(1)
    outcomes = [(game, alone(search_counters, game)) for game in (planted(rng) for _ in range(70))]
    decided = [(game, outcome) for game, outcome in outcomes if outcome]
    assert len(decided) > 8
    assert all(outcome.answer == "yes" and check_play(game, outcome.play).proves for game, outcome in decided)


@pytest.mark.parametrize("without", [(), *((step,) for step in STEPS)])
def test_a_packing_is_found_just_if_there_is_one(without):
    for outcomes, capacities, full, packings in packing_problems():
        chosen = Packing(outcomes, capacities, full, without).choose(0, Effort(Budget()))
        assert tuple(chosen) in packings if chosen else not packings


@pytest.mark.parametrize("rules", RULES)
def test_the_survival_reduction_and_its_mirror_image(rules):
    for instance, expected in ((YES, "yes"), (NO, "no")):
        game = load_reduction("two-pieces2024", rules).reduce(*instance)
        for outcome in (search(game), search(mirrored(game))):
            assert (outcome.answer, outcome.method) == (expected, "counters")


def test_a_finale_that_clears_the_deep_rows_is_left_to_the_other_engines():
    game = load_reduction("three-pieces2024").reduce([4, 5, 5, 4, 4, 4], 13)
    for k, expected in ((game.k, "yes"), (game.k + 1, "no")):
        outcome = search(replace(game, k=k), engine="counters")
        assert (outcome.answer, outcome.method) == (expected, "counters")


def test_the_counters_leave_out_a_sealed_column():
    game = load_reduction("two-pieces2024").reduce([4, 5, 5, 4, 4, 4], 13)
    assert find_columns(game, Budget()) == Columns((Column(4, 0, 13), Column(6, 0, 13)), line=52, base=48)


@pytest.mark.parametrize(("change", "why"), [({"hold": True}, "hold"), ({"limit": None}, "no limit")])
def test_it_says_why_a_game_does_not_suit(change, why):
    with pytest.raises(Unsuited, match=why):
        find_columns(replace(load_reduction("two-pieces2024").reduce(*NO), **change), Budget())
