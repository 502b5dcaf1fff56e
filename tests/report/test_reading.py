"""Reading a report as a visitor does, in Chromium and in Firefox, on a phone and on a low screen."""

import re
from pathlib import Path

import pytest
from browser import LAPTOP, PHONE, off_screen, opened, started
from playwright.sync_api import expect
from shown import TWO_CLEARS, TWO_CLEARS_PLAY, reduced

from reducer.draw import Viewer
from reducer.partition import Instance
from reducer.report import compare_runs, plots, write_reports
from reducer.verify import Options, verify

ROOT = Path(__file__).parents[2]
A4 = (718, 1000)
"""Inside margins of 1 cm."""

YES, NO = Instance((7, 7, 11, 8, 8, 9, 7, 9, 9), name="wide yes"), Instance((4, 4, 4, 4, 4, 6), name="odd no")
SMALL = Instance((4, 4, 4), name="small yes")


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def tab(request):
    with started(request.param) as page:
        yield page


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    out = tmp_path_factory.mktemp("runs")
    runs = {
        "own": ([YES, NO, SMALL], Options()),
        "dropped": ([SMALL, NO], Options(rules="hard-drop")),
        "split": ([NO], Options(reduction=ROOT / "examples" / "broken" / "split_block.py")),
    }
    for name, (instances, options) in runs.items():
        list(verify(instances, options, jobs=1, out=out / name))
    with pytest.MonkeyPatch.context() as patch:
        for name in ("effort", "engines", "cactus", "paired_times"):
            patch.setattr(plots, name, lambda _: [])
        found = {name: write_reports(out / name)[0] for name in ("own", "split")}
        return found | {"comparison": compare_runs([out / "own", out / "dropped", out / "split"], out / "all")[0]}


def only_chromium(page):
    if page.context.browser.browser_type.name != "chromium":
        pytest.skip("only Chromium can be told to do this")


def names(page):
    return page.locator("#listing .scroll td:first-child")


def in_view(page):
    """The first and last column and row of the board that are drawn."""
    return [*map(int, re.findall(r"\d+", page.locator(".follow").get_attribute("aria-label")))]


def test_a_cheat_opens_at_its_decisive_piece_with_the_ledger(tab, reports):
    with opened(tab, reports["split"], LAPTOP, "#open=odd+no") as page:
        expect(page.locator(".claim")).to_contain_text("This play cheats")
        piece = re.search(r"changes bucket at piece (\d+)", page.locator(".claim").text_content())[1]
        expect(page.locator(".position")).to_contain_text(f"Piece {piece} of")
        expect(page.locator(".flag")).to_be_visible()
        expect(page.locator(".ledger .number")).to_have_text(["4a", "4b", "4c", "4d", "4e", "6"])
        expect(page.locator(".ledger tfoot td")).to_have_text(["T = 13", "13 = T", "13 = T", ""])
        expect(page.locator(".ledger tbody tr:has(.wrong):has([aria-current=true])")).to_have_count(1)
        assert off_screen(page, ".claim, .buttons, .side") == []
        page.keyboard.press("Home")
        expect(page.locator(".flag")).to_be_hidden()
        page.locator(".claim button").click()
        expect(page.locator(".position")).to_contain_text(f"Piece {piece} of")


