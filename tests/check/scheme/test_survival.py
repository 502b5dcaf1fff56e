"""Survival: the limit keeps every piece within the gadgets, as long as no row can clear."""

from functools import cache

import pytest
from designs import STOPPED, TEMPRANO, changed, scheme, with_gadget
from msgspec.structs import replace

from reducer.check import check_play
from reducer.check.scheme import check_proof
from reducer.prove import prove
from reducer.reductions.scheme import game
from reducer.search import search
from reducer.tetris import Placement

TOP, COLUMN = '"#.###.#"', '"###.###"'
PLUGGED = changed(STOPPED, TOP, '"#.#####"')
"""A T or a J can stand in this stopper's one open gap."""

RIGHT = {
    "as it is": STOPPED,
    "entry anywhere": changed(STOPPED, top='entry = "anywhere"'),
    "judged before rows clear": changed(PLUGGED, top='loss = "before-clear"'),
    "with a second stopper": with_gadget(STOPPED, '["##", ["#.", "4*T + 25"]]', "s"),
    "with a wide stopper": changed(STOPPED, TOP, f'"#.{"#" * 20}.#"', COLUMN, f'"###.{"#" * 20}"'),
}


@cache
def proof():
    return prove(scheme(STOPPED), refute=False).proof


@pytest.mark.parametrize("name", RIGHT)
def test_a_proved_scheme_agrees_with_the_blind_search(name):
    one = scheme(RIGHT[name])
    conclusion = prove(one, refute=False)
    assert conclusion.answer == "proved"
    assert "fix all the pieces within a limit of 4*T + 26 rows" in conclusion.theorem
    for numbers, answer in [([4, 4, 4, 4, 5, 5], "yes"), ([4, 4, 4, 4, 4, 6], "no")]:
        assert search(game(one, numbers, 13).blind()).answer == answer


@pytest.mark.parametrize(
    ("other", "fault"),
    [
        (changed(STOPPED, 'limit = "4*T + 26"', ""), "the goal: survival needs a limit of 4*T + 26"),
        (changed(STOPPED, "4*T + 26", "4*T + 27"), "the goal: survival needs a limit"),
        (changed(STOPPED, "4*T + 26", "4*T + 25 + s"), "the goal: survival needs a limit"),
        (changed(STOPPED, top='k = "3*T"'), "the goal: the argument does not cover"),
        (changed(STOPPED, '"4*T + 24"', '"4*T + 28"', "+ 25", "+ 29", "+ 26", "+ 30"), "the count: the prefix"),
        (PLUGGED, "the limit: a piece that sticks out of the stopper may clear a row"),
        (changed(STOPPED, TOP, '"#..####"', COLUMN, '"#####.#"'), "the limit: a piece that sticks out"),
        (changed(STOPPED, COLUMN, '"#.#####"'), "the limit: a piece that sticks out"),
        (changed(STOPPED, TOP, '"#######"'), "the lock: no gadget but the wells has a gap in every row"),
        (changed(STOPPED, TOP, '"#...#.#"', COLUMN, '"###.###"'), "the lock: the piece J can get into the stopper"),
        (changed(STOPPED, 'name = "stopper"', 'name = "stopper"\ncopies = "s - 1"'), "the lock: no gadget but"),
        (with_gadget(STOPPED, '["#.. #..", ["###", "4*T + 24"]]'), "the lock: the piece O can get into the gadget 3"),
    ],
)
def test_a_scheme_that_may_have_room_to_spare_is_not_shown_sound(other, fault):
    judgement = check_proof(scheme(other), proof())
    assert not judgement.sound and judgement.fault.startswith(fault)
    assert not prove(scheme(other), refute=False).sound


