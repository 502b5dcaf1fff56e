import csv
from dataclasses import replace

import pytest

from reducer.cli import run
from reducer.errors import InputError
from reducer.report import compare_runs, plots, write_reports


def numbers(index):
    return (10 + index, 11 + index, 12 + index)


def test_changed_answers_come_first_and_ratios_count_only_equal_answers(store, result, tmp_path, no_plots):
    first = [result(name, numbers=numbers(index), seconds=1.0) for index, name in enumerate("abcdef")]
    second = [
        result("renamed", numbers=numbers(0)[::-1], seconds=2.0),
        result("b", numbers=numbers(1), seconds=8.0),
        result("c", "yes", "unknown", numbers=numbers(2), seconds=600.0),
        result("d", numbers=numbers(3), seconds=4.0, verdict="mismatch", kind="bad-forward-map"),
        result("e", "yes", "no", numbers=numbers(4), seconds=0.001),
    ]
    _, md, table, _ = compare_runs([store(first, "one"), store(second, "two")], tmp_path / "out")
    text = md.read_text()
    assert text.startswith("# 1 answer changed in 5 shared instances")
    assert "| dhl2002, instantaneous, two | 3 | 3 | 4.00 | 4.00 | 2.00 | 8.00 |" in text
    assert text.index("two: 3-Partition YES, Tetris NO") < text.index("## Sizes") < text.index("## Times")
    assert "Ratios of wall-clock seconds" in text and "CPU seconds" not in text
    with table.open(encoding="utf-8-sig") as file:
        changes = [(row["name"], row["change"]) for row in csv.DictReader(file)]
    assert changes == [
        ("e", "answer"),
        ("d", "verdict"),
        ("c", "undecided"),
        ("a", "none"),
        ("b", "none"),
        ("f", "not shared"),
    ]


@pytest.mark.parametrize(
    ("searched", "other", "headline"),
    [
        ("yes", 0, "Both answers agree on 2 instances, in each of 2 runs"),
        ("unknown", 0, "No answer changed; 2 of 2 shared instances stayed undecided"),
        ("yes", 1, "The runs have no instance in common"),
    ],
)
def test_headlines(store, result, tmp_path, no_plots, searched, other, headline):
    folders = [
        store([result("a", "yes", searched, numbers=numbers(n))] * 2, name) for name, n in (("a", 0), ("b", other))
    ]
    assert compare_runs(folders, tmp_path / "out")[1].read_text().startswith(f"# {headline}")


def test_a_comparison_never_replaces_the_report_of_a_run(store, result):
    folder = store([result()])
    with pytest.raises(InputError, match="choose another folder"):
        compare_runs([folder, folder], folder)


def test_good_runs_are_compared_although_one_is_missing(store, result, tmp_path, monkeypatch, capsys, no_plots):
    monkeypatch.chdir(tmp_path)
    for name in "abc":
        store([result()], name)
    assert run(["report", "a", "gone", "b", "c"]) == 2
    assert capsys.readouterr().err == "reducer: gone: no such folder\n"
    assert "| C | c |" in (tmp_path / "comparison" / "report.md").read_text()


def timed(result, cpu):
    return replace(result, tetris=replace(result.tetris, cpu_seconds=cpu, certifying_cpu_seconds=100.0))


def test_ratios_are_of_the_searchs_cpu_seconds_and_old_runs_stay_out(store, result, tmp_path, no_plots):
    runs = {"one": timed(result(seconds=1.0), 0.5), "two": timed(result(seconds=9.0), 1.0), "old": result(seconds=7.0)}
    text = compare_runs([store([each], name) for name, each in runs.items()], tmp_path / "out")[1].read_text()
    times = text[text.index("## Times") : text.index("## Constructions")]
    assert "two | 1 | 1 | 2.00 |" in times and "No CPU times were stored for dhl2002, instantaneous, old" in times
    assert "7.00" not in times and "9.00" not in times


def test_a_run_without_results_empties_no_plot_of_the_others(store, result, tmp_path, no_plots, monkeypatch):
    drawn = []
    monkeypatch.setattr(plots, "cactus", lambda seconds, unit: drawn.append([*map(len, seconds.values())]) or [])
    results = [timed(result(numbers=numbers(index)), 1.0) for index in range(3)]
    compare_runs([store([], "none"), store(results, "all"), store(results[:1], "one")], tmp_path / "out")
    assert drawn == [[3, 1]]


def test_a_mismatch_in_every_run_is_no_good_news(store, result, tmp_path, no_plots):
    folders = [store([result("a", "no", "yes")], name) for name in "ab"]
    html, md, *_ = compare_runs(folders, tmp_path / "out")
    assert md.read_text().startswith("# No answer changed in 1 shared instance; 2 mismatches")
    assert '<h1 class="bad">' in html.read_text()


def test_a_comparison_is_written_again_from_its_own_folder(store, result, tmp_path, no_plots):
    folders = [store([result()], name) for name in "ab"]
    compare_runs(folders, tmp_path / "out")
    store([result("a", "yes", "no")], "b")
    assert write_reports(tmp_path / "out")[1].read_text().startswith("# 1 answer changed")
