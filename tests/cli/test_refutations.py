"""`search --certificate` for a no, and `check` with a refutation."""

import doctest
import gzip
import json
import re
import subprocess
import sys
from dataclasses import replace

import known
import pytest
from refutations import lines_of, packed, rebound, reduced, text_of

from reducer import search as library
from reducer.cli import run
from reducer.search import Outcome
from reducer.tetris import game_to_dict

NAME = "temprano2015"


@pytest.fixture
def cli(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for answer in ("no", "yes"):
        game = replace(reduced(NAME, answer), name=answer)
        (tmp_path / f"{answer}.json").write_text(json.dumps(game_to_dict(game)))
    (tmp_path / "genuine").write_bytes(packed(reduced(NAME, "no")))
    return lambda command: (run(command.split()), *capsys.readouterr())


def test_written_and_checked(cli):
    code, out, _ = cli("search no.json --certificate proof --json")
    assert (code, json.loads(out)["answer"], json.loads(out)["certificate"]) == (0, "no", "proof")
    code, out, _ = cli("check no.json proof")
    assert code == 0 and "the refutation proves no" in out
    record = json.loads(cli("check no.json proof --json")[1])
    assert (record["answer"], record["proves"], record["fault"], record["arguments"]) == (
        "no",
        True,
        None,
        ["stretches"],
    )


def test_a_folder_for_several_games(cli):
    assert cli("search no.json yes.json --certificate proofs")[0] == 0
    assert cli("check no.json proofs/no.refutation.gz")[0] == cli("check yes.json proofs/yes.play.json")[0] == 0


def test_the_rules_option_reaches_the_binding(cli):
    assert cli("search no.json --rules 20g --certificate proof")[0] == 0
    assert cli("check no.json proof --rules 20g")[0] == 0
    code, out, _ = cli("check no.json proof")
    assert code == 1 and "rules '20g', not 'hard-drop'" in out


def test_a_count_alone(cli, tmp_path):
    (tmp_path / "short.json").write_text('{"width": 10, "height": 20, "rows": [], "pieces": "IO", "k": 1}')
    assert cli("search short.json --certificate proof")[0] == 0
    code, out, _ = cli("check short.json proof")
    assert code == 0 and "by counting" in out


def test_a_forgery_exits_1_with_the_step(cli, tmp_path):
    (tmp_path / "forged").write_bytes(
        gzip.compress(text_of(rebound(lines_of(reduced(NAME, "no")), reduced(NAME, "yes"))))
    )
    code, out, _ = cli("check yes.json forged")
    assert code == 1 and "proves nothing: line " in out and "the stretch" in out


def test_a_truncated_file_exits_2_with_one_line(cli, tmp_path):
    (tmp_path / "cut").write_bytes(packed(reduced(NAME, "no"))[:500])
    assert cli("check no.json cut") == (2, "", "reducer: cut: the refutation is cut short or damaged\n")


def test_a_check_that_runs_out_of_time_exits_3(cli):
    code, out, _ = cli("check no.json genuine --timeout 1e-6 --json")
    assert (code, json.loads(out)["proves"], json.loads(out)["answer"]) == (3, None, "unknown")


def test_through_a_pipe(cli):
    command = [sys.executable, "-m", "reducer", "check", "no.json", "-"]
    done = subprocess.run(command, input=packed(reduced(NAME, "no")), capture_output=True)
    assert done.returncode == 0 and b"proves no" in done.stdout


def test_a_no_whose_refutation_runs_out_of_time_exits_3(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(library, "search", lambda game, **_: Outcome("no", "wells"))
    code, out, _ = cli("search no.json --certificate proof --timeout 1e-6 --json")
    record = json.loads(out)
    assert (code, record["answer"], record["uncertified"][:21]) == (3, "no", "timeout after 1e-06 s")
    assert "certificate" not in record and not (tmp_path / "proof").exists()


def test_a_wrong_no_is_overruled(cli, monkeypatch):
    monkeypatch.setattr(library, "search", lambda game, **_: Outcome("no", "wells"))
    code, out, error = cli("search yes.json --certificate proof --json")
    assert (code, json.loads(out)["answer"]) == (1, "yes") and "the search said no" in error
    assert cli("check yes.json proof")[0] == 0


def test_the_manual_does_what_it_says(cli, tmp_path):
    page = (known.ROOT / "docs" / "refutations.md").read_text()
    (tmp_path / "game.json").write_text(json.dumps(game_to_dict(replace(reduced("dhl2002", "no"), name="s2-T16-no"))))
    examples = re.findall(r"^\$ reducer ((?:search|check) .*)\n(.*\n)", page, re.MULTILINE)
    assert len(examples) == 3
    for command, shown in examples:
        assert doctest.OutputChecker().check_output(shown, out := cli(command)[1], doctest.ELLIPSIS), out
