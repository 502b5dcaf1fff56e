import json

import known
import pytest
from pysat.formula import CNF
from pysat.solvers import Glucose4

from reducer.cli import run

ONE = str(known.ROOT / "instances" / "smallest-no.json")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_to_standard_output_a_file_or_a_folder(capsys, tmp_path):
    assert run(["export", ONE, "--format", "mps"]) == run(["export", ONE, "--out", "a.mps"]) == 0
    assert capsys.readouterr().out == (tmp_path / "a.mps").read_text()
    assert run(["export", ONE, ONE, "--to", "dimacs", "--out", "many"]) == 0
    assert sorted(path.name for path in (tmp_path / "many").glob("[!.]*")) == ["smallest-no-2.cnf", "smallest-no.cnf"]


@pytest.mark.parametrize("arguments", [[ONE], ["--to", "xml"], ["--to", "lp", "--out", "a.cnf"], ["--assignment"]])
def test_bad_usage_writes_nothing(capsys, tmp_path, arguments):
    assert run(["export", ONE, *arguments]) == 2
    said = capsys.readouterr()
    assert (said.out, len(said.err.splitlines()), list(tmp_path.iterdir())) == ("", 1, [])


@pytest.mark.parametrize("expected", ["yes", "no"])
def test_another_solver_decides_an_exported_game(capsys, tmp_path, expected):
    for record in [record for record in known.records("small-games") if record["expected"] == expected][::20]:
        (tmp_path / "game.json").write_text(json.dumps(record))
        assert run(["export", "game.json"]) == 0
        text = capsys.readouterr().out
        assert 'c game {"format": "reducer-game/2"' in text
        with Glucose4(bootstrap_with=CNF(from_string=text).clauses) as solver:
            assert solver.solve() == (expected == "yes")
    assert run(["export", "game.json", "--to", "lp"]) == 2
