from dataclasses import replace

import pytest

from reducer.check import check_play, complete_play
from reducer.check.play import _MOST_WINS, _wins, replay
from reducer.system.budget import Budget
from reducer.tetris import RULES, Game, Placement

TUCK = Game(width=4, height=8, rows=("..##", "...#", "...#"), pieces="OO", k=1, objective="pieces")
SHAFT = Game(width=4, height=14, rows=("###.",) * 8, pieces="II", k=8)
DOWN_THE_SHAFT = Placement(((3, 0), (3, 1), (3, 2), (3, 3)))


def moves(*trajectories):
    return tuple(Placement(moves=trajectory) for trajectory in trajectories)


def test_a_replay_tells_where_each_piece_went_and_what_it_cleared():
    replay = check_play(SHAFT, moves("D C R2 D10", "D2 A R2 D10"))
    assert (replay.proves, replay.score) == (True, 8)
    assert replay.cells == (DOWN_THE_SHAFT.cells,) * 2
    assert replay.cleared == ((0, 1, 2, 3),) * 2


@pytest.mark.parametrize("trajectory", ["L D6 R", "l d6 r", "LD6R", "L, D6, R", "L1 D2 D4 R0 R"])
def test_ways_to_write_a_trajectory(trajectory):
    assert check_play(TUCK, moves(trajectory)).proves


@pytest.mark.parametrize(
    ("trajectory", "fault"),
    [
        ("L2 D5", "piece 1 (O): move 1, L2, is blocked after 1: the piece cannot move left from (0,6)"),
        ("D6", "move 1, D6, is blocked after 3"),
        ("L D4 R", "move 3, R, is blocked:"),
        ("L D4", "where it can still move down"),
        ("C D3", "never turns"),
        ("U", "its moves hold 'U'"),
        ("D-1", "its moves hold '-'"),
        ("D1000", "a count that no 4 x 8 board needs"),
        ("D" + "9" * 5000, "5000 digits"),
    ],
)
def test_the_first_illegal_move_is_named(trajectory, fault):
    assert fault in check_play(TUCK, moves(trajectory)).fault


def test_a_piece_may_turn_full_circle_but_not_for_ever():
    game = replace(TUCK, pieces="T")
    assert check_play(game, moves("D C4 D3")).proves
    assert "no 4 x 8 board needs" in check_play(game, moves("D C4000000000 D3")).fault


@pytest.mark.parametrize(
    ("cells", "fault"),
    [
        (((1, 0), (2, 0), (1, 1)), "3 cells"),
        (((1, 0), (1, 0), (1, 1), (2, 1)), "not the shape"),
        (((2, 0), (3, 0), (2, 1), (3, 1)), "covers a filled cell"),
        (((1, -1), (2, -1), (1, 0), (2, 0)), "outside the board"),
        (((0, 4), (1, 4), (0, 5), (1, 5)), "can still move down"),
    ],
)
@pytest.mark.parametrize("rules", ["instantaneous", "hard-drop"])
def test_bad_cells(rules, cells, fault):
    assert fault in check_play(replace(TUCK, rules=rules), (Placement(cells),)).fault


def test_cells_alone_must_be_reachable_under_the_rules():
    play = (Placement(((2, 1), (1, 0), (2, 0), (1, 1))),)
    assert complete_play(TUCK, play)[0].moves == "L D6 R"
    assert "no straight drop" in check_play(replace(TUCK, rules="hard-drop"), play).fault
    assert "no trajectory" in check_play(replace(TUCK, rows=("#.##", "#..#", "#..#")), play).fault


def test_a_route_that_served_before_is_not_taken_on_trust():
    sealed = Game(width=5, height=12, rows=("####.", "..##.", "..##."), pieces="OO", k=2, objective="pieces")
    above, inside = (Placement(((0, y), (0, y + 1), (1, y), (1, y + 1))) for y in (3, 0))
    assert check_play(sealed, (above, inside)).fault.startswith("piece 2 (O): no trajectory")


def test_cells_and_moves_must_agree():
    assert "but its cells are" in check_play(TUCK, (Placement(((1, 3), (1, 4), (2, 3), (2, 4)), "L D6 R"),)).fault


def test_hard_drop_takes_cells_only():
    game = replace(SHAFT, rules="hard-drop")
    assert check_play(game, (DOWN_THE_SHAFT,) * 2).proves
    assert "cells only" in check_play(game, moves("D C R2 D8")).fault
    assert "cells only" in check_play(game, (replace(DOWN_THE_SHAFT, moves="D C R2 D8"),)).fault


def test_under_20g_the_falls_are_implied():
    game = replace(TUCK, rules="20g")
    assert check_play(game, moves("L R")).proves
    assert "falls are implied" in check_play(game, moves("L D R")).fault


