"""The HTML report of a real run, driven in a browser."""

import re

import pytest
from browser import PHONE, opened, started
from playwright.sync_api import expect
from shown import NAMES

from reducer.cli import run
from reducer.partition import Instance
from reducer.report import compare_runs, replays, write_reports
from reducer.runs.stored import read_results
from reducer.system.text import clip, printable
from reducer.verify import Options, verify


@pytest.fixture(scope="module")
def browser():
    with started() as tab:
        yield tab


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


def test_filter_then_step_a_replay_to_its_last_piece(browser, folder):
    with opened(browser, folder / "report.html", PHONE) as page:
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


def test_a_no_shows_where_it_died_and_a_mismatch_opens_from_its_card(browser, folder):
    death = len(next(result for result in read_results(folder) if result.name == "plain no").tetris.alive)
    with opened(browser, folder / "report.html") as page:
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


def test_a_long_table_sorts_by_value_and_comes_a_page_at_a_time(browser, store, result, no_plots):
    results = [result(f"n{index}", seconds=index * 7 % 150 * 10.0) for index in range(150)]
    with opened(browser, write_reports(store(results))[0]) as page:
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


def test_names_stay_text(browser, store, result, tmp_path, no_plots):
    runs = [
        store([result(name, "no", answer, reason=name, reduction=name) for name in NAMES], f"<i>{answer}")
        for answer in ("yes", "no")
    ]
    for path in (write_reports(runs[0])[0], compare_runs(runs, tmp_path / "out")[0]):
        with opened(browser, path, PHONE) as page:
            expect(names(page)).to_have_text([printable(clip(name, 120)) for name in NAMES])
            page.locator(".findings button").first.click()
            expect(page.locator(".opened h3")).to_contain_text(NAMES[0])
            assert page.locator("img, i, body script").count() == 1
