import gzip
import json
import subprocess

import known
import pytest

from reducer.cli import run
from reducer.partition import format_instances, hard_yes


@pytest.fixture
def reducer(tmp_path, monkeypatch, capfd):
    """As the shared fixture, but in this process."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments, stdin=""):
        (tmp_path / "stdin").write_text(stdin)
        with (tmp_path / "stdin").open() as file:
            monkeypatch.setattr("sys.stdin", file)
            return subprocess.CompletedProcess(arguments, run(arguments), *capfd.readouterr())

    return command


def lines(done):
    return [json.loads(line, parse_float=str) for line in done.stdout.splitlines()]


def test_groups_are_the_numbers_as_given(reducer):
    done = reducer("solve", "-", "--json", stdin="100: 25.0 36.6 38.4\n13: 4 4 4 4 4 6\n")
    yes, no = lines(done)
    assert (done.returncode, yes["groups"], len(yes["steps"])) == (0, [[25, "36.6", "38.4"]], 2)
    assert (no["name"], no["answer"], "groups" in no) == ("standard input, line 2", "no", False)


def test_each_bad_input_is_one_line_and_the_rest_still_runs(reducer, tmp_path):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "broken.json").write_text('{"numbers": [')
    text = "13: 4 4 4 4\n14: 4 4 5\n6: 0 3 3\n3000000000: 999999999 1000000000 1000000001\n"
    done = reducer("solve", "empty.txt", "gone.txt", "broken.json", "-", stdin=text)
    causes = ["empty", "no such file", "broken JSON", "line 1: the count", "line 2: the numbers sum", "positive"]
    assert [cause in line for cause, line in zip(causes, done.stderr.splitlines(), strict=True)] == [True] * 6
    assert (done.returncode, "line 4: yes" in done.stdout) == (2, True)


def test_an_unexpected_answer_is_a_mismatch_and_names_stay_text(reducer):
    done = reducer("solve", "-", stdin='{"name": "a\\u001b[2J", "numbers": [4, 4, 5], "expected": "no"}')
    assert (done.returncode, "MISMATCH" in done.stdout, "\x1b" in done.stdout) == (1, True, False)


def test_a_timeout_is_unknown_and_the_rest_still_runs(reducer):
    text = "".join(format_instances(hard_yes(100), "text")) + "4 4 5"
    done = reducer("solve", "-", "--method", "sat", "--timeout", "0.5", "--json", stdin=text)
    assert (done.returncode, [line["answer"] for line in lines(done)]) == (3, ["unknown", "yes"])


def test_a_certificate_can_be_checked_again(reducer, tmp_path):
    (tmp_path / "in.csv").write_text("name,numbers\nyes,4 4 4 4 5 5\nno,4 4 4 4 4 6\n")
    assert lines(reducer("solve", "in.csv", "--certificate", "c", "--json"))[1]["certified"]
    assert sorted(path.name for path in (tmp_path / "c").glob("[!.]*")) == ["no.cnf", "no.drat"]
    done = reducer("check-drat", "in.csv", "c/no.cnf")
    assert (done.returncode, done.stdout) == (0, "no: NO, proved\n")
    done = reducer("check-drat", "-", "c/no.cnf", stdin="4 4 4 4 5 5")
    assert (done.returncode, "not proved" in done.stdout) == (1, True)


@pytest.mark.parametrize("flags", [[], ["--allow-out-of-bounds"]])
@pytest.mark.parametrize("header", ["ID,X,COPIES", "ID,size,quantity"])
def test_a_table_of_items_is_one_instance(capsys, tmp_path, header, flags):
    (tmp_path / "in.csv").write_text(f"{header}\n1,260,2\n2,330,2\n3,410,2\n4,300,2\n5,400,1\n")
    assert run(["solve", str(tmp_path / "in.csv"), "--json", "--method", "SAT", "--format", "CSV", *flags]) == 0
    record = json.loads(capsys.readouterr().out)
    assert (record["answer"], record["target"], record["method"]) == ("yes", 1000, "sat")


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("no.json", "convert . --out ."),
        ("no.json", "convert no.json --out link"),
        ("no.json", "convert no.json --out new/.."),
        ("no.cnf", "solve no.cnf --certificate ."),
        ("no.lp", "export no.lp --out no.lp"),
        ("no.mps", "export no.mps --to MPS --out link"),
    ],
)
def test_no_command_writes_over_an_input(capsys, tmp_path, monkeypatch, name, command):
    monkeypatch.chdir(tmp_path)
    text = '{"name": "no", "numbers": [4, 4, 4, 4, 4, 6], "note": "mine"}'
    (tmp_path / name).write_text(text)
    (tmp_path / "link").symlink_to(tmp_path)
    assert (run(command.split()), (tmp_path / name).read_text()) == (2, text)
    assert f"{name}: this is an input" in capsys.readouterr().err


def test_closed_standard_input_and_an_output_that_cannot_be_written(capsys, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", None)
    (tmp_path / "file").touch()
    assert [run(["solve", "-"]), run(["sg", "cutting"])] == [2, 2]
    assert run(["generate", "PLANTED", "--groups", "2", "--distinct", "--to", "Text", "--out", f"{tmp_path}/file"]) == 2
    first, second, third = capsys.readouterr().err.splitlines()
    assert first == second == "reducer: standard input: it is closed"
    assert "file: a file stands in place" in third


def test_a_gzipped_proof_beside_the_cnf_and_one_in_lrat(capsys, tmp_path):
    stored, cnf = known.ROOT / "tests" / "stored" / "1", tmp_path / "c.cnf"
    cnf.write_bytes((stored / "hard-no.cnf").read_bytes())
    command = ["check-drat", str(stored / "hard-no.json"), str(cnf)]
    for proof, code in [((stored / "hard-no.drat").read_bytes(), 0), (b"0\n", 1), (b"900 0 1 2 0\n", 2)]:
        (tmp_path / "c.drat.gz").write_bytes(gzip.compress(proof))
        assert run(command) == code
    assert "LRAT" in capsys.readouterr().err
