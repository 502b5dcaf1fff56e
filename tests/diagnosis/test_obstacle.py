from dataclasses import replace

import pytest
from diagnosed import diagnosis, game_of, mirrored

from reducer.check import check_play
from reducer.diagnosis.furthest import find_furthest
from reducer.diagnosis.layout import lay_out
from reducer.diagnosis.obstacle import find_obstacle
from reducer.diagnosis.plays import Openings
from reducer.reductions import load_reduction
from reducer.system.budget import Budget, OutOfBudget
from reducer.tetris import Game

ONES, TWOS = [1, 1, 1], [2, 2, 2]


@pytest.mark.parametrize("flip", [False, True])
@pytest.mark.parametrize(
    ("name", "numbers", "buckets", "cells", "pieces"),
    [
        ("short_bucket", ONES, True, 73, 19),
        ("short_bucket", [5, 5, 6] * 2, True, 458, 116),
        ("tall_bucket", TWOS, True, 204, 46),
        ("two_closers", ONES * 3, True, 228, 56),
        ("odd_target", ONES, False, 38, 9),
    ],
)
def test_a_count_that_does_not_add_up(name, numbers, buckets, cells, pieces, flip):
    game = game_of(name, numbers)
    found = diagnosis(mirrored(game)[0] if flip else game, None, numbers)
    assert (found.facts[0].cause, found.piece, found.furthest) == ("region-count", None, None)
    assert {"buckets": buckets, "cells": cells, "pieces": pieces}.items() <= found.facts[0].figures.items()


@pytest.mark.parametrize(
    ("name", "numbers", "rules", "piece", "end", "cell"),
    [
        ("swapped_filler", ONES, None, 3, "hole", (3, 5)),
        ("wrong_filler", TWOS, None, 6, "hole", (2, 9)),
        ("wrong_key", TWOS, None, 47, "hole", (6, 56)),
        ("t_spin_lock", ONES, "instantaneous", 31, "hole", (5, 42)),
        ("low_ceiling", ONES, None, 1, "limit", (4, 13)),
        ("dhl2002", TWOS, "hard-drop", 1, "unreachable", (3, 4)),
    ],
)
def test_the_furthest_play(name, numbers, rules, piece, end, cell):
    game = game_of(name, numbers, rules)
    furthest = diagnosis(game, None, numbers).furthest
    assert (furthest.piece, furthest.end, furthest.cell) == (piece, end, cell) and furthest.tried != "some"
    cells = check_play(game, furthest.play).cells
    assert len(cells) == piece and (cell in cells[-1]) == (end == "limit")


def test_a_wrong_closer_is_blamed_and_not_the_piece_that_leaves_its_place_open():
    game = game_of("temprano2015", ONES)
    assert find_obstacle(replace(game, pieces=game.pieces[:18] + "L" + game.pieces[19:])).furthest.piece == 19


def test_paving_over_a_bucket_is_no_obstacle():
    game = game_of("three-pieces2024", ONES, "20g")
    assert find_obstacle(game).furthest.piece > game.labels[2].end


@pytest.mark.parametrize("checks", [1, 30, 100, 300, 1000, 3000])
def test_a_play_that_the_clock_cut_off_is_no_cause(checks):
    game, left = game_of("wrong_key", TWOS), iter(range(checks))

    class Clock(Budget):
        def check(self):
            if next(left, None) is None:
                raise OutOfBudget

    furthest = find_furthest(Openings(game, Budget()), lay_out(game), Clock())
    assert furthest is None or furthest.piece == 47


def test_a_hold_lets_a_play_get_further():
    game = game_of("swapped_filler", ONES)
    game = replace(game, pieces=game.pieces.replace("LZ", "LS"), hold=True)
    furthest = find_obstacle(game).furthest
    assert furthest.piece > 3 and any(entry.hold for entry in furthest.play)
    assert len(check_play(game, furthest.play).cells) == furthest.piece


def test_the_forward_map_tells_why():
    reduction = load_reduction("dhl2002", "hard-drop")
    last = diagnosis(reduction.reduce(TWOS, 6), None, TWOS, reduction).facts[-1]
    assert last.cause == "forward-map" and "piece 2 (J)" in last.text


def test_a_queue_that_is_too_short():
    game = game_of("split_block", [4, 4, 4])
    (fact,) = find_obstacle(replace(game, pieces=game.pieces[:-1], labels=())).facts
    assert (fact.cause, fact.figures) == ("shortage", {"needed": 192, "supplied": 188})


def test_survival_in_too_few_cells():
    game = game_of("sealed_survival", ONES)
    first, total = find_obstacle(replace(game, rows=game.rows[:1] + game.rows[2:], limit=game.limit - 1)).facts
    assert (first.figures["cells"], first.figures["pieces"], total.figures) == (
        117,
        30,
        {"needed": 120, "supplied": 117},
    )


def test_a_piece_that_cannot_enter():
    furthest = find_obstacle(Game(width=3, height=2, rows=[], pieces="OO", k=2, objective="pieces")).furthest
    assert (furthest.piece, furthest.end, len(furthest.play)) == (2, "no-room", 1)


def test_no_play_is_blamed_when_time_ran_out_before_one_ended():
    assert find_obstacle(game_of("wrong_key", TWOS), timeout=1e-9).facts == ()