def test_srs_takes_the_first_kick_that_fits():
    rows = ("##....", "#.....", "#.####", "#..###", "#.####")
    game = Game(width=6, height=10, rows=rows, pieces="T", k=3, rules="srs")
    triple = moves("R D5 L C")
    assert check_play(game, triple).cleared == ((0, 1, 2),)
    assert not check_play(replace(game, rules="instantaneous"), (Placement(check_play(game, triple).cells[0]),)).proves


def test_objectives():
    play = (DOWN_THE_SHAFT,) * 2
    assert check_play(replace(SHAFT, objective="tetrises", k=2), play).proves
    assert check_play(replace(SHAFT, objective="tetrises", rows=("###.",) * 7), play).score == 1
    assert check_play(replace(SHAFT, objective="pieces", k=2), play[:1]).fault.endswith("1 of the 2 pieces needed")
    assert check_play(replace(SHAFT, k=0), ()).proves


def test_a_piece_over_the_limit_counts_for_nothing_and_ends_the_play():
    game = Game(width=4, height=8, rows=("###.",), pieces="II", k=1, limit=2)
    assert check_play(replace(game, limit=3), (DOWN_THE_SHAFT,)).proves
    assert "reaches 0 of the 1 rows needed; piece 1 leaves" in check_play(game, (DOWN_THE_SHAFT,)).fault
    assert "after a loss" in check_play(replace(game, k=0), (DOWN_THE_SHAFT, *moves("D4"))).fault


def test_what_was_reached_before_a_loss_counts():
    game = Game(width=4, height=8, rows=(), pieces="IO", k=1, limit=1)
    assert check_play(game, moves("D7", "D6")).proves


def test_no_entry_for_a_piece_that_cannot_enter_or_does_not_exist():
    assert "no room to enter" in check_play(Game(width=3, height=8, rows=(), pieces="I", k=0), moves("")).fault
    assert "3 entries but the queue has 2" in check_play(SHAFT, (DOWN_THE_SHAFT,) * 3).fault


def test_completing_leaves_an_illegal_rest_as_it_is():
    play = complete_play(SHAFT, (DOWN_THE_SHAFT, *moves("L9")))
    assert play[0].moves and play[1:] == moves("L9")


@pytest.mark.parametrize("moves", ["", "D", "D3", "D6", "D7", "L D6 R", "@1:0 D6", "nonsense"])
def test_a_lying_adviser_gets_no_illegal_play_through(moves):
    sealed = Game(width=4, height=8, rows=("###.", "#..#", "#..#"), pieces="O", k=2)
    play = (Placement(((1, 0), (1, 1), (2, 0), (2, 1))),)
    for rules in RULES:
        found = replay(replace(sealed, rules=rules), play, lambda *_: ([moves] * 2, ""), Budget())
        assert found.fault.startswith("piece 1 (O): ") and found.score == 0


def test_a_slide_in_one_step_still_meets_towers_and_walls():
    game = Game(width=12, height=6, rows=("..#.........",) * 3, pieces="O", k=1, objective="pieces")
    assert check_play(game, moves("D L5 D3")).proves
    assert "blocked after 2" in check_play(game, moves("D2 L5 D2")).fault
    assert "blocked after 5" in check_play(game, moves("L6 D4")).fault


@pytest.mark.parametrize(
    ("holds", "order"),
    [
        ("0000", (0, 1, 2, 3)),
        ("1000", (1, 2, 3, 0)),
        ("1111", (1, 0, 2, 3)),
        ("0101", (0, 2, 3, 1)),
        ("0001", (0, 1, 2, 3)),
    ],
)
def test_the_order_that_a_hold_gives(holds, order):
    game = Game(width=6, height=30, rows=(), pieces="IOTL", k=4, objective="pieces", rules="20g", hold=True)
    play = tuple(Placement(moves="", hold=hold == "1") for hold in holds)
    replay = check_play(game, play)
    assert replay.proves and replay.pieces == order
    assert [entry.hold for entry in complete_play(game, play)] == [entry.hold for entry in play]
    assert check_play(replace(game, hold=False), play).proves == (holds == "0000")
    assert "5 entries but the queue has 4" in check_play(game, (*play, play[0])).fault


def test_entering_anywhere():
    game = Game(width=6, height=4, rows=(".#####",) * 4, pieces="I", k=4, rules="srs", entry="anywhere")
    assert complete_play(game, (Placement(((0, 0), (0, 1), (0, 2), (0, 3))),))[0].moves == "@-1:1"
    assert check_play(game, moves("@0:3")).proves
    assert "cannot enter at @1:3" in check_play(game, moves("@1:3")).fault
    assert "no room to enter at the centre" in check_play(game, moves("")).fault
    assert "every piece enters at the centre" in check_play(replace(game, entry="centre"), moves("@0:3")).fault
    assert "cannot enter" in check_play(replace(game, rows=(), pieces="O"), moves("@0:1 D2")).fault


