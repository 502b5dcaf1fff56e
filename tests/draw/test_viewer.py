import json
from dataclasses import replace
from decimal import Decimal

import pytest
from browser import DESKTOP, PHONE, chromium, opened
from playwright.sync_api import expect
from shown import NAMES, TWO_CLEARS, TWO_CLEARS_PLAY, reduced

from reducer.draw import Viewer
from reducer.draw.moment import moment
from reducer.tetris import Game, Label, Placement


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def show(browser, tmp_path):
    def open_page(html, width=DESKTOP):
        (tmp_path / "viewer.html").write_text(html)
        return opened(browser, tmp_path / "viewer.html", width)

    return open_page


def groups(viewer):
    data = viewer.data()
    found = [[data["stretches"][index]["look"]["text"] for index in group["stretches"]] for group in data["groups"]]
    return data["groupsCaption"], [" ".join(group) for group in found], [group["sum"] for group in data["groups"]]


def test_groups_show_the_numbers_as_given():
    given = [Decimal(text) for text in ("0.5", "0.4", "0.4", "0.5", "0.6", "0.4")]
    viewer = Viewer(*reduced(), numbers=given, groups=[given[2:3] + given[4:], given[:2] + given[3:4]])
    assert groups(viewer) == ("Groups", ["0.5 0.4 0.5", "0.4 0.6 0.4"], ["1.4", "1.4"])


def test_a_cheating_play_shows_its_uneven_sums():
    viewer = Viewer(*reduced((1, 1, 1, 5, 6, 6), 10, ((3, 4), (0, 1, 2, 5))))
    assert groups(viewer) == ("Numbers that share columns", ["5 6", "1 1 1 6"], ["11", "9"])


def test_numbers_that_do_not_fit_the_game_are_not_shown():
    game, _ = reduced()
    assert groups(Viewer(game, numbers=[1, 2, 3], groups=[[1, 2, 3]]))[:2] == ("Numbers", ["5 4 4 5 6 4"])


@pytest.mark.parametrize("reduction", ["dhl2002", "two-pieces2024"])
def test_the_board_in_the_browser_is_that_of_the_pictures_forwards_and_backwards(show, reduction):
    game, play = reduced(reduction=reduction)
    pieces = [len(play), 0, len(play) - 3, 40, len(play) - 12, 1]
    script = """([game, pieces]) => {
        const board = new Board(game);
        const row = (y) => Array.from({ length: game.width }, (_, x) => board.at(x, y));
        const rows = () => JSON.stringify(Array.from({ length: game.height }, (_, y) => row(y)));
        return pieces.map((piece) => (board.goTo(piece), rows()));
    }"""
    with show(Viewer(game, play).html()) as page:
        boards = page.evaluate(
            f"(text) => ({script})(JSON.parse(text))", json.dumps([Viewer(game, play).data(), pieces])
        )
    for piece, rows in zip(pieces, boards, strict=True):
        assert json.loads(rows) == [*map(moment(game, play, piece).row, range(game.height))]


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_the_keyboard_steps_and_the_view_follows(show, width):
    game, play = reduced()
    with show(Viewer(game, play, piece=0).html(), width) as page:
        position, near = page.locator(".position"), page.locator(".follow")

        def press(key, piece):
            page.keyboard.press(key)
            expect(position).to_have_text(f"Piece {piece} of {len(play)}")

        expect(page.locator(".overview")).to_be_visible()
        press("ArrowRight", 1)
        assert "rows 0 to" in near.get_attribute("aria-label")
        press("ArrowDown", 2)
        expect(page.locator(".moves [aria-current=true]")).to_have_text("enter")
        assert near.get_attribute("aria-label").endswith(f"to {game.height - 1}")
        press("PageDown", 30)
        expect(page.locator(".number[aria-current=true]")).to_have_text("5")
        press("Shift+ArrowRight", 40)
        press("End", len(play))
        press("ArrowRight", len(play))
        expect(page.locator(".detail")).to_contain_text(f"{game.k} rows cleared")
        page.locator("input[type=range]").fill("77")
        expect(position).to_contain_text("Piece 77 ")


def test_play_runs_to_the_end_and_a_small_board_needs_no_overview(show):
    with show(Viewer(TWO_CLEARS, TWO_CLEARS_PLAY).html()) as page:
        page.get_by_role("button", name="Play").click()
        expect(page.locator(".position")).to_have_text("Piece 3 of 3")
        expect(page.locator(".moves button")).to_have_text(["enter", "R", "D4"])
        expect(page.locator(".claim")).to_contain_text("it wins")
        expect(page.locator(".overview")).to_be_hidden()


def test_a_no_shows_its_states_and_where_the_last_died(show):
    with show(Viewer(reduced()[0], alive=[1, 3, 1200, 2]).html(), PHONE) as page:
        expect(page.locator(".claim")).to_contain_text(
            "at most 1,200 states, and the last died at piece 4 (J, block of 5)"
        )
        expect(page.locator("canvas.alive")).to_be_visible()
        expect(page.locator(".detail")).to_contain_text("0 states alive")
        page.keyboard.press("ArrowLeft")
        expect(page.locator(".detail")).to_contain_text("2 states alive")


def test_an_illegal_play_says_so_and_text_stays_text(show):
    game = replace(TWO_CLEARS, name=NAMES[0], labels=(Label(0, 3, NAMES[1], 7),))
    with show(Viewer(game, (TWO_CLEARS_PLAY[0], Placement(moves="<b>"))).html()) as page:
        expect(page.locator("h1")).to_have_text(NAMES[0])
        expect(page.locator(".detail")).to_contain_text(NAMES[1])
        expect(page.locator(".claim")).to_contain_text("does not win: piece 2")


@pytest.mark.parametrize("play", [None, ()])
def test_an_empty_game_opens(show, play):
    with show(Viewer(Game(width=1, height=1, rows=(), pieces="", k=0), play).html()) as page:
        expect(page.locator(".side")).to_contain_text("1 x 1, 0 pieces")
        page.keyboard.press("ArrowDown")


def test_a_viewer_runs_inside_a_notebook(show):
    with show('<link rel="icon" href="data:,">' + Viewer(TWO_CLEARS, TWO_CLEARS_PLAY, piece=2)._repr_html_()) as page:
        expect(page.frame_locator("iframe").locator(".position")).to_have_text("Piece 2 of 3")
