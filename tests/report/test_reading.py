"""Reading a report as a visitor does, on a phone and on a low screen.

Each browser is started once. Firefox repeats what browsers do differently: layout, history, focus and the canvas.
"""

import itertools
import json
import re
import shlex
from dataclasses import replace
from pathlib import Path

import pytest
from browser import LAPTOP, PHONE, browsers, off_screen, opened, scrolls_sideways
from playwright.sync_api import expect
from shown import NAMES, TWO_CLEARS, TWO_CLEARS_PLAY, reduced

from reducer.cli import run
from reducer.draw import Viewer
from reducer.partition import Instance
from reducer.reductions import reduce
from reducer.report import compare_runs, plots, replays, write_reports
from reducer.runs.stored import read_results
from reducer.system.text import clip, printable
from reducer.tetris import Variant, game_to_dict
from reducer.verify import Options, verify

ROOT = Path(__file__).parents[2]
A4 = (718, 1000)
"""Inside margins of 1 cm."""

CUT = "(nodes) => nodes.map((node) => node.scrollWidth > node.clientWidth)"
HEIGHTS = "(nodes) => nodes.map((node) => node.getBoundingClientRect().height)"
LINES = """(cells) => cells.map((cell) => {
    const range = new Range();
    range.selectNodeContents(cell);
    return Math.round(range.getBoundingClientRect().height / 20);
})"""

YES, NO = Instance((7, 7, 11, 8, 8, 9, 7, 9, 9), name="wide yes"), Instance((4, 4, 4, 4, 4, 6), name="odd no")
SMALL = Instance((4, 4, 4), name="small yes")


firefox_too = pytest.mark.parametrize("tab", ["chromium", "firefox"], indirect=True)


@pytest.fixture(scope="module")
def tabs():
    with browsers() as tab_of:
        yield tab_of


@pytest.fixture
def tab(tabs, request):
    return tabs(getattr(request, "param", "chromium"))


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    out = tmp_path_factory.mktemp("runs")
    runs = {
        "own": ([YES, NO, SMALL], Options()),
        "dropped": ([SMALL, NO], Options(rules="hard-drop")),
        "proved": ([replace(NO, name=f"planted-groups-2-seed-{n}") for n in (1, 2)], Options(reduction="temprano2015")),
        "split": ([NO], Options(reduction=ROOT / "examples" / "broken" / "split_block.py")),
    }
    for name, (instances, options) in runs.items():
        list(verify(instances, options, jobs=1, out=out / name))
    with pytest.MonkeyPatch.context() as patch:
        for name in ("chart", "board"):
            patch.setattr(plots, name, lambda *_, **__: [])
        found = {name: write_reports(out / name)[0] for name in ("own", "split", "proved")}
        files = ["--certificate", str(out / "proved/proof.json"), "--html", str(out / "proved/proof.html")]
        assert run(["prove", "--reduction", "temprano2015", *files]) == 0
        return found | {"comparison": compare_runs([out / "own", out / "dropped", out / "split"], out / "all")[0]}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    instances = [
        Instance((4, 5, 4, 4, 5, 4), name="odd yes"),
        Instance((5, 5, 5, 5, 5, 7), name="plain no"),
        Instance((1, 1, 1, 5, 6, 6), name="out of bounds"),
    ]
    list(verify(instances, Options(allow_out_of_bounds=True), jobs=1, out=out))
    write_reports(out)
    return out


def names(page):
    return page.locator("#listing .scroll td:first-child")


def expect_address(page, address):
    page.locator("body").evaluate(
        """async (_, address) => {
            for (let n = 0; n < 600 && location.hash !== address; n++) await new Promise((go) => setTimeout(go, 50));
        }""",
        address,
    )
    assert page.evaluate("location.hash") == address


def in_view(page):
    """The first and last column and row of the board that are drawn."""
    return [*map(int, re.findall(r"\d+", page.locator(".follow").get_attribute("aria-label")))]


@firefox_too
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


@pytest.mark.parametrize(
    ("tab", "size"), [("chromium", PHONE), ("chromium", LAPTOP), ("firefox", PHONE)], indirect=["tab"], ids=str
)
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


