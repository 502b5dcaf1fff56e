import csv
import errno
import json
import runpy
import shutil

import known
import msgspec
import pytest

from reducer.cli import run
from reducer.discover import Aim, Discovery
from reducer.discover.aims import subsets
from reducer.discover.catalogue import Catalogue, Checkpoint
from reducer.discover.designs import Design
from reducer.discover.finder import Searched
from reducer.discover.locks import Lock
from reducer.discover.standings import standings
from reducer.discover.theorems import settle

JOT = Design(("..#", "..#"), ("...",), "O", "JTT", "JJ", "O")
ALL = "discover --all --objective pieces --out out --jobs 1"


@pytest.fixture
def command(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: (run(line.split()), *capsys.readouterr())


def test_one_set_is_found_and_its_files_check(command, tmp_path):
    code, out, error = command("discover --pieces t,o,j --objective pieces --out out --jobs 1")
    assert code == 0 and "O (JTT)^a JJ" in out and "Theorem." in out and "round 1, JT: no bucket" in error
    assert command("check out/scheme.toml out/proof.json.gz")[0] == 0
    assert "<html" in (tmp_path / "out/proof.html").read_text()

    code, out, _ = command("discover --pieces T --out out --json")
    assert (code, json.loads(out)["answer"]) == (3, "unknown") and not list((tmp_path / "out").glob("[a-z]*"))


def test_a_theorem_is_stored_when_nobody_reads_the_output(command, monkeypatch):
    def gone(*_):
        raise BrokenPipeError(errno.EPIPE, "Broken pipe")

    theorem = settle(Aim("JOT", objective="pieces"), JOT, Lock(""))
    monkeypatch.setattr(Discovery, "run", lambda self, **limits: self)
    monkeypatch.setattr(Discovery, "theorems", {"JOT": theorem})
    monkeypatch.setattr("reducer.cli.discover._found", lambda *_: map(gone, [0]))
    command("discover --pieces OTJ --objective pieces --out out --jobs 1")
    assert command("check out/scheme.toml out/proof.json.gz")[0] == 0


@pytest.mark.parametrize(
    ("line", "cause"),
    [("SZ", "No scheme of this kind can exist"), ("OTJL --timeout 1e-9", "timeout"), ("OTJL --memory 1", "memory")],
)
def test_not_found_says_why(command, line, cause):
    code, out, _ = command(f"discover --jobs 1 --pieces {line}")
    assert code == 3 and cause in out and "does not mean easy" in out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--pieces OTX", "'X' is no piece"),
        ("--pieces ,", "no piece is named"),
        ("--pieces OT --rules 20g", "does not cover the rules"),
        ("--pieces OT --objective empty", "does not cover the objective"),
        ("--pieces OT --all", "either"),
        ("", "either"),
        ("--pieces OTJL --out .", "reducer did not write this file"),
        ("--all --out . --force", "cannot resume"),
    ],
)
def test_bad_input(command, tmp_path, line, message):
    for name in ("scheme.toml", "hard-drop-clearing.progress.json"):
        (tmp_path / name).write_text("mine")
    code, out, error = command(f"discover {line}")
    assert (code, out, error.count("\n")) == (2, "", 1) and message in error
    assert (tmp_path / "scheme.toml").read_text() == "mine"


def test_all_sets_resume_and_trust_no_stored_proof(command, tmp_path):
    (out := tmp_path / "out").mkdir()
    searched = {letters: Searched(1, 1, 3, ()) for letters in subsets("IJLOSTZ") if letters != "JOT"}
    (out / "hard-drop-survival.progress.json").write_bytes(msgspec.json.encode(Checkpoint(seed=0, searched=searched)))
    code, printed, error = command(f"{ALL} --force")
    assert code == 0 and "24 of the 127 sets" in printed and error.count("round") == 1
    with (out / "hard-drop-survival.csv").open(encoding="utf-8-sig") as file:
        rows = {row["pieces"]: row for row in csv.DictReader(file)}
    assert [rows[each]["status"] for each in ("LOT", "IJOT", "IO")] == ["proved", "follows", "not found"]
    assert "2404.10712" in rows["IO"]["published"] and rows["LOT"]["published"] == "we found no published proof"
    assert '<a href="hard-drop-survival-LOT.proof.json.gz">' in (out / "hard-drop-survival.html").read_text()

    shutil.copy(out / "hard-drop-survival-JOT.proof.json.gz", out / rows["LOT"]["proof"])
    code, printed, error = command(f"{ALL} --force")
    assert code == 0 and "24 of the 127 sets" in printed and "round" not in error
    assert command(f"check out/{rows['LOT']['scheme']} out/{rows['LOT']['proof']}")[0] == 0

    check = runpy.run_path(str(known.ROOT / "scripts/theorems.py"))["check"]
    assert list(check(out)) == []
    shutil.copy(out / "hard-drop-survival-JOT.proof.json.gz", out / rows["LOT"]["proof"])
    assert [fault.partition(":")[0] for fault in check(out)] == [rows["LOT"]["scheme"], "hard-drop-survival.csv"]

    code, printed, _ = command(f"{ALL} --force --timeout 1e-9")
    assert code == 3 and "cut short" in (out / "hard-drop-survival.html").read_text()
    assert (out / "hard-drop-survival-JOT.toml").exists()


def test_stored_progress_opens():
    progress = Catalogue(Aim(None), known.ROOT / "tests/stored/3").read()
    assert JOT in progress.designs and progress.searched["ST"].level == 1


def test_published_proofs_cover_19_sets_under_hard_drop_and_all_but_one_under_srs():
    assert sum(bool(row.published) for row in standings(Aim(None), [])) == 19
    assert [row.pieces for row in standings(Aim(None, "srs"), []) if not row.published] == ["O"]
