"""The one writer, and every command's use of it."""

import hashlib
import json
import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from reducer.errors import InputError
from reducer.system.outputs import Outputs, replacing, write_text

ROOT = Path(__file__).parents[2]
WON = {"name": "g", "width": 4, "height": 4, "rows": [], "pieces": "I", "k": 1}

COMMANDS = {
    "prove --reduction temprano2015 --latex paper.tex": "paper.tex",
    "prove --reduction temprano2015 --html p.html": "p.html",
    "prove --reduction temprano2015 --certificate p.json": "p.json",
    "explain --reduction temprano2015 --out a.graphml": "a.graphml",
    "search won.json --certificate c.json": "c.json",
    "search lost.json --certificate c.gz": "c.gz",
    "solve no.json --certificate d": "d/no.drat",
    "hunt --reduction temprano2015 --count 2 --out d": "d/hunt.json",
    "generate planted --groups 1 --target 15 --count 2 --out d": "d/planted-s1-T15-seed0-2.json",
    "convert no.json --to text --out d": "d/no.txt",
    "show won.json --svg b.svg": "b.svg",
    "export no.json --out m.cnf": "m.cnf",
    "sweep --groups 2 --target 20 --count 1 --engine sat --out d": "d/sweep.csv",
    "verify no.json --reduction temprano2015 --out d": "d/report.tex",
    "sg table 4 --out t.csv": "t.csv",
    "sg graph nim 2 --out g.dot": "g.dot",
    "sg verify --minimax-up-to 4 --table-up-to 10 --out d": "d/grundy.json",
}


@pytest.fixture(autouse=True)
def inputs(tmp_path):
    (tmp_path / "won.json").write_text(json.dumps(WON))
    (tmp_path / "lost.json").write_text(json.dumps(WON | {"pieces": "O"}))
    (tmp_path / "no.json").write_text('{"name": "no", "numbers": [5, 5, 5, 5, 5, 7]}')


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_replaces_only_its_own_unedited_file(reducer_here, tmp_path, command):
    path = tmp_path / COMMANDS[command]
    path.parent.mkdir(exist_ok=True)
    path.write_text("mine")
    before, refused = files(tmp_path), reducer_here(*command.split())
    assert (refused.returncode, refused.stdout, files(tmp_path)) == (2, "", before)
    assert COMMANDS[command] in refused.stderr and "--force" in refused.stderr
    assert reducer_here(*command.split(), "--force").returncode == 0 and path.read_bytes() != b"mine"
    assert Outputs().owns(path)


def test_a_command_runs_again_until_its_file_is_edited(reducer_here, tmp_path):
    assert [reducer_here("export", "no.json", "--out", "m.cnf").returncode for _ in range(2)] == [0, 0]
    (tmp_path / "m.cnf").write_text(edited := (tmp_path / "m.cnf").read_text() + "c mine\n")
    assert reducer_here("export", "no.json", "--out", "m.cnf").returncode == 2
    assert (tmp_path / "m.cnf").read_text() == edited


def test_force_spares_an_input(reducer_here, tmp_path):
    (tmp_path / "link.svg").symlink_to("won.json")
    done = reducer_here("show", "won.json", "--svg", "link.svg", "--force")
    assert done.returncode == 2 and "is an input" in done.stderr
    assert json.loads((tmp_path / "won.json").read_text()) == WON


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("prove --reduction temprano2015 --certificate p.json", "p.json"),
        ("solve big.json --certificate d", "d/s4-T40-covered-no.cnf"),
    ],
)
def test_a_full_disk_keeps_the_earlier_file_and_the_answer_is_still_told(reducer_here, tmp_path, command, name):
    (tmp_path / "big.json").write_text((ROOT / "instances/s4-T40-covered-no.json").read_text())
    assert reducer_here(*command.split()).returncode == 0
    before = (tmp_path / name).read_bytes()
    assert len(before) > 512
    done = subprocess.run(
        [sys.executable, "-m", "reducer", *command.split()],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (512, 512)),
        capture_output=True,
        text=True,
        cwd=tmp_path,
    )
    assert (done.returncode, (tmp_path / name).read_bytes()) == (2, before)
    assert f"{name}: file too large" in done.stderr and (": proved" in done.stdout or ": no" in done.stdout)


def test_a_path_that_cannot_be_written_is_refused_before_the_proof(reducer_here):
    done = reducer_here("prove", "--html", "won.json/p.html")
    assert (done.returncode, done.stdout) == (2, "") and "won.json/p.html: a file stands" in done.stderr


