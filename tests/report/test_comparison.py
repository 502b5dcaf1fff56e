import csv

import pytest

from reducer.cli import run
from reducer.errors import InputError
from reducer.report import compare_runs


def numbers(index):
    return (10 + index, 11 + index, 12 + index)


def test_changed_answers_come_first_and_ratios_count_only_equal_answers(store, result, tmp_path):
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
    assert "| B / A | Tetris search | 3 | 4.00 | 4.00 | 2.00 | 8.00 |" in text
    assert text.index("B: 3-Partition YES, Tetris NO") < text.index("Time ratios") < text.index("cactus.svg")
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
        ("yes", 0, "No answer changed in 2 shared instances"),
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
    assert "| C / A |" in (tmp_path / "comparison" / "report.md").read_text()
