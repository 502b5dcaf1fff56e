import random
from collections import Counter
from dataclasses import replace

import pytest
from chamber_games import ONE_ROOM, dug, scaled_down, solved
from counter_games import alone, mirrored
from known import ROOT

from reducer.board.moves import frame
from reducer.check import check_play
from reducer.reductions import load_reduction
from reducer.search import search
from reducer.search.chambers import STEPS, search_chambers
from reducer.search.chambers.panes import Panes
from reducer.system.budget import Budget


@pytest.mark.parametrize("without", [(), *((step,) for step in STEPS)])
def test_it_agrees_with_the_search_on_whole_boards(without):
    games = solved()[: 20 if without else None]
    assert min(Counter(expected for _, expected in games).values()) > len(games) / 5
    for game, expected in games:
        with scaled_down():
            outcome = alone(search_chambers, game, without)
        assert outcome.answer == expected, game
        assert expected == "no" or check_play(game, outcome.play).proves, game


def test_a_game_built_around_a_win_is_never_lost():
    rng = random.Random(1)
    for game in (dug(rng, 16, 5, 10) for _ in range(5)):
        with scaled_down():
            assert check_play(game, alone(search_chambers, game).play).proves, game


def test_the_stacked_buckets_are_unsound_since_a_door_takes_what_overflows():
    game = load_reduction(str(ROOT / "examples" / "drafts" / "stacked.py")).reduce([4, 4, 4, 4, 4, 6], 13)
    outcome = search(mirrored(game), engine="chambers")
    assert (outcome.answer, outcome.method) == ("yes", "chambers")


def test_a_pane_leaks_if_a_piece_can_get_under_it_by_another_way():
    def leaks(bottom):
        rows = ["....#", *[".##.#"] * 20, bottom]
        game = replace(ONE_ROOM, width=5, height=26, rows=rows)
        board = frame(game.rule_set, game.width, game.height)
        free = board.everything ^ board.pack(game.board)
        return [pane.leaks for pane in Panes(board, free, free & board.rows(0, 22), Budget()).at(8, 2)]

    assert leaks(".##.#") == [False, False]
    assert leaks("....#") == [True, True]


def test_wells_that_do_not_branch_are_left_to_the_search_on_wells():
    assert alone(search_chambers, load_reduction("dhl2002").reduce([5, 5, 5, 5, 6, 6], 16)) is None
    assert alone(search_chambers, replace(ONE_ROOM, hold=True)) is None
