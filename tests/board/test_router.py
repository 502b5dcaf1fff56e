"""The router against the checker, whose moves it does not share."""

import random
from dataclasses import replace

import pytest
from board_games import LETTERS
from variant_games import KINDS, one_piece

from reducer.board.router import Router
from reducer.check import check_play
from reducer.check.board import Board
from reducer.check.moves import Mover
from reducer.system.budget import Budget, OutOfBudget
from reducer.tetris import Game, Placement


@pytest.fixture(autouse=True)
def as_on_large_boards(monkeypatch):
    monkeypatch.setattr("reducer.board.router._FEW_CELLS", 0)


def candidates(mover):
    """Everywhere the piece lies inside the board or just beyond it, on filled cells too."""
    places = ((x + side, y, o) for x, o in mover.starts() for side in (-1, 0) for y in range(-1, mover.height + 2))
    return sorted({mover.cells(place): place for place in places}.items())


@pytest.mark.parametrize("kind", KINDS)
def test_every_placement_gets_a_route_that_the_checker_follows_and_nothing_else_does(kind):
    rng, routed, sealed = random.Random(kind), 0, 0
    for _ in range(200 if kind == "tables" else 60):
        game = one_piece(rng, kind)
        router, mover = Router(game), Mover(Board.of(game), game.rule_set, game.pieces)
        legal = mover.placements()
        for cells, at in candidates(mover):
            placement = router.route(game.pieces, cells)
            assert (placement is not None) == (cells in legal), (game, cells)
            if placement is not None:
                routed += 1
                assert placement.cells == cells and check_play(game, (placement,)).proves, (game, placement)
            elif mover.fits(at) and mover.fall(at) == at:
                sealed += 1
                assert not check_play(game, (Placement(cells),)).proves
    assert routed > 100 and sealed > 20


@pytest.mark.parametrize("kind", KINDS)
def test_long_plays_with_clears_are_routed_and_scored_as_on_whole_boards(kind):
    rng, cleared = random.Random(kind), 0
    for _ in range(25):
        game = one_piece(rng, kind)
        game = replace(game, height=game.height + 8, pieces="".join(rng.choices(LETTERS, k=30)), k=0, objective="rows")
        board, play, clears = Board.of(game), [], []
        for letter in game.pieces:
            if not (legal := Mover(board, game.rule_set, letter).placements()):
                break
            play.append(Placement(min(sorted(legal), key=lambda cells: sum(y for _, y in cells) + 3 * rng.random())))
            board, rows = board.fix(play[-1].cells)
            clears.append(rows)
        replay = check_play(game, tuple(play))
        assert (replay.fault, replay.cleared) == (None, tuple(clears)), game
        cleared += replay.score
    assert cleared > 50


def test_filled_cells_block_a_known_route_until_they_are_unfilled():
    router = Router(Game(width=4, height=9, rows=("#..#",) * 3, pieces="O", k=0))
    bottom, lid = ((1, 0), (1, 1), (2, 0), (2, 1)), [(1, 3), (2, 3)]
    assert router.route("O", bottom).moves == "D7"
    router.fill(lid)
    assert router.route("O", bottom) is None
    assert router.route("O", ((1, 4), (1, 5), (2, 4), (2, 5))).moves == "D3"
    router.unfill(lid)
    assert router.route("O", bottom).moves == "D7"
    assert router.route("T", bottom) is None


def test_a_tall_board_is_searched_once_for_each_kind_of_route(monkeypatch):
    searches = []
    backwards = Router._backwards
    monkeypatch.setattr(Router, "_backwards", lambda *given: searches.append(1) or backwards(*given))
    rows = ("..######", "...#####", "...#####") + ("#..####.",) * 2000
    game = Game(width=8, height=2010, rows=rows, pieces="O" * 900, k=0)
    play = tuple(Placement(((1, y), (1, y + 1), (2, y), (2, y + 1))) for y in range(0, 1800, 2))
    assert check_play(game, play).proves and len(searches) == 1


def test_a_search_stops_when_the_budget_ends():
    router = Router(Game(width=4, height=9, rows=(), pieces="O", k=0), Budget(timeout=0))
    with pytest.raises(OutOfBudget):
        router.route("O", ((1, 0), (1, 1), (2, 0), (2, 1)))


def test_small_games_share_routes_only_on_the_same_board_under_the_same_rules(monkeypatch):
    monkeypatch.undo()
    game, cells = Game(width=4, height=9, rows=("#..#",) * 3, pieces="O", k=0), ((1, 0), (1, 1), (2, 0), (2, 1))
    changes = [{}, {"height": 8}, {"rules": "20g"}, {"entry": "anywhere"}, {"rows": ("##.#", "#..#", "#..#")}, {}]
    routes = [Router(replace(game, **change)).route("O", cells) for change in changes]
    assert [route and route.moves for route in routes] == ["D7", "D6", "", "@1:0 D7", None, "D7"]