@pytest.mark.parametrize("size", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_the_warning_the_names_the_board_and_the_buttons_are_on_the_screen(tab, reports, size):
    with opened(tab, reports["own"], size) as page:
        assert off_screen(page, "p:has-text('not a proof')") == []
        page.locator("#listing .scroll").evaluate("(frame) => { frame.scrollIntoView(); frame.scrollLeft = 9999; }")
        assert off_screen(page, "#listing .scroll td:first-child") == []
        names(page).first.click()
        expect(page.locator(".viewer")).to_be_focused()
        expect(page.locator(".opened h3")).to_contain_text("wide yes")
        assert off_screen(page, ".opened .head, .stage, .buttons button, .buttons select, .position") == []
        assert size == PHONE or off_screen(page, ".side > *") == []
        assert in_view(page)[:2] == [0, 20]
        page.keyboard.press("Home")
        box = page.locator(".follow").bounding_box()
        page.mouse.move(box["x"] + 99, box["y"] + 20)
        page.mouse.down()
        page.mouse.move(box["x"] + 99, box["y"] + 150)
        page.mouse.up()
        assert in_view(page)[2] > 5


def test_a_finger_moves_a_board_that_is_wider_than_the_screen(tab, tmp_path):
    only_chromium(tab)
    game, _ = reduced((4,) * 30, 12, [range(start, start + 3) for start in range(0, 30, 3)])
    (tmp_path / "wide.html").write_text(Viewer(game).html())
    with opened(tab, tmp_path / "wide.html", PHONE) as page:
        expect(page.locator(".follow")).to_have_attribute("aria-label", re.compile("columns 0 to"))
        touch = page.context.new_cdp_session(page)
        for kind, points in (("touchStart", [330]), ("touchMove", [250]), ("touchMove", [130]), ("touchEnd", [])):
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": 300} for x in points]})
        expect(page.locator(".follow")).to_have_attribute("aria-label", re.compile(r"columns 1\d to"))


def test_back_keeps_the_filter_and_a_replay_has_an_address(tab, reports):
    with opened(tab, reports["own"], LAPTOP) as page:
        page.get_by_label("Filter").fill("odd")
        names(page).click()
        expect(page.locator(".claim")).to_contain_text("no play wins")
        page.keyboard.press("Home")
        page.keyboard.press("ArrowRight")
        expect(page.locator(".detail")).to_contain_text("block of 4 ")  # the game itself has 8, since T is odd
        address = page.evaluate("location.hash")
        page.evaluate("history.back()")
        expect(page.get_by_label("Filter")).to_be_in_viewport()
        assert page.evaluate("location.hash") == "#filter=odd"
    with opened(tab, reports["own"], PHONE, address) as page:
        expect(page.locator(".position")).to_contain_text("Piece 1 of")
        expect(names(page)).to_have_text(["odd no"])
        assert off_screen(page, ".buttons") == []
        page.locator(".back").click()
        expect(names(page).locator("button")).to_be_focused()
        assert off_screen(page, ".filters") == []


def test_play_shows_every_piece_and_space_never_repeats_a_button(tab, tmp_path):
    game, play = reduced((8, 8, 8, 8, 10, 10, 8, 8, 10), 26, ((0, 1, 4), (2, 3, 5), (6, 7, 8)))
    (tmp_path / "long.html").write_text(Viewer(game, play, piece=0).html())
    with opened(tab, tmp_path / "long.html", LAPTOP) as page:
        page.locator("[aria-label=Speed]").select_option("60")
        page.locator("[title='Next piece']").click()
        page.evaluate("""() => {
            window.seen = [];
            const note = (changes) => seen.push(...changes.map((one) => parseInt(one.addedNodes[0].data.slice(6))));
            new MutationObserver(note).observe(document.querySelector(".position"), { childList: true });
        }""")
        page.keyboard.press("Space")
        expect(page.locator(".position")).to_have_text(re.compile(r"Piece \d\d+ of"))
        page.keyboard.press("Space")
        expect(page.locator(".run")).to_have_text("Play")
        seen = page.evaluate("seen")
        assert len(play) > 400
        assert seen == [*range(2, seen[-1] + 1)]
        page.locator("[title=Start]").click()
        page.keyboard.press("Space")
        expect(page.locator(".position")).to_have_text(re.compile(r"Piece ([5-9]|\d\d+) of"))


def test_the_last_frame_is_the_cleared_board_and_the_letters_are_explained(tab, tmp_path):
    (tmp_path / "two.html").write_text(Viewer(TWO_CLEARS, TWO_CLEARS_PLAY, piece=2).html())
    coloured = """(canvas) => {
        const pen = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
        pen.drawImage(canvas, 0, 0);
        const { data } = pen.getImageData(0, 0, canvas.width, canvas.height);
        return data.some((red, at) => at % 4 === 0 && data[at + 3] === 255 && Math.abs(red - data[at + 2]) > 100);
    }"""
    with opened(tab, tmp_path / "two.html", PHONE) as page:
        expect(page.locator(".side")).to_contain_text("L left, R right, D down")
        page.keyboard.press("ArrowRight")
        expect(page.locator(".detail")).to_contain_text("clears 2 rows")
        assert page.locator(".follow").evaluate(coloured)
        page.keyboard.press("ArrowRight")
        expect(page.locator(".detail")).to_contain_text("the board is empty")
        assert not page.locator(".follow").evaluate(coloured)


def test_a_comparison_filters_by_verdict_and_opens_each_run(tab, reports):
    with opened(tab, reports["comparison"], LAPTOP) as page:
        expect(page.locator("#terms")).to_contain_text(re.compile("s and T: .*Wells: ", re.DOTALL))
        page.get_by_label("Filter").fill("yes-became-no")
        expect(names(page)).to_have_text(["small yes"])
        names(page).click()
        expect(page.locator(".claim")).to_contain_text("No play wins, although the instance is a YES")
        expect(page.locator(".opened dl")).to_contain_text("its game cannot be won")
        assert off_screen(page, ".buttons") == []
        page.locator(".head button", has_text="Run A").click()
        expect(page.locator(".claim")).to_contain_text("it wins")


def test_every_column_is_on_the_paper(tab, reports):
    only_chromium(tab)
    beyond = "(tables) => tables.filter((table) => table.getBoundingClientRect().right > innerWidth).length"
    with opened(tab, reports["comparison"], A4) as page:
        assert page.locator("table").evaluate_all(beyond) > 0
        page.emulate_media(media="print")
        assert page.locator("table").evaluate_all(beyond) == 0
        page.emulate_media(media="screen")
