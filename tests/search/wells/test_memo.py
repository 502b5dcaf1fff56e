"""What was searched before changes neither the states that a search reports nor its log."""

import random

import pytest
from refutations import games_with_wells, reduced, tall
from well_games import mirrored

from reducer.reductions import load_reduction
from reducer.search import Cache, search
from reducer.search.wells import WellTables, layout


def seen(game, cache, without, log=True):
    outcome = search(game, engine="wells", without=without, cache=cache, log=log)
    return outcome.answer, outcome.states, outcome.alive, outcome.argument and list(outcome.argument.lines())


@pytest.mark.parametrize("without", [(), ("itineraries",), ("stretches",)], ids="+".join)
def test_warm_tables_give_the_same_states_and_the_same_log(without):
    build = load_reduction("journal2004").reduce
    games = [build([5, 6, 5, 5, 5, 6], 16), build([5, 5, 5, 5, 7, 5], 16), build([7, 7, 7, 7, 8, 12, 8, 8, 8], 24)]
    games += [mirrored(games[1]), *games_with_wells("no", 8), *games_with_wells("yes", 4)]
    games += [] if without else [tall("journal2004", "no")]
    cold, cache = [seen(game, Cache(), without) for game in games], Cache()
    for number in random.Random(0).sample(range(len(games)), len(games)):
        assert seen(games[number], cache, without) == cold[number]
        assert seen(games[number], cache, without, log=False)[:3] == cold[number][:3]
    assert seen(games[1], cache, without) == cold[1]


def test_a_second_search_of_a_game_works_nothing_out(monkeypatch):
    game, cache = reduced("journal2004", "no"), Cache()
    first, size = seen(game, cache, ()), cache.of(WellTables).size()
    assert seen(game, cache, ()) == first and cache.of(WellTables).size() == size > 100
    memo = cache.of(WellTables).memo
    monkeypatch.setattr(layout, "_KEPT", size - 1)
    assert seen(game, cache, ()) == first and cache.of(WellTables).memo is not memo


def test_the_tables_do_not_grow_with_games_whose_wells_have_been_seen():
    build, cache, sizes = load_reduction("journal2004").reduce, Cache(), set()
    for numbers in ([37, 31, 31, 35, 35, 31], [31, 35, 37, 31, 35, 31]):
        assert search(build(numbers, 100), engine="wells", cache=cache).answer == "no"
        sizes.add(cache.of(WellTables).size())
    assert len(sizes) == 1
