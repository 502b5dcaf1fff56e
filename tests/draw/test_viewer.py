import json
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import pytest
from browser import DESKTOP, PHONE, browsers, opened
from playwright.sync_api import expect
from shown import NAMES, TWO_CLEARS, TWO_CLEARS_PLAY, reduced

from reducer.draw import Picture, Viewer, steps
from reducer.draw.moment import moment
from reducer.search import search
from reducer.tetris import Game, Label, Placement, Variant


@pytest.fixture(scope="module")
def browser():
    with browsers() as tab_of:
        yield tab_of("chromium")


@pytest.fixture
def show(browser, tmp_path):
    def open_page(html, size=DESKTOP):
        (tmp_path / "viewer.html").write_text(html)
        return opened(browser, tmp_path / "viewer.html", size)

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


def boards_match(page, viewer, pieces):
    """Whether the board in the browser is that of the pictures at each piece, but for pieces that the page lacks."""
    script = """(text) => {
        const [game, pieces] = JSON.parse(text);
        const board = new Board(game);
        const row = (y) => Array.from({ length: game.width }, (_, x) => board.at(x, y));
        const rows = () => Array.from({ length: game.height }, (_, y) => row(y));
        return JSON.stringify(pieces.map((piece) => (board.goTo(piece, true), board.goTo(piece), rows())));
    }"""
    data = viewer.data()
    moments = (moment(viewer.game, viewer.play, piece) for piece in pieces)
    grey = dict.fromkeys(range(1, data["first"] + 1), -1)
    boards = [[[grey.get(cell, cell) for cell in now.row(y)] for y in range(data["height"])] for now in moments]
    return json.loads(page.evaluate(script, json.dumps([data, pieces]))) == boards


HELD = Game(width=4, height=6, rows=(), pieces="SOOI", k=2, objective="empty", hold=True, rules="srs")
HELD_PLAY = (Placement(moves="L D4", hold=True), Placement(moves="R D4"), Placement(moves="D5"))


def test_the_board_in_the_browser_is_that_of_the_pictures_forwards_and_backwards(show):
    with show(Viewer(TWO_CLEARS).html()) as page:
        for reduction in ("dhl2002", "two-pieces2024"):
            game, play = reduced(reduction=reduction)
            assert boards_match(page, Viewer(game, play), [len(play), 0, len(play) - 3, 40, len(play) - 12, 1])
        table = str(Path(__file__).parents[2] / "examples" / "rules" / "jstris180.toml")
        small = Game(width=5, height=7, rows=("##..#",), pieces="STLJI", k=3, limit=5)
        for variant in (Variant(table, hold=True), Variant("20g", "anywhere", "before-clear"), Variant("hard-drop")):
            game = replace(variant.apply(small), k=2)
            play = search(game, engine="plain").play
            assert boards_match(page, Viewer(game, play), [len(play), *range(len(play))])


def test_a_hold_shows_the_piece_that_is_played_and_the_one_that_is_held(show):
    with show(Viewer(HELD, HELD_PLAY, piece=1).html()) as page:
        expect(page.locator(".side")).to_contain_text("srs with a hold: empty the board 2 times")
        expect(page.locator(".claim")).to_contain_text("it wins")
        expect(page.locator(".detail")).to_contain_text("O ")
        expect(page.locator(".held")).to_have_text("S (the hold was just used)")
        page.keyboard.press("End")
        expect(page.locator(".detail")).to_contain_text("I ")
        expect(page.locator(".held")).to_have_text("S")
    text = Picture(HELD, HELD_PLAY, piece=2).text()
    assert "piece 2 of 3: O, by R D4, clears 2 rows, holding S" in text
    assert "0 ooOO" in text