def test_a_finger_moves_a_wide_board_sideways_and_scrolls_the_page_up(tab, tmp_path):
    game, _ = reduced((4,) * 30, 12, [range(start, start + 3) for start in range(0, 30, 3)])
    (tmp_path / "wide.html").write_text(Viewer(game).html())
    with opened(tab, tmp_path / "wide.html", PHONE) as page:
        expect(page.locator(".follow")).to_have_attribute("aria-label", re.compile("columns 0 to"))
        touch = page.context.new_cdp_session(page)
        for kind, points in (("touchStart", [330]), ("touchMove", [250]), ("touchMove", [130]), ("touchEnd", [])):
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": 300} for x in points]})
        expect(page.locator(".follow")).to_have_attribute("aria-label", re.compile(r"columns 1\d to"))
        for kind, points in (("touchStart", [400]), ("touchMove", [300]), ("touchMove", [200]), ("touchEnd", [])):
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": 200, "y": y} for y in points]})
        expect(page.locator("h1")).not_to_be_in_viewport()


@firefox_too
def test_back_keeps_the_filter_and_a_replay_has_an_address(tab, reports):
    with opened(tab, reports["own"], LAPTOP) as page:
        page.get_by_label("Filter").fill("odd")
        names(page).click()
        expect(page.locator(".claim")).to_contain_text("no play wins")
        page.keyboard.press("Home")
        page.keyboard.press("ArrowRight")
        expect(page.locator(".detail")).to_contain_text("block of 4 ")  # the game itself has 8, since T is odd
        address = page.evaluate("location.hash")
        assert address == "#filter=odd&open=odd+no&piece=1"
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


@firefox_too
def test_play_shows_every_piece_and_space_presses_the_button_that_has_the_focus(tab, tmp_path):
    game, play = reduced((8, 8, 8, 8, 10, 10, 8, 8, 10), 26, ((0, 1, 4), (2, 3, 5), (6, 7, 8)))
    (tmp_path / "long.html").write_text(Viewer(game, play, piece=0).html())
    with opened(tab, tmp_path / "long.html", LAPTOP) as page:
        page.locator("[aria-label=Speed]").select_option("60")
        page.locator("[title='Next piece']").click()
        page.keyboard.press("Space")
        expect(page.locator(".position")).to_contain_text("Piece 2 of")
        expect(page.locator(".run")).to_have_text("Play")
        page.locator(".viewer").focus()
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
        assert seen == [*range(3, seen[-1] + 1)]
        expect_address(page, f"#piece={seen[-1]}")
    with opened(tab, tmp_path / "long.html", LAPTOP, "#piece=30&move=0") as page:
        expect(page.locator(".position")).to_contain_text("Piece 30 of")
        expect(page.locator(".moves [aria-current=true]")).to_have_text("enter")


@firefox_too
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
        page.get_by_label("Filter").fill("changes bucket")
        expect(names(page)).to_have_text(["odd no"])
        page.get_by_label("Filter").fill("yes-became-no")
        expect(names(page)).to_have_text(["small yes"])
        names(page).click()
        expect(page.locator(".claim")).to_contain_text("No play wins, although the instance is a YES")
        expect(page.locator(".opened dl")).to_contain_text("its game cannot be won")
        assert off_screen(page, ".buttons") == []
        page.locator(".head button", has_text="Run").first.click()
        expect(page.locator(".claim")).to_contain_text("it wins")


@firefox_too
def test_a_referee_gets_from_the_report_through_one_block_of_the_proof_and_back(tab, reports):
    proof = reports["proved"].with_name("proof.html")
    with opened(tab, reports["proved"], PHONE, also=proof) as page:
        expect(page.locator(".text .claim")).to_contain_text(re.compile(r"s ≥ 1.*all 4T \+ 16 rows"))
        assert page.locator("#listing td button").evaluate_all(CUT) == [False, False]
        page.locator("header p a").click()
        expect(page.locator("#what-is-trusted")).to_contain_text("no proof assistant has checked it")
        expect(page.locator("#the-game")).to_contain_text("falls straight")
        assert run(shlex.split(page.locator("pre").text_content())[1:]) == 0
        steps = page.locator("[id^=one-block] .flow > div")
        expect(steps.locator("span:first-of-type")).to_have_text(
            ["Before", *(f"Step {step}: {letter}" for step, letter in enumerate("JTTLTTLLZ"))]
        )
        states = steps.locator("span:last-of-type").all_text_contents()
        assert states[0] == states[-1] and len(set(states)) > 3
        for step, (before, after) in enumerate(itertools.pairwise(states)):
            cases = page.locator("#the-cases :is(figure, p)", has_text=f"Step {step}, ")
            expect(cases).to_contain_text(
                re.compile(rf"in {before}:.*(as at step|to {after}|or {after[6:]})", re.DOTALL)
            )
        heights = page.locator(".flow span, svg text").evaluate_all(HEIGHTS)
        assert min(filter(None, heights)) >= 11
        assert max(page.locator("td:not(.long)").evaluate_all(LINES)) == 1
        page.locator("header p a").click()
        expect(page.locator("h1")).to_have_text("All 2 instances agree")


