from dataclasses import replace

import known
import pytest

from reducer.check import check_play
from reducer.experiments.diagnosis import diagnose, find_blocks
from reducer.reductions import BUILT_IN, drawn, load_reduction
from reducer.tetris import Placement
from reducer.verify.result import Result, TetrisSide

NO = (4, 4, 4, 4, 4, 6)


def broken(name):
    return load_reduction(known.ROOT / "examples" / "broken" / f"{name}.py")


def mismatch(game, play=None, alive=()):
    assert play is None or check_play(game, play).proves
    kind, tetris = "no-became-yes" if play else "yes-became-no", TetrisSide(game=game, play=play, alive=alive)
    return Result(name="", target=13, numbers=NO, reduction="", kind=kind, tetris=tetris)


@pytest.mark.parametrize("name", BUILT_IN)
def test_blocks_are_found_without_labels(name):
    game = load_reduction(name).reduce([5, 6, 5, 5, 5, 6], 16)
    assert find_blocks(game.pieces, [5, 6, 5, 5, 5, 6]) == game.labels[:6]
    assert find_blocks("IJ", [5, 6, 5]) == ()


@pytest.mark.parametrize("labelled", [True, False])
def test_a_split_block(labelled):
    game = broken("split_block").reduce(NO, 13)
    fillers = [cells for x in (0, 4) for y in range(0, 52, 4) for cells in drawn("#bcc #bbc #bac #aaa", x, y)]
    play = tuple(map(Placement, fillers + drawn("a a a a", 9) * 13))
    diagnosis = diagnose(mismatch(game if labelled else replace(game, labels=()), play), None)
    assert diagnosis.piece == 13 * 3 + 1
    assert "into the bucket at x = 5, but its block began in the one at x = 1" in diagnosis.text


def test_a_bucket_that_takes_too_much():
    reduction = broken("deep_bucket")
    play = reduction.forward(NO, 13, ((0, 1, 2), (3, 4, 5)))
    diagnosis = diagnose(mismatch(reduction.reduce(NO, 13), play), reduction)
    assert diagnosis.piece == 44 and "4 + 4 + 6 = 14, more than T = 13" in diagnosis.text


def test_the_maps_show_a_piece_out_of_its_place():
    reduction = broken("deep_bucket")
    game = replace(reduction.reduce(NO, 13), limit=None, k=4)
    play = tuple(map(Placement, [drawn("aa aa", 0, y)[0] for y in (56, 58, 60)] + drawn("a a a a", 4)))
    reduction = type("Maps", (), {"backward": lambda *_: ((0, 1, 2), (3, 4, 5)), "forward": reduction.forward})
    diagnosis = diagnose(mismatch(game, play), reduction)
    assert diagnosis.piece == 2 and "where the proof has it at" in diagnosis.text


def test_a_game_that_is_won_too_soon():
    reduction = broken("deep_bucket")
    play = reduction.forward(NO, 13, ((0, 1, 2), (3, 4, 5)))[:20]
    diagnosis = diagnose(mismatch(replace(reduction.reduce(NO, 13), k=20), play), None)
    assert diagnosis.piece == 20 and "4 blocks still to be finished" in diagnosis.text


def test_where_every_play_has_died():
    diagnosis = diagnose(mismatch(broken("split_block").reduce(NO, 13), alive=(1,) * 14), None)
    assert diagnosis.piece == 14 and "(T, number 2 of 12 in 'block of 4')" in diagnosis.text


def test_the_forward_map_tells_why():
    reduction = load_reduction("dhl2002", "hard-drop")
    result = replace(mismatch(reduction.reduce([2, 2, 2], 6), alive=(1,)), numbers=(1, 1, 1), target=3, scale=2)
    assert "The intended play fails: piece 2 (J): no straight drop" in diagnose(result, reduction).text


def test_a_queue_that_is_too_short():
    game = broken("split_block").reduce(NO, 13)
    diagnosis = diagnose(mismatch(replace(game, pieces=game.pieces[:-1])), None)
    assert "52 rows need 364 cells, and the queue brings 360" in diagnosis.text
