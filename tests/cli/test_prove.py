import errno
import json
import shutil
import subprocess

import pytest
from designs import TEMPRANO, WRONG, changed

from reducer.cli import run
from reducer.prove.prover import Prover
from reducer.system.budget import OutOfBudget


@pytest.fixture
def command(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.toml").write_text(TEMPRANO)
    (tmp_path / "wrong.toml").write_text(WRONG["low_ceiling"])
    return lambda line: (run(line.split()), *capsys.readouterr())


def test_a_proof_is_written_and_checked(command):
    code, out, _ = command("prove --reduction mine.toml --certificate out/proof.json --json")
    record = json.loads(out)
    assert (code, record["answer"], record["files"]) == (0, "proved", ["out/proof.json"])
    assert command("check mine.toml out/proof.json")[:2] == (
        0,
        f"mine.toml: the proof is accepted. {record['theorem']}\n",
    )
    assert command("check temprano2015 out/proof.json")[0] == 0
    for other in ("wrong.toml", "journal2004", "mine.toml --rules srs", "mine.toml --hold"):
        code, out, _ = command(f"check {other} out/proof.json --json")
        assert (code, json.loads(out)["proves"]) == (1, False)
    assert command("check mine.toml out/proof.json --timeout 1e-9")[0] == 3


def test_a_proof_is_stored_when_nobody_reads_the_output(command, monkeypatch):
    def gone(lines):
        raise BrokenPipeError(errno.EPIPE, "Broken pipe")

    monkeypatch.setattr("reducer.cli.prove.print_lines", gone)
    command("prove --reduction mine.toml --certificate proof.json")
    assert command("check mine.toml proof.json")[0] == 0


def test_refuted(command, tmp_path):
    code, out, _ = command("prove --reduction wrong.toml --json --certificate proof.json")
    found = json.loads(out)["counterexample"]
    assert (code, found["numbers"], found["target"]) == (1, [1, 1, 1], 3)
    assert not (tmp_path / "proof.json").exists()
    assert "3: 1 1 1: the instance is a YES, but its game cannot be won." in command("prove --reduction wrong.toml")[1]


def test_unknown(command):
    code, out, _ = command("prove --reduction mine.toml --timeout 1e-9")
    assert code == 3 and "unknown" in out and "Neither half is proved" in out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("prove --reduction two-pieces2024", "only a scheme can be proved"),
        ("prove --reduction none.toml", "none.toml: no such file"),
        ("prove --reduction mine.toml --certificate mine.toml", "this is an input"),
        ("prove --reduction mine.toml --html x --latex ./x", "a file of its own"),
        ("check mine.toml mine.toml", "mine.toml: not a proof of a scheme"),
    ],
)
def test_bad_input(command, line, message):
    code, out, error = command(line)
    assert (code, out, error.count("\n")) == (2, "", 1) and message in error


@pytest.mark.parametrize(
    "data", [b"", b"[]", b'{"format": "reducer-proof/2"}', b'{"format": "reducer-proof/1"}', b"\x1f\x8b"]
)
def test_a_damaged_proof_is_bad_input(command, tmp_path, data):
    (tmp_path / "proof.json").write_bytes(data)
    assert command("check mine.toml proof.json")[0] == 2


def test_the_readable_proof_keeps_the_users_words_as_text(command, tmp_path):
    name = r"<b>$x_1$ {} \\input{y} 50%"
    (tmp_path / "mine.toml").write_text(changed(TEMPRANO, '"bucket"', f'"{name}"', '"block"', f'"{name}"'))
    assert command("prove --reduction mine.toml --html proof.html --latex proof.tex")[0] == 0
    page, tex = ((tmp_path / file).read_text() for file in ("proof.html", "proof.tex"))
    assert "&lt;b&gt;$x_1$ {}" in page and "<b>$" not in page and r"\input" not in tex
    for words in ("Theorem", "(the cut-off)", "2 idle states", "Groups give a win"):
        assert words in page and words in tex
    assert page.count("<svg") >= tex.count(r"\begin{tikzpicture}") > 8
    if shutil.which("pdflatex"):
        assert not subprocess.run(["pdflatex", "-interaction=nonstopmode", "proof.tex"], capture_output=True).returncode


def test_a_prover_that_is_cut_off_still_concludes(command, monkeypatch):
    """The limit can strike in code that never looks at it, and then passes every handler in the prover."""

    def overrun(*_, **__):
        raise OutOfBudget("the time ran out", "time")

    monkeypatch.setattr(Prover, "run", overrun)
    code, out, _ = command("prove --reduction mine.toml --json")
    assert (code, json.loads(out)["answer"], json.loads(out)["step"]) == (3, "unknown", "the budget")
