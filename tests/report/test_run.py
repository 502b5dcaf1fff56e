import csv
import shutil
import subprocess
import tracemalloc
from dataclasses import replace

import pytest

from reducer.cli import run
from reducer.compare.result import Side
from reducer.grundy import Check, Comparison, write_comparison
from reducer.report import plots, survey, write_reports
from reducer.report.document import spell


def markdown(folder):
    return write_reports(folder)[1].read_text()


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_conclusion_counts_and_mismatches_come_first(store, result, no_plots):
    folder = store(
        [
            result("fine"),
            result("refuted", "no", "no", numbers=(5, 5, 5, 5, 5, 7)),
            result("slow", "no", "unknown", numbers=(4,) * 9, reason="timeout after 1 s"),
            result("cheat", "no", "yes"),
        ]
    )
    text = markdown(folder)
    assert text.startswith("# 1 mismatch in 4 instances; ")
    assert "| 2 | 1 | 1 | 1 |" in text
    assert "| 3-Partition NO | 1 | 1 | 1 |" in text
    assert "| 2 | 13 to 16 | 1 | 1 | 1 | 0 | 15 x 99, 300 pieces |\n| 3 | 12 | 0 | 0 | 0 | 1 |  |" in text
    assert "evidence for a reduction, not a proof" in text
    order = [
        "## Mismatches",
        "| cheat | no-became-yes",
        "timeout after 1 s",
        "| cheat | mis",
        "| slow | und",
        "| fine |",
    ]
    places = [text.rindex(part) for part in order]
    assert places == sorted(places)
    assert [row["name"] for row in rows(folder / "report.csv")] == ["fine", "refuted", "slow", "cheat"]


@pytest.mark.parametrize(
    ("answers", "fields", "said"),
    [
        (("yes", "unknown"), {}, "# 0 of 1 instance agreed; 1 undecided"),
        (("yes", "yes"), {}, "does not test whether the reduction is sound"),
        (("no", "no"), {}, "does not test whether the reduction is complete"),
        (("no", "no"), {"reduction": "journal2004", "reconstruction": True}, "journal2004 is a reconstruction"),
        (("yes", "no"), {"rules": "hard-drop"}, "dhl2002 was built for instantaneous rules"),
    ],
)
def test_every_format_says_what_the_run_does_not_show(store, result, answers, fields, said):
    html, md, _, tex = write_reports(store([result("a", *answers, **fields)]))
    assert all(said.removeprefix("# ") in path.read_text() for path in (html, md, tex))
    assert ("reconstruction" in md.read_text()) == ("reconstruction" in fields)


def test_a_long_run_is_counted_whole_and_listed_in_part(store, result, no_plots, monkeypatch):
    monkeypatch.setattr(survey, "MAX_LISTED", 10)
    folder = store([*(result(f"fine{index}") for index in range(200)), result("last", "yes", "no")])
    text = markdown(folder)
    assert "10 of the 201 results" in text
    assert (text.count("| agree |"), text.count("| last | mismatch |")) == (9, 1)
    assert len(rows(folder / "report.csv")) == 201


def test_memory_does_not_grow_with_the_run(result, monkeypatch):
    monkeypatch.setattr(survey, "MAX_LISTED", 50)

    def peak(count):
        tracemalloc.start()
        survey.listed(result(str(index)) for index in range(count))
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    peak(2500)  # fills the interpreter's own lists of spare objects
    assert peak(1500) < 1.3 * peak(150)


def test_each_engine_that_ran_is_plotted_once_per_instance(result):
    one = result(seconds=0.0)
    both = replace(one, partition=replace(one.partition, others=(Side(method="ilp"), Side(method="sat"))))
    (plot,) = plots.engines([one, both, both])
    assert [word for word in ("ILP", "(2)", "SAT", "(3)", "Search") if f"<!-- {word} -->" not in plot.drawing.svg] == []


def test_a_failed_cutting_check_reaches_the_headline_and_old_plots_go(store, result):
    folder = store([result()])
    control = Check(("strips", "minimax"), "sheets", agreed=4, mismatched=0, undecided=0, control=True)
    stored = write_comparison(Comparison("reducer-grundy/1", "0", "mismatch", (control,), ((0, 1), (1, 0))), folder)
    text = markdown(folder)
    assert "the Cutting Game's check failed\n" in text
    assert "(report-plots/grundy.svg)" in text
    assert (folder / "report-plots" / "grundy.svg").exists()
    stored.unlink()
    assert "Cutting" not in markdown(folder)
    assert not (folder / "report-plots" / "grundy.svg").exists()


def test_an_empty_run_and_a_torn_line(store, result):
    assert markdown(store([])).startswith("# No results yet")
    with (store([result()]) / "results.jsonl").open("a") as file:
        file.write('{"format": "reducer-res')
    assert markdown(store([], "other").with_name("run")).startswith("# The one instance agrees")


def test_a_missing_witness_costs_only_its_replay(store, result):
    one = result()
    html = write_reports(store([replace(one, tetris=replace(one.tetris, game_file="witnesses/gone.json"))]))[0]
    assert "witnesses/gone.json: no such file" in html.read_text()


def test_a_damaged_run_leaves_the_old_reports(store, result, capsys):
    folder = store([result()])
    write_reports(folder)
    (folder / "results.jsonl").write_text('{"name": 3}\n')
    before = {path: path.read_bytes() for path in folder.rglob("*.*")}
    assert run(["report", str(folder)]) == 2
    assert "results.jsonl, line 1" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in folder.rglob("*.*")} == before


@pytest.mark.parametrize(
    ("name", "cause"), [("gone", "no such folder"), (".", "no results.jsonl"), ("a.txt", "a file")]
)
def test_what_is_not_a_run_is_refused(tmp_path, capsys, name, cause):
    (tmp_path / "a.txt").touch()
    assert run(["report", str(tmp_path / name)]) == 2
    assert cause in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]


def test_the_command_takes_the_results_file_and_another_folder(store, result, tmp_path, capsys):
    assert run(["report", str(store([result()]) / "results.jsonl"), "--out", str(tmp_path / "paper")]) == 0
    assert capsys.readouterr().out.split() == [f"{tmp_path}/paper/report.{end}" for end in ("html", "md", "csv", "tex")]


def test_figures_have_three_digits():
    values = [0.0, 0.000123456, 0.09996, 12.345, 123456.7, 1234, None]
    assert [*map(spell, values)] == ["0", "0.000123", "0.100", "12.3", "123,457", "1,234", ""]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="compiling the LaTeX report needs pdflatex")
def test_latex_compiles_with_its_plots_and_a_plot_of_the_users_stays(store, result):
    folder = store([result("a"), result("b", "no", "no")])
    write_reports(folder)
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "report.tex"], cwd=folder, capture_output=True)
    assert done.returncode == 0, done.stdout
    assert (folder / "report.log").read_text().count("Graphic file (type pdf)") == 3
    (folder / "report-plots" / "seconds.pdf").write_text("mine")
    write_reports(store([result()]))
    assert [path.name for path in (folder / "report-plots").glob("[!.]*")] == ["seconds.pdf"]


def test_a_page_without_a_replay_has_none_of_the_viewer(store, result):
    assert "class Board" not in (page := write_reports(store([result()]))[0].read_text()) and "class Listing" in page
    assert "<script" not in write_reports(store([]))[0].read_text()
