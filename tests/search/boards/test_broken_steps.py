"""Break each step so that the search says no wrongly, and see that the no cannot be certified.

Each fault takes the function that it replaces as its first argument.
"""

import pytest
from board_games import mixed
from refutations import fault

from reducer.formats.refutation import FORMAT, binding
from reducer.search import search
from reducer.search.boards import STEPS, UNCHECKED_STEPS, engine
from reducer.search.boards.kernel import counts, depth_first, moves
from reducer.search.decide import decide
from reducer.search.effort import Effort
from reducer.search.outcome import Argument, Outcome
from reducer.system.budget import Budget
from reducer.tetris import Game

TUCK = Game(width=5, height=9, rows=("#....", "....#", "....#"), pieces="OO", k=2)

FORGED = [{"alive": [1, 99, 999]}].copy

FAULTS = {
    "cell-count": (counts, "_can_clear_cheapest", lambda f, s, rows, left: f(s, rows, left - 1)),
    "walls": (counts, "_splits_evenly", lambda f, s: f(s) and s.filled % 2 == 0),
    "tilings": (counts, "can_tile_rows", lambda f, s, rows, pieces: f(s, rows, pieces - 1)),
    "drops": (moves, "_drop", lambda f, s, letter: f(s, letter) and False),
    "ordering": (depth_first, "drop_least", lambda f, *arguments: None),
    "transpositions": (depth_first, "remember", lambda f, s: f(s) and s.alive[s.index] == 0),
    "sharing": (engine, "_remembered", lambda f, *_: Outcome("no", "boards", argument=Argument("boards", FORGED))),
}


def test_every_step_that_prunes_is_broken_here():
    assert set(FAULTS) == set(STEPS) - {"beam"}  # a beam only ever finds wins


@pytest.mark.parametrize("step", FAULTS)
def test_a_wrong_no_is_not_certified(step, interpreted, monkeypatch):
    winnable, (owner, name, broken) = [game for game, answer in mixed() if answer == "yes" and game.k], FAULTS[step]
    winnable.append(TUCK)
    sound = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments: broken(sound, *arguments))
    game = next(game for game in winnable if search(game, engine="boards").answer == "no")
    outcome = decide(game, Effort(Budget()), "boards", UNCHECKED_STEPS, log=True)
    if outcome.answer == "no":
        header = [{"format": FORMAT, "game": binding(game)}, {"argument": "boards"}]
        assert "boards: " in fault(game, [*header, *outcome.argument.lines()])
    else:
        assert outcome.answer == "yes" and step in UNCHECKED_STEPS
