"""Stretches are discovered from the game, so they must also be right where the blocks are not as a proof has them."""

import random
from dataclasses import replace
from itertools import pairwise

import pytest
from well_games import mirrored

from reducer.reductions import load_reduction
from reducer.search import Cache, search
from reducer.search.effort import Effort
from reducer.search.wells import find_wells
from reducer.search.wells.layout import WellTables, lay_out
from reducer.system.budget import Budget
from reducer.tetris import Game

CACHE = Cache()


def cuts(game):
    return list(lay_out(find_wells(game, Budget()), (), CACHE.of(WellTables), Effort(Budget()))[1].cuts)


def answers(game):
    ways = [(), ["itineraries"], ["finish"], ["stretches"]]
    return {search(game, engine="wells", without=without, cache=CACHE).answer for without in ways}


def shafts(depths, pieces):
    """Wells two wide and as deep as `depths`, beside a shaft for the I's."""
    top = -(-max(depths) // 4) * 4
    rows = ["".join("..#" if y < depth else "###" for depth in depths) + "." for y in range(top)]
    return Game(width=len(rows[0]), height=top + 5, rows=rows, pieces=pieces + "I" * (top // 4), k=top)


def test_each_number_of_a_reduced_game_is_one_stretch():
    game = load_reduction("dhl2002").reduce([5, 6, 5, 5, 5, 6], 16)
    assert [end - start for start, end in pairwise(cuts(game))] == [30, 35, 30, 30, 30, 35, 1, 1]


@pytest.mark.parametrize("reduction", ["dhl2002", "journal2004", "temprano2015"])
@pytest.mark.parametrize(("numbers", "expected"), [([5, 6, 5, 5, 5, 6], "yes"), ([5, 5, 5, 5, 7, 5], "no")])
def test_reduced_games_and_their_mirror_images(reduction, numbers, expected):
    game = load_reduction(reduction).reduce(numbers, 16)
    assert answers(game) == answers(mirrored(game)) == {expected}


def test_a_block_that_can_be_split_is_not_one_stretch():
    game = shafts([6, 10], "O" * 8)
    assert cuts(game)[:4] == [0, 1, 2, 3]
    assert answers(game) == {"yes"}


def test_unequal_wells_with_blocks_that_split():
    seen = set()
    for seed in range(20):
        rng = random.Random(seed)
        depths = [rng.randrange(2, 9, 2) for _ in range(3)]
        blocks = []
        while (left := sum(depths) // 2 - len("".join(blocks))) > 0:
            blocks.append(rng.choice([block for block in ("O", "JJ", "LL", "LZL", "JSJ", "JL") if len(block) <= left]))
        game = shafts(depths, "".join(blocks))
        expected = search(game, without=["wells"]).answer
        assert answers(game) == {expected}, seed
        seen.add(expected)
    assert seen == {"yes", "no"}


def test_interleaved_blocks():
    """Two blocks open at once can trade fillers, which wins a NO game. Blocks that overlap by a piece cannot."""
    game = load_reduction("temprano2015").reduce([5, 5, 5, 5, 7, 5], 16)
    first, second = (game.pieces[label.start : label.end] for label in game.labels[:2])
    rest = game.pieces[len(first + second) :]
    assert answers(replace(game, pieces=first[:5] + second + first[5:] + rest)) == {"yes"}
    assert answers(replace(game, pieces=first[:-1] + second[0] + first[-1] + second[1:] + rest)) == {"no"}


def test_a_no_says_where_the_last_play_dies():
    game = load_reduction("dhl2002").reduce([5, 5, 5, 5, 7, 5], 16)
    outcome = search(game, cache=CACHE)
    last_number = game.labels[5]
    assert last_number.start < len(outcome.alive) <= last_number.end
    assert outcome.alive[0] == 1 and max(outcome.alive) > 2


def test_a_timeout_leaves_the_cache_sound():
    cache, game = Cache(), load_reduction("journal2004").reduce([5, 6, 5, 5, 5, 6], 16)
    assert search(game, timeout=1e-3, cache=cache).answer == "unknown"
    assert {search(game, timeout=0.004 * n, cache=cache).answer for n in range(1, 8)} <= {"unknown", "yes"}
    assert search(game, cache=cache).answer == "yes"