def test_an_outdated_proof_goes(reducer_here, tmp_path):
    text = (ROOT / "src/reducer/schemes/temprano2015.toml").read_text()
    command = ("prove", "--reduction", "s.toml", "--html", "p.html", "--certificate", "p.json")
    (tmp_path / "s.toml").write_text(text)
    assert reducer_here(*command).returncode == 0
    (tmp_path / "s.toml").write_text(text.replace('"TTL"', '"OOO"'))
    done = reducer_here(*command)
    assert done.returncode == 1 and done.stderr.count("was outdated") == 2
    assert not (tmp_path / "p.html").exists() and not (tmp_path / "p.json").exists()


def test_a_folder_of_certificates_holds_one_answer_for_each_game(reducer_here, tmp_path):
    (tmp_path / "d").mkdir()
    for source, kept in (("won.json", "g.play.json"), ("lost.json", "g.refutation.gz"), ("won.json", "g.play.json")):
        assert reducer_here("search", source, "--certificate", "d").returncode == 0
        assert [path.name for path in (tmp_path / "d").glob("g*")] == [kept]


def test_a_folder_holds_one_hunt(reducer_here, tmp_path):
    for gadget, has_play in (("split_block.py", True), ("tall_bucket.py", False)):
        assert reducer_here("hunt", "--reduction", ROOT / "examples/broken" / gadget, "--out", "h").returncode == 1
        assert (tmp_path / "h/play.json").exists() == has_play


def test_a_shorter_hunt_keeps_the_counterexample_until_the_reduction_changes(reducer_here, tmp_path):
    (tmp_path / "mine.py").write_text(text := (ROOT / "examples/broken/split_block.py").read_text())
    assert reducer_here("hunt", "--reduction", "mine.py", "--out", "h").returncode == 1
    for more, kept in (("", True), ("# mended\n", False)):
        (tmp_path / "mine.py").write_text(text + more)
        done = reducer_here("hunt", "--reduction", "mine.py", "--out", "h", "--count", 1)
        assert ("keeps the counterexample" in done.stderr, (tmp_path / "h/play.json").exists()) == (kept, kept)


def test_a_write_that_fails_names_the_file_and_leaves_it_as_it_was(tmp_path):
    (folder := tmp_path / "d").mkdir()
    (path := folder / "kept").write_text("old")
    with pytest.raises(InputError, match="kept: no space left"), replacing(path) as file:
        file.write(b"new")
        raise OSError(28, "No space left on device")
    assert (path.read_text(), os.listdir(folder)) == ("old", ["kept"])


def test_a_function_replaces_what_a_link_leads_to_and_keeps_its_mode(tmp_path):
    (path := tmp_path / "private").write_text("old")
    path.chmod(0o600)
    (link := tmp_path / "link").symlink_to(path)
    write_text(link, ["new"])
    assert (path.read_text(), path.stat().st_mode & 0o777, link.is_symlink()) == ("new", 0o600, True)


def test_a_stream_is_written_and_not_replaced(reducer):
    assert reducer("show", "won.json", "--svg", "/dev/stdout").stdout.startswith("<svg")


def test_the_reports_of_version_0_2_are_known_by_their_digests(tmp_path):
    (tmp_path / "report-plots").mkdir()
    names = ["report.md", "report-plots/states.svg", "report.tex"]
    for name in names:
        (tmp_path / name).write_text(name)
    digests = {name: [hashlib.sha256(name.encode()).hexdigest()] for name in names[:2]}
    (tmp_path / ".reports.json").write_text(json.dumps(digests))
    assert [Outputs().owns(tmp_path / name) for name in names] == [True, True, False]


@pytest.mark.parametrize(
    ("command", "another", "name"),
    [
        ("prove --reduction temprano2015 --certificate p.json", "--rules srs", "p.json"),
        ("search won.json --certificate c.json", "--rules srs", "c.json"),
        ("solve no.json --certificate d", "--allow-out-of-bounds", "d/no.drat"),
    ],
)
def test_an_unknown_removes_only_the_answer_to_another_question(reducer_here, tmp_path, command, another, name):
    assert reducer_here(*command.split()).returncode == 0
    assert reducer_here(*command.split(), "--timeout", 1e-9).returncode == 3 and (tmp_path / name).exists()
    assert (
        reducer_here(*f"{command} {another} --timeout 1e-9".split()).returncode == 3 and not (tmp_path / name).exists()
    )
