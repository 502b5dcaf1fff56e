"""Exit codes when a standard stream is full, closed, or has lost its reader."""

import os
import subprocess
import sys

import pytest
import toy

REDUCER = f"'{sys.executable}' -m reducer"
needs_a_full_device = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")


@pytest.fixture
def shell(tmp_path):
    """Run a command in a folder with a YES, a NO, and a plug-in that prints and whose every game can be won."""
    (tmp_path / "yes.txt").write_text("1 1 1\n")
    (tmp_path / "no.txt").write_text("4 4 4 4 4 6\n")
    toy.plugin(tmp_path, "print('noise'); game['k'] = 1")

    def run(line, **streams):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        return subprocess.run(f"{REDUCER} {line}", shell=True, cwd=tmp_path, text=True, timeout=300, **streams)

    return run


@needs_a_full_device
@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("verify yes.txt --reduction plugin.py >/dev/full 2>&1", 2),
        ("verify yes.txt --reduction plugin.py 2>/dev/full", 0),
        ("verify no.txt --reduction plugin.py >/dev/full 2>&1", 1),
        ("search missing.json 2>/dev/full", 2),
        ("nonsense 2>/dev/full", 2),
    ],
)
def test_a_full_stream_is_never_read_as_a_mismatch_and_hides_none(shell, line, code):
    assert shell(line).returncode == code


@pytest.mark.parametrize("command", ["list", "--version", "reduce yes.txt"])
@pytest.mark.parametrize(
    ("redirection", "cause"),
    [pytest.param(">/dev/full", "No space", marks=needs_a_full_device), (">&-", "it is closed")],
)
def test_lost_output_is_one_line_with_its_place_and_cause(shell, command, redirection, cause):
    done = shell(f"{command} {redirection}")
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2 and line.startswith(f"reducer: standard output: {cause}")


def test_closed_input_is_bad_input(shell):
    done = shell("verify - <&-")
    assert (done.returncode, done.stderr) == (2, "reducer: standard input: it is closed\n")


def test_messages_for_a_closed_stream_reach_no_other(shell):
    done = shell("reduce yes.txt missing.txt --reduction plugin.py 2>&-")
    assert (done.returncode, done.stdout.count("\n"), "noise" in done.stdout) == (2, 1, False)


@pytest.mark.parametrize(("instance", "code"), [("no.txt", 1), ("yes.txt", 3)])
def test_a_reader_that_has_gone_ends_the_run_quietly_and_a_mismatch_stands(shell, instance, code):
    reading, writing = os.pipe()
    os.close(reading)
    done = shell(f"verify {instance} --reduction plugin.py", stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (code, "noise\n")


def test_a_name_that_the_terminal_cannot_show_is_spelled_out(shell, tmp_path, monkeypatch):
    (tmp_path / "named.json").write_text('{"name": "\\u540d", "numbers": [1, 1, 1]}')
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    done = shell("verify named.json --reduction plugin.py")
    assert done.returncode == 0 and "\\u540d" in done.stdout


def test_a_name_is_spelled_out_in_the_c_locale(shell, tmp_path, monkeypatch):
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    (tmp_path / "named.json").write_text('{"name": "Zo\\u00eb", "numbers": [1, 1, 1]}')
    done = shell("solve named.json")
    assert done.returncode == 0 and done.stdout.startswith("Zo\\xeb: yes")
