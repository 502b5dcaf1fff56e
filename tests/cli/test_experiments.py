import csv
import json

import pytest

from reducer.cli import run
from reducer.partition import read_instances, solve


def test_a_climb_finds_ten_times_the_median_and_its_output_is_an_instance(capsys, tmp_path):
    assert run(["climb", "--groups", "20", "--enough", "10", "--sample", "5"]) == 0
    (tmp_path / "best.json").write_text(text := capsys.readouterr().out)
    record, (instance,) = json.loads(text), read_instances(tmp_path / "best.json")
    again = solve(instance, method="sat")
    assert (again.answer, again.effort) == (instance.expected, record["effort"])
    assert again.effort >= 10 * max(1, *record["medians"].values())


def test_a_climb_stops_at_a_mismatch(capsys):
    assert run(["climb", "--groups", "1", "--target", "9", "--engine", "search", "--rules", "hard-drop"]) == 1
    assert json.loads(capsys.readouterr().out)["stopped"] == "mismatch: yes-became-no"


def test_a_climb_that_decides_nothing_is_undecided(capsys):
    assert run(["climb", "--groups", "100", "--timeout", "0.001", "--sample", "1"]) == 3
    assert json.loads(capsys.readouterr().out)["stopped"].startswith("timeout")


def test_a_sweep_shows_the_threshold_and_the_peak(capsys, tmp_path):
    arguments = ["--groups", "30", "--target", "12,1800,90000", "--count", "3", "--out", str(tmp_path)]
    assert run(["sweep", *arguments]) == 0
    assert capsys.readouterr().out == (tmp_path / "sweep.csv").read_text()
    rows = list(csv.DictReader((tmp_path / "sweep.csv").read_text().splitlines()))

    def column(kind, engine, field):
        return [float(row[field]) for row in rows if (row["kind"], row["engine"]) == (kind, engine)]

    assert column("uniform", "ilp", "share_yes") == column("uniform", "sat", "share_yes")
    assert column("uniform", "sat", "share_yes")[::2] == [1, 0]
    dense, peak, sparse = column("planted", "sat", "median_effort")
    assert dense < peak > sparse
    assert "<svg" in (tmp_path / "sweep.svg").read_text()


@pytest.mark.parametrize("arguments", ["--groups 9..3", "--target 8", "--engine cbc", "--kind x", "--plot a.gif"])
def test_a_bad_sweep_is_refused_before_it_starts(capsys, arguments):
    assert run(["sweep", *arguments.split()]) == 2
    assert capsys.readouterr().out == ""