def test_a_piece_on_a_plugged_stopper_does_survive_above_the_limit():
    """So the checker is right to refuse it. The bucket is filled as intended, and the last T clears the top row."""
    built = game(scheme(changed(PLUGGED, '[["O", "s"]]', '[["O", "s"], "T"]')), [1, 1, 1], 3)
    full = search(game(scheme(STOPPED), [1, 1, 1], 3).blind()).play
    assert check_play(built, (*full, Placement(((4, 38), (5, 37), (5, 38), (6, 38))))).proves


@pytest.mark.parametrize(
    ("other", "fault"),
    [
        (changed(STOPPED, "4*T + 26", "4*T + 25"), "the goal: the limit"),
        (changed(STOPPED, top='k = "100*T"'), "the goal: the argument does not cover"),
        (changed(STOPPED, '"pieces"', '"rows"'), "the deal: a stopper is not dealt as many cells"),
        (changed(STOPPED, TOP, '"#######"'), "the deal: the last role is not one gadget with a gap in every row"),
    ],
)
def test_a_scheme_that_may_not_be_survived_is_not_shown_complete(other, fault):
    judgement = check_proof(scheme(other), proof())
    assert not judgement.complete and str(judgement.faults[-1]).startswith(fault)


def test_rows_do_not_clear_beside_a_gadget_that_stays_empty():
    """The shaft takes its second I only once its top rows have gone, and the stopper keeps them."""
    bent = changed(TEMPRANO, '["#.#", "4*T + 16"]', '["#.##", 4], ["##.#", "4*T + 12"]')
    bent = changed(bent, top='objective = "pieces"\nlimit = "4*T + 16"')
    stopped = scheme(with_gadget(bent, f'[{TOP}, [{COLUMN}, "4*T + 15"]]'))
    assert search(game(stopped, [1, 1, 1], 3).blind()).answer == "no"
    right = prove(scheme(bent), refute=False).proof
    *buckets, shaft = right.complete.roles
    idle = replace(shaft, gadget=2, shares=("0",) * len(shaft.shares))
    forged = replace(right, complete=replace(right.complete, roles=(*buckets, idle, shaft)))
    assert str(check_proof(stopped, forged).faults[-1]).startswith("the deal: a gadget 3 is not dealt as many cells")
    assert not prove(stopped, refute=False).complete


def test_a_stopper_cannot_be_called_a_well_nor_a_bucket_left_out():
    sound = proof().sound
    for changes in [{"wells": (1,)}, {"prefix": 1}, {"wells": (0, 1), "outlines": sound.outlines * 2, "rests": (4, 0)}]:
        forged = replace(proof(), sound=replace(sound, **changes))
        assert check_proof(scheme(STOPPED), forged).fault.startswith("the count: the prefix")


def test_a_shaft_stops_the_rows_of_a_survival_game_only_if_no_piece_can_plug_it():
    survival = changed(TEMPRANO, top='objective = "pieces"\nlimit = "4*T + 16"')
    assert prove(scheme(survival), refute=False).step == "the limit"
    assert prove(scheme(changed(survival, top='loss = "before-clear"')), refute=False).answer == "proved"


def test_a_board_of_four_columns_lets_a_flat_i_vanish_above_the_limit():
    narrow = changed(
        STOPPED,
        *('[["#...", "4*T + 24"], "#..# #..#"]', '[[".#", "4*T"]]', '"4*T + 26"', '"4*T"'),
        *(TOP, '"#."', COLUMN, '".#"', "4*T + 25", "4*T - 1"),
        *('["OJ", ["TTJ", "a"], "TTJJ"]', '[["I", "a"]]', '[["O", "s"]]', "[]"),
    )
    assert prove(scheme(narrow), refute=False).reason.startswith("the limit: the board may be so narrow")


def test_a_gadget_that_takes_pieces_must_be_filled():
    """The plays are followed only where four gaps are left for each piece, so a bucket too small would need none."""
    small = changed(STOPPED, "4*T + 24", "4*T + 20", "4*T + 25", "4*T + 21", "4*T + 26", "4*T + 22")
    assert "a bucket is not dealt as many cells" in str(check_proof(scheme(small), proof()).faults[-1])