def test_a_half_turn_is_no_move_of_the_built_in_rules():
    assert "do not have" in check_play(SHAFT, moves("D F")).fault


def test_the_limit_before_the_clear_and_the_objective_empty():
    game = Game(width=4, height=12, rows=(), pieces="IOOI", k=3, objective="empty", limit=0)
    assert check_play(game, moves("D11")).score == 1
    assert check_play(replace(game, loss="before-clear"), moves("D11")).score == 0
    play = moves("D11", "L D10", "R D10", "D11")
    assert check_play(replace(game, limit=2, loss="before-clear"), play).proves
    assert "2 of the 3 empty boards" in check_play(replace(game, limit=None), play[:3]).fault


def test_entries_with_only_moves_and_with_only_cells_can_be_mixed():
    game = replace(SHAFT, pieces="III", rows=("###.",) * 12, height=18, k=12)
    assert check_play(game, (*moves("d c,r2 d14"), DOWN_THE_SHAFT, *moves("D C R2 D14"))).proves
    assert "piece 1 (I): move 2" in check_play(game, (*moves("D L9"), DOWN_THE_SHAFT)).fault
    assert "piece 2 (I): the entry has neither" in check_play(game, (DOWN_THE_SHAFT, Placement(), DOWN_THE_SHAFT)).fault


@pytest.mark.parametrize("start", ["@", "@1", "@1:", "@:0", "@-:0", "@1:4", "@1:00", "@1;0", "D @1:0", "@1:0 @1:0"])
def test_a_start_that_is_not_well_formed(start):
    game = Game(width=6, height=4, rows=(), pieces="II", k=0, entry="anywhere")
    assert "its moves hold '@'" in check_play(game, moves(start, "0 D3")).fault


def test_a_count_does_not_run_on_into_the_next_entry():
    assert "piece 2 (O): its moves hold '0'" in check_play(TUCK, moves("D3", "0 D")).fault
    assert check_play(TUCK, moves("L\u00a0D6\tR\n")).proves


def test_what_is_remembered_of_one_game_says_nothing_of_another():
    game, play = Game(width=4, height=8, rows=("##..",) * 2, pieces="O", k=2), moves("R D6")
    assert check_play(game, play).proves
    others = [{"rows": ("#.#.",) * 2}, {"height": 9}, {"rules": "20g"}, {"pieces": "T"}, {"k": 3}, {"pieces": ""}]
    assert not any(check_play(replace(game, **change), play).proves for change in others)
    spoiled = [{"moves": "R D5"}, {"cells": ((0, 2), (0, 3), (1, 2), (1, 3))}, {"hold": True}]
    assert not any(check_play(game, (replace(play[0], **change),)).proves for change in spoiled * 2)
    empty = replace(game, rows=(), k=0)
    assert check_play(empty, play).cells != check_play(replace(empty, width=6), play).cells


def test_the_remembered_wins_stay_bounded_after_two_threads_took_the_last_place():
    _wins().clear()
    _wins().update(dict.fromkeys(range(_MOST_WINS + 1)))
    assert check_play(SHAFT, moves("D C R2 D10", "D2 A R2 D10")).proves
    assert len(_wins()) == 1


def test_the_first_kick_that_fits_is_taken_though_a_later_one_fits_too():
    game = Game(width=6, height=10, rows=(), pieces="T", k=0, rules="srs")
    assert check_play(game, moves("D2 C D5")).cells == (((2, 0), (2, 1), (2, 2), (3, 1)),)


def test_a_drop_is_straight_and_needs_cells_and_room_at_the_centre():
    def dropped(game, entry, advice):
        return replay(replace(game, rules="hard-drop"), (entry,), lambda *_: ([advice], ""), Budget()).fault

    assert "its moves hold 'R'" in dropped(TUCK, Placement(((1, 0), (1, 1), (2, 0), (2, 1))), "@0:0 R")
    assert "cells only" in dropped(TUCK, Placement(), "@0:0")
    tower = Game(width=6, height=2, rows=("..#...",) * 2, pieces="O", k=0)
    assert "no room to enter" in dropped(tower, Placement(((0, 0), (0, 1), (1, 0), (1, 1))), "@0:0")


def test_a_piece_cannot_be_kicked_through_the_ceiling():
    assert "cannot turn" in check_play(replace(SHAFT, k=0), moves("C")).fault


def test_under_20g_a_slide_above_the_stack_falls_too():
    game = Game(width=8, height=8, rows=("...##...",), pieces="O", k=0, rules="20g")
    assert check_play(game, moves("L2")).cells == (((1, 0), (1, 1), (2, 0), (2, 1)),)


def test_an_illegal_entry_and_those_after_it_score_nothing():
    assert check_play(SHAFT, (replace(DOWN_THE_SHAFT, hold=True), DOWN_THE_SHAFT)).score == 0
