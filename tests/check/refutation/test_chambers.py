"""The argument "chambers": true ones are accepted, and no forgery or broken search gets a wrong no past it."""

from dataclasses import replace
from functools import cache

import pytest
from chamber_games import ONE_ROOM, scaled_down, solved
from counter_games import alone, logged
from refutations import fault, rebound

from reducer.search.chambers import search_chambers
from reducer.search.chambers.corridor import Corridor
from reducer.search.chambers.panes import Panes
from reducer.search.chambers.rooms import Rooms
from reducer.search.chambers.walk import PrefixWalk

LOST = replace(ONE_ROOM, pieces=ONE_ROOM.pieces.replace("JLL", "LJL"))


@cache
def refutation(game):
    with scaled_down():
        return logged(game, alone(search_chambers, game, log=True))


def test_every_no_is_certified():
    for game in [LOST, *(game for game, answer in solved() if answer == "no")]:
        assert fault(game, refutation(game)) is None, game


def test_a_lost_ending_is_certified():
    game = replace(ONE_ROOM, pieces=ONE_ROOM.pieces[:-1] + "T")
    lines = refutation(game)
    assert lines[1] == {"argument": "ending"}
    assert fault(game, lines) is None


def forged(game=LOST, windows=lambda dead: dead, **changes):
    header, name, claim, steps, *dead = rebound(refutation(LOST), game)
    dead = windows(dead)
    return fault(game, [header, name, claim, steps | {"windows": len(dead)} | changes, *dead])


def is_late(dead):
    return "*" in dead["window"]["picture"]


def changed(late, change):
    return lambda windows: [change(dead) if is_late(dead) == late else dead for dead in windows]


def in_window(**changes):
    return lambda dead: dead | {"window": dead["window"] | changes}


@pytest.mark.parametrize(
    ("forgery", "why"),
    [
        ({"corridor": []}, "might lie"),
        ({"split": 0}, "might lie"),
        ({"margins": [3]}, "might lie"),
        ({"alive": [1]}, "states are alive"),
        ({"windows": lambda dead: [one for one in dead if not is_late(one)]}, "might lie"),
        ({"windows": changed(True, lambda dead: dead | {"earlier": ""})}, "no case for"),
        ({"windows": changed(True, lambda dead: dead | {"earlier": "JLO"})}, "might lie"),
        ({"windows": changed(True, in_window(split=None))}, "no cases"),
        ({"windows": changed(False, in_window(split=None))}, "no cases"),
        ({"windows": changed(False, lambda dead: dead | {"letters": "IJLOSTZ"})}, "no case for"),
    ],
)
def test_a_forgery_fails_at_its_step(forgery, why):
    """Even once the true windows are remembered."""
    assert forged() is None
    assert why in forged(**forgery)


def test_a_proof_needs_its_dead_windows():
    def stripped(header, name, claim, steps, *dead):
        late = list(filter(is_late, dead))
        return [header, name, claim, steps | {"windows": len(late)}, *late]

    assert any(fault(game, stripped(*refutation(game))) for game, answer in solved() if answer == "no")


def test_a_win_with_granted_moves_alone_is_refuted_by_doubting_a_placement():
    rows = (".#..#.##", ".#..#..#", ".#.....#", ".#....##")
    game = replace(ONE_ROOM, height=8, rows=rows, pieces="OSOOI", k=4)
    header, name, claim, steps, *dead = refutation(game)
    assert fault(game, [header, name, claim, steps, *dead]) is None
    assert "whole prefix" in fault(game, [header, name, claim, steps | {"doubted": [], "alive": [99] * 4}, *dead])


def test_no_refutation_fits_the_game_that_is_won():
    everywhere = [[x, y] for x in range(LOST.width) for y in range(LOST.height)]
    generous = {"corridor": everywhere, "alive": [10**6] * len(LOST.pieces)}
    assert forged(**generous) is None
    assert "can take the whole prefix" in forged(ONE_ROOM, **generous)


def _wrapped(owner, name, change):
    original = getattr(owner, name)
    return owner, name, lambda *arguments: change(original, *arguments)


def _banning_all(original, walk):
    walk._legal = lambda *_: ()
    return original(walk)


BREAKS = {
    "no piece can come late": (Panes, "too_late", lambda *_: True),
    "late types come early": _wrapped(
        Panes, "too_late", lambda f, panes, piece, one, all_, _: f(panes, piece, one, all_[:1], all_)
    ),
    "a type is left out": _wrapped(
        Panes, "uncovered", lambda f, panes, pane, filled, letters: f(panes, pane, filled, letters[:1])
    ),
    "a piece in the corridor shuts all off": (Corridor, "shut_off", lambda _, panes, *__: panes.wells),
    "a room has one move": _wrapped(Rooms, "_placements", lambda f, *arguments: f(*arguments)[-1:]),
    "legal moves are banned": _wrapped(PrefixWalk, "with_exact_moves", _banning_all),
}


@pytest.mark.parametrize("name", BREAKS)
def test_a_broken_step_gets_no_wrong_no_certified(name, monkeypatch):
    games = [game for game, answer in solved() if answer == "yes"][:6]
    monkeypatch.setattr(*BREAKS[name])
    with scaled_down():
        outcomes = [(game, alone(search_chambers, game, log=True)) for game in games]
    wrong = [(game, outcome) for game, outcome in outcomes if outcome and outcome.answer == "no"]
    assert wrong
    assert all(fault(game, logged(game, outcome)) for game, outcome in wrong)
