from dataclasses import replace

import pytest
from spare_games import NO, SMALLEST_NO, YES, draft, mirrored

from reducer.check import check_play
from reducer.reductions import load_reduction
from reducer.search import search
from reducer.search.effort import Effort
from reducer.search.outcome import Unsuited
from reducer.search.spare import STEPS, search_spare
from reducer.search.spare.debts import Credit, Debt
from reducer.search.spare.finder import Finder
from reducer.search.spare.lanes import cut
from reducer.search.task import Cache, Task
from reducer.system.budget import Budget
from reducer.tetris import Game


def found(game):
    return Finder(game, len(game.board) - game.k, Effort(Budget())).find(8)


@pytest.mark.parametrize("turned", [lambda game: game, mirrored])
def test_a_goal_that_is_one_lower_is_reached_by_a_cheat(turned):
    outcome = search(turned(draft("goal_one_lower", SMALLEST_NO)), engine="spare")
    assert (outcome.answer, outcome.method) == ("yes", "spare")


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("journal2004", lambda game: replace(game, pieces=game.pieces + "I")),
        ("journal2004", lambda game: replace(game, k=game.k - 2)),
        ("journal2004", lambda game: replace(game, hold=True)),
        ("dhl2002", lambda game: replace(game, hold=True)),
    ],
    ids=["a spare I", "two rows given up", "a hold", "a held piece that fills a patch"],
)
def test_a_game_that_is_lost_as_it_stands_is_won_with_more_freedom(name, change):
    game = load_reduction(name).reduce(*NO)
    assert found(game) is None
    assert check_play(change(game), found(change(game))).proves


@pytest.mark.parametrize("rules", ["hard-drop", "instantaneous", "srs"])
def test_an_honest_win_is_found_too(rules):
    game = replace(draft("capped_shaft", YES), rules=rules)
    assert check_play(game, found(game)).proves


def test_the_finder_never_says_no_and_each_step_has_a_switch():
    game = draft("capped_shaft", NO)
    assert search(game, engine="spare", without=["lanes"]).method == "spare"
    with pytest.raises(Unsuited, match="no win by giving up rows"):
        search_spare(Task(game, Effort(Budget()), ["stranded"], Cache(), None))
    with pytest.raises(Unsuited, match="no step applies"):
        search_spare(Task(game, Effort(Budget()), STEPS, Cache(), None))


def test_walls_join_the_side_that_makes_lanes_alike():
    assert cut(("#..#..#.#", "#.##.##.#")) == [range(3), range(3, 6), range(6, 9)]
    assert cut(("#.#..#..#", "#.##.##.#")) == [range(3), range(3, 6), range(6, 9)]


@pytest.mark.parametrize(
    ("rows", "leftovers", "holes", "can_pay"),
    [
        (1, "", [(0, 2), (3, 2)], True),
        (1, "", [(0, 2), (0, 3)], False),
        (0, "I", [(1, 0), (1, 2), (1, 3), (1, 7)], True),
        (0, "I", [(1, 0), (2, 2)], False),
        (0, "O", [(1, 6), (2, 0), (1, 0), (2, 6)], True),
        (0, "O", [(1, 0), (1, 2), (1, 6)], False),
        (1, "I", [(1, 0), (2, 2), (1, 5)], True),
    ],
)
def test_holes_are_paid_by_a_row_or_by_a_piece_stretched_over_cleared_rows(rows, leftovers, holes, can_pay):
    credit = Credit(Game(width=5, height=12, rows=("....#",) * 8, pieces="O" * 8, k=8 - rows), rows, leftovers)
    assert bool(credit.pay(Debt(), tuple(holes), 0)) == can_pay