@pytest.mark.parametrize("report", ["own", "split"])
def test_the_filter_takes_numbers_in_any_order_several_words_and_a_cause(tab, reports, report):
    sought = {
        "own": {
            "6 4 4 4 4 4": ["odd no"],
            "[4, 6, 4, 4, 4, 4]": ["odd no"],
            "4 4 4": ["odd no", "small yes"],
            "4 4 4 4 6 6": [],
            "agree yes wide": ["wide yes"],
        },
        "split": {"is split": ["odd no"], "leak": []},
    }
    with opened(tab, reports[report], (1280, 800)) as page:
        assert page.locator("#conclusion .scroll").evaluate_all(CUT) == [False, False]
        for text, found in sought[report].items():
            page.get_by_label("Filter").fill(text)
            assert sorted(names(page).all_text_contents()) == found


def test_the_address_holds_what_is_on_the_screen(tab, reports):
    with opened(tab, reports["own"], LAPTOP) as page:
        page.locator("[title=Start]").click()
        expect_address(page, "#open=wide+yes&piece=0")
        page.get_by_label("Filter").fill("small")
        names(page).click()
        page.locator("[title=Start]").click()
        page.locator("nav a", has_text="Terms").click()
        expect_address(page, address := "#filter=small&open=small+yes&piece=0&section=terms")
        assert off_screen(page, "#terms h2") == []
        page.evaluate("() => { navigator.clipboard.writeText = async (text) => (window.copied = text); }")
        page.locator(".copy").click()
        expect(page.locator(".copy")).to_have_text("Copied")
        assert page.evaluate("copied") == reports["own"].as_uri() + "#filter=small&open=small+yes&piece=0"
    with opened(tab, reports["own"], PHONE, address) as page:
        expect(page.locator(".opened h3")).to_contain_text("small yes")
        expect(page.locator(".position")).to_contain_text("Piece 0 of")
        page.evaluate("location.hash = '#open=nosuch'")
        expect(page.locator("[role=alert]")).to_contain_text("nosuch")
        assert off_screen(page, "[role=alert]") == []


def test_with_a_hold_a_cheat_is_marked_and_every_number_counts_in_the_play(tab, tmp_path):
    game = Variant(hold=True).apply(reduce(NO, "temprano2015"))
    (tmp_path / "game.json").write_text(json.dumps(game_to_dict(game)))
    play, file = ROOT / "examples" / "hold" / "temprano2015.play.json", tmp_path / "held.html"
    assert run(["show", str(tmp_path / "game.json"), str(play), "--html", str(file)]) == 0
    with opened(tab, file, PHONE) as page:
        expect(page.locator(".flag")).to_have_text("the cheat")
        assert page.locator(".detail").evaluate_all(CUT) == [False]
        for chip in page.locator(".ledger .number").all():
            chip.click()
            expect(chip).to_have_attribute("aria-current", "true")


def test_every_column_is_on_the_paper(tab, reports):
    beyond = "(tables) => tables.filter((table) => table.getBoundingClientRect().right > innerWidth).length"
    with opened(tab, reports["comparison"], A4) as page:
        assert page.locator("table").evaluate_all(beyond) > 0
        page.emulate_media(media="print")
        assert page.locator("table").evaluate_all(beyond) == 0
        page.emulate_media(media="screen")


