import math
from collections import Counter
from dataclasses import replace

import pytest
from spare_games import NO, YES, draft, mirrored, shafted_games, winnable_boards

from reducer.board.turns import Turns
from reducer.check import check_play
from reducer.reductions import load_reduction
from reducer.search.effort import Effort
from reducer.search.outcome import Unsuited
from reducer.search.spare.exhaust import Exhaustion
from reducer.search.spare.finder import Finder
from reducer.search.spare.stranded import Shaft
from reducer.system.budget import Budget
from reducer.tetris import Game, Variant
from reducer.tetris.rotation import rules_from_dict


def exhausted(game):
    return Exhaustion(game, Effort(Budget())).run(math.inf)


def test_no_board_that_can_be_won_is_hopeless_and_many_others_are():
    seen = Counter()
    for game, x in shafted_games():
        frame = Turns(game).frame
        for (rows, queue, need), wins in winnable_boards(game).items():
            seen[wins, Shaft(frame, x).hopeless(frame.pack(rows), queue, need)] += 1
    assert not seen[True, True]
    assert seen[True, False] > 200 and seen[False, True] > 200


def test_the_answer_is_that_of_the_search_without_the_step():
    answers = Counter()
    for game, _ in shafted_games():
        outcome = exhausted(game)
        assert (outcome.answer == "yes") == any(winnable_boards(game).values()), game
        assert outcome.answer == "no" or check_play(game, outcome.play).proves
        answers[outcome.answer] += 1
    assert min(answers["yes"], answers["no"]) > 15


@pytest.mark.parametrize("turned", [lambda game: game, mirrored])
def test_a_capped_shaft_is_decided(turned):
    assert exhausted(turned(draft("capped_shaft", NO))).answer == "no"
    game = turned(draft("capped_shaft", YES))
    assert check_play(game, exhausted(game).play).proves


def test_no_board_of_a_long_cheating_play_is_hopeless():
    tight = load_reduction("temprano2015").reduce(*NO)
    game = replace(tight, pieces=tight.pieces + "I")
    frame, board, need = Turns(game).frame, Turns(game).start, game.k
    for played, placement in enumerate(Finder(game, 0, Effort(Budget())).find(16)):
        assert not Shaft(frame, 9).hopeless(board, game.pieces[played:], need)
        board, cleared = frame.clear(board | sum(1 << frame.index(*cell) for cell in placement.cells))
        need -= len(cleared)
    assert need == 0


def test_a_search_that_is_stopped_goes_on_where_it_was():
    game = draft("capped_shaft", NO)
    exhaustion = Exhaustion(game, Effort(Budget()))
    assert exhaustion.run(2) is None
    assert exhaustion.run(math.inf) == exhausted(game)


JUMPS = rules_from_dict({"base": "srs", "kicks": {"T": {"0R": [[4, 0]]}}}, "jumps")


@pytest.mark.parametrize(
    ("change", "obstacle"),
    [
        (lambda game: replace(game, hold=True), "held piece"),
        (Variant(rotation=JUMPS).apply, "jump a wall"),
        (lambda game: replace(game, objective="tetrises", k=1), "objective"),
    ],
)
def test_the_step_turns_itself_off_where_it_is_unsound(change, obstacle):
    with pytest.raises(Unsuited, match=obstacle):
        exhausted(change(Game(width=5, height=8, rows=("..##.",) * 4, pieces="OOI", k=4)))