@pytest.mark.parametrize(("holds", "held"), [("0000", "----"), ("1000", "SSS-"), ("0110", "-OI-"), ("1111", "SZI-")])
def test_the_held_piece_follows_every_swap(holds, held):
    game = Game(width=4, height=20, rows=(), pieces="SOZI", k=4, objective="pieces", hold=True, rules="srs")
    play = ()
    for hold in map(int, holds):
        tries = ((*play, Placement(moves=f"D{depth}", hold=bool(hold))) for depth in range(20))
        play = next(one for one in tries if len(moment(game, one).replay.cells) == len(one))
    assert "".join(step[-1][0] if step[-1] else "-" for step in Viewer(game, play).data()["steps"]) == held


def test_a_page_holds_the_part_of_a_long_play_around_its_piece_and_says_so(show, monkeypatch):
    monkeypatch.setattr(steps, "MAX_STEPS", 20)
    game, play = reduced()
    viewer = Viewer(game, play, piece=len(play) - 15)
    with show(viewer.html()) as page:
        first, last = len(play) - 25, len(play) - 5
        expect(page.locator(".claim")).to_contain_text(f"holds pieces {first + 1} to {last} of the {len(play)}")
        page.keyboard.press("Home")
        expect(page.locator(".position")).to_have_text(f"Piece {first} of {len(play)}")
        page.keyboard.press("End")
        expect(page.locator(".detail")).to_contain_text(f"{game.k - 20} rows cleared")
        assert boards_match(page, viewer, [last, first + 1, first + 9])


def test_blocks_bear_the_numbers_as_given_and_equal_ones_differ_in_colour():
    game, _ = reduced((8, 8, 8, 8, 10, 10), 26, ((0, 1, 4), (2, 3, 5)))
    for given in ([4, 4, 4, 4, 5, 5], [*map(Decimal, ["0.4"] * 4 + ["0.5"] * 2)]):
        blocks = [one for one in Viewer(game, numbers=given).data()["stretches"] if one["look"]]
        assert [one["text"] for one in blocks] == [f"block of {number}" for number in given]
        assert [one["look"]["text"] for one in blocks] == [*map(str, given)]
        assert len({one["look"]["colour"] for one in blocks}) == 6


def test_a_no_without_states_says_so_and_only_a_winning_play_is_called_a_cheat():
    assert "no play wins" in Viewer(TWO_CLEARS, finding="no").data()["claim"]
    assert Viewer(TWO_CLEARS).data()["claim"] is None
    assert "does not win" in Viewer(TWO_CLEARS, TWO_CLEARS_PLAY[:1], finding="no-became-yes").data()["claim"]


def test_a_no_without_a_chart_says_why():
    long = replace(TWO_CLEARS, pieces="O" * 100_001)
    assert "in a queue of more than 100,000 pieces" in Viewer(long, finding="no").data()["claim"]
    assert "no chart" not in Viewer(long, alive=[1]).data()["claim"]


def test_a_mismatch_of_a_map_gives_its_reason_and_the_ledger():
    data = Viewer(*reduced(), finding="bad-backward-map", reason="group 1 sums to 13").data()
    assert "backward map reads no groups" in data["claim"]
    assert (data["bad"], data["facts"], len(data["ledger"]["rows"])) == (True, ("Group 1 sums to 13.",), 6)


def test_a_cause_names_a_held_piece_by_its_number_in_the_play():
    game = replace(HELD, rows=("##..",), pieces="IOOO", objective="rows", k=1, rules="hard-drop", height=12)
    game = replace(game, labels=tuple(Label(at, at + 1, "block", 4) for at in (1, 2, 3)))
    cells = ((2, 0), (3, 0), (2, 1), (3, 1)), ((0, 0), (1, 0), (0, 1), (1, 1)), ((0, 1), (1, 1), (0, 2), (1, 2))
    play = [Placement(cells=each, hold=not at) for at, each in enumerate(cells)]
    data = Viewer(game, play, finding="no-became-yes").data()
    assert any("the first at piece 1 (O" in fact for fact in data["facts"])


def test_the_keyboard_steps_and_the_view_follows(show):
    game, play = reduced()
    with show(Viewer(game, play, piece=0).html(), PHONE) as page:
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
        expect(page.locator(".moves button")).to_have_text(["enter", "R", "D4", "clear"])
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