@firefox_too
def test_a_study_on_a_desk_and_on_a_phone(tab, study):
    with opened(tab, study / "report.html", (1280, 800)) as page:
        widths = page.locator("figure img").evaluate_all("(all) => all.map((image) => image.naturalWidth)")
        assert len(widths) == len(list(study.glob("report-plots/*.svg"))) and all(widths)
        page.locator(".findings button").first.click()
        expect(page.locator(".head [aria-pressed=true]")).to_contain_text("temprano2015, hard-drop")
        assert not scrolls_sideways(page)
        page.set_viewport_size({"width": PHONE[0], "height": PHONE[1]})
        page.locator(".head button", has_text="journal2004, hard-drop").click()
        expect(page.locator(".head [aria-pressed=true]")).to_contain_text("journal2004, hard-drop")


def test_filter_then_step_a_replay_to_its_last_piece(tab, folder):
    with opened(tab, folder / "report.html", PHONE) as page:
        expect(page.locator("h1")).to_have_text("1 mismatch in 3 instances")
        expect(page.locator("h2")).to_have_text(["Mismatches", "Results", "Effort", "Reproduce", "Terms"])
        assert page.evaluate("[...document.images].map((image) => image.naturalWidth > 0)") == [True] * 3
        expect(page.locator(".opened h3")).to_contain_text("out of bounds")
        page.get_by_label("Filter").fill("ODD")
        expect(names(page)).to_have_text(["odd yes"])
        names(page).click()
        expect(page.locator(".viewer .side")).to_contain_text(re.compile(r"Groups([45]\+[45]\+[45]= 13){2}"))
        page.keyboard.press("Home")
        page.keyboard.press("ArrowRight")
        expect(page.locator(".position")).to_have_text("Piece 1 of 337")
        for key in ["PageDown"] * 8 + ["Shift+ArrowRight"] * 4 + ["ArrowRight"] * 4:
            page.keyboard.press(key)
        expect(page.locator(".position")).to_have_text("Piece 337 of 337")
        expect(page.locator(".detail")).to_contain_text("178 rows cleared")


def test_a_no_shows_where_it_died_and_a_mismatch_opens_from_its_card(tab, folder):
    death = len(next(result for result in read_results(folder) if result.name == "plain no").tetris.alive)
    with opened(tab, folder / "report.html") as page:
        page.get_by_label("Tetris", exact=True).select_option("NO")
        names(page).click()
        expect(page.locator(".claim")).to_contain_text(f"the last died at piece {death} ")
        page.locator("#mismatches button").click()
        expect(page.locator(".ledger tfoot")).to_contain_text(re.compile(r"11\s> T"))


def test_a_replay_that_is_left_out_names_the_command_that_shows_it(folder, tmp_path, monkeypatch, capsys, no_plots):
    monkeypatch.setattr(replays, "MAX_WORK", 250)
    commands = re.findall(r"reducer (show \S+ --name \w+) --html", write_reports(folder, tmp_path)[0].read_text())
    assert len(commands) == 1
    assert run(commands[0].split()) == 0
    assert capsys.readouterr().out.startswith("odd yes, by dhl2002: 15 x 192")
    assert run(["show", str(folder)]) == 2


def test_a_long_table_sorts_by_value_and_comes_a_page_at_a_time(tab, store, result, no_plots):
    results = [result(f"n{index}", seconds=index * 7 % 150 * 10.0) for index in range(150)]
    with opened(tab, write_reports(store(results))[0]) as page:
        expect(names(page)).to_have_count(100)
        seconds = page.locator("#listing .scroll td:last-child")
        page.get_by_role("button", name="Search (s)").click()
        expect(seconds.nth(2)).to_have_text("20.0")
        page.get_by_role("button", name="Search (s)").click()
        expect(seconds.first).to_have_text("1,490")
        page.get_by_role("button", name="Show more").click()
        expect(names(page)).to_have_count(150)
        page.get_by_label("Filter").fill("nothing like it")
        expect(page.get_by_role("status")).to_contain_text("0 of 150 rows")


def test_names_stay_text(tab, store, result, tmp_path, no_plots):
    runs = [
        store([result(name, "no", answer, reason=name, reduction=name) for name in NAMES], f"<i>{answer}")
        for answer in ("yes", "no")
    ]
    for path in (write_reports(runs[0])[0], compare_runs(runs, tmp_path / "out")[0]):
        with opened(tab, path, PHONE) as page:
            expect(names(page)).to_have_text([printable(clip(name, 120)) for name in NAMES])
            page.locator(".findings button").first.click()
            expect(page.locator(".opened h3")).to_contain_text(NAMES[0])
            assert page.locator("img, i, body script").count() == 1
