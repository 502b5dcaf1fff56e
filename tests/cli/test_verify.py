import contextlib
import json
import os
import pty
import re
import resource
import shlex
import signal
import subprocess
import sys

import pytest
import toy
from toy import calls, eventually, gone

from reducer import cli
from reducer.verify import read_results, read_run, with_witness

COMMAND = [sys.executable, "-m", "reducer", "verify"]


@pytest.fixture
def verify(tmp_path, monkeypatch, capfd):
    """Run the command in this process, on instances given as text: its exit code, output and errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path))  # for what kill -9 leaves

    def run(text, *arguments):
        (tmp_path / "in.txt").write_text(text)
        code = cli.run(["verify", "in.txt", "--jobs", "1", *map(str, arguments)])
        return code, *capfd.readouterr()

    return run


@pytest.fixture
def no_reports(monkeypatch):
    """Plots are slow, and one test of them is enough."""
    monkeypatch.setattr("reducer.report.write_reports", lambda folder: [folder / "report.html"])


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def triples(count):
    return "".join(f"{number} {number} {number}\n" for number in range(1, count + 1))


def test_a_yes_under_hard_drop_must_fail(verify):
    code, output, _ = verify("16: 5 6 5 5 5 6", "--rules", "hard-drop", "--json")
    assert (code, [record["kind"] for record in records(output)]) == (1, ["yes-became-no"])


def test_numbers_out_of_bounds_must_fail(verify):
    code, output, _ = verify("10: 1 1 1 5 6 6", "--allow-out-of-bounds", "--json")
    (record,) = records(output)
    assert (code, record["kind"]) == (1, "no-became-yes")
    assert len(record["tetris"]["play"]) == record["tetris"]["pieces"]


def test_without_arguments_the_bundled_instances_run(tmp_path, monkeypatch, capfd):
    (tmp_path / "one.json").write_text('{"name": "\\u001b[31mred", "numbers": [1, 1, 1]}')
    monkeypatch.setattr("reducer.cli.verify.bundled_instances", lambda: tmp_path)
    assert cli.run(["verify"]) == 0
    header, row, _, summary = capfd.readouterr().out.splitlines()
    assert row.split()[:5] == ["\\x1b[31mred", "1", "3", "yes", "yes"] and header.startswith("instance")
    assert (
        summary == "dhl2002 under instantaneous: 1 of 1 agreed (1 yes, 0 no), 0 mismatched, 0 undecided, "
        "1 certified on both sides."
    )


def test_limits_and_deaths_are_unknown_and_the_rest_still_runs(verify, tmp_path):
    plugin = toy.plugin(
        tmp_path,
        """
        if target == 3: stick()
        if target == 6: os.kill(os.getpid(), signal.SIGKILL)
        if target == 9: held = b"x" * (250 << 20); stick()
        """,
    )
    code, output, _ = verify(triples(4), "--reduction", plugin, "--timeout", 2, "--memory", 200, "--json")
    results = records(output)
    assert code == 3
    assert [result["tetris"]["answer"] for result in results] == ["unknown", "unknown", "unknown", "yes"]
    assert [result["reason"][:15] for result in results[:3]] == [
        "timeout after 2",
        "the worker died",
        "memory limit of",
    ]


def test_bad_input_is_one_line_each_and_good_instances_still_run(verify, tmp_path):
    (tmp_path / "broken.json").write_text('{"numbers": [1, 1')
    (tmp_path / "empty.txt").write_text("")
    text = "13: 4 4 4 4 4\n13: 4 4 4 4 4 7\n3: 1 1 1\n"
    (tmp_path / "bins.txt").write_text("6\n10\n1\n1\n1\n5\n6\n6\n")
    code, output, errors = verify(text, "bins.txt", "broken.json", "empty.txt", "missing.txt", "--json")
    assert (code, [record["verdict"] for record in records(output)]) == (2, ["agree"])
    expected = [
        ("in.txt, line 1", "count"),
        ("in.txt, line 2", "sum"),
        ("bins.txt", "out of bounds"),
        ("broken.json", "broken JSON"),
        ("empty.txt", "empty"),
        ("missing.txt", "no such file"),
    ]
    for line, (place, cause) in zip(errors.splitlines(), expected, strict=True):
        assert line.startswith(f"reducer: {place}") and cause in line


def test_a_mismatch_outranks_bad_input_and_quiet_shows_only_it(verify, tmp_path):
    plugin = toy.plugin(tmp_path, "game['k'] = 1")
    code, output, _ = verify("1 1 1\n4 4 4 4 4 6\n1 1\n", "--reduction", plugin, "--quiet")
    assert code == 1 and "MISMATCH no-became-yes" in output and "line 1" not in output and "1 of 2 agreed" in output


@pytest.mark.parametrize(
    "arguments",
    [
        "--reduction nope",
        "--reduction nope.py",
        "--rules nope",
        "--without nope",
        "--out in.txt",
        "--jobs 0",
        ". --out .",
        "out/results.jsonl --out out",
    ],
)
def test_bad_usage_is_one_line(verify, arguments):
    code, output, errors = verify("1 1 1", *arguments.split())
    assert (code, output, len(errors.splitlines())) == (2, "", 1)


def test_what_a_plugin_prints_stays_out_of_the_results(verify, tmp_path):
    noise = "print('python'); os.write(1, b'native'); os.system('echo child')"
    code, output, errors = verify("1 1 1", "--reduction", toy.plugin(tmp_path, noise, noise), "--json")
    assert (code, len(records(output))) == (0, 1)
    assert [errors.count(word) for word in ("python", "native", "child")] == [2, 2, 2]


def test_a_folder_has_reports_checkable_witnesses_and_its_command(verify, tmp_path):
    code, _, _ = verify("1 1 1", "--out", "my out", "--timeout", 99)
    out = tmp_path / "my out"
    (result,) = read_results(out)
    assert code == 0 and (out / "report.html").exists() and (out / "report.md").exists()
    assert cli.run(["check", str(out / result.tetris.game_file), str(out / result.tetris.play_file)]) == 0
    assert read_run(out).commands == ("reducer verify in.txt --out 'my out' --timeout 99.0 --jobs 1",)
    assert cli.run(shlex.split(read_run(out).commands[0])[1:]) == 0
    assert list(read_results(out)) == [result]


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_run_leaves_no_process_and_resumes(verify, tmp_path, no_reports, stop, code):
    inside = """
    if target == 9 and not (HERE / "child").exists():
        (HERE / "child").write_text(str(subprocess.Popen(["sleep", "120"]).pid))
        stick()
    """
    arguments = ["--reduction", toy.plugin(tmp_path, inside), "--out", "out"]
    results, child = tmp_path / "out/results.jsonl", tmp_path / "child"
    (tmp_path / "in.txt").write_text(triples(4))
    with subprocess.Popen(
        [*COMMAND, "in.txt", "--jobs", "1", *arguments], stderr=subprocess.PIPE, process_group=0
    ) as run:
        try:
            eventually(lambda: child.exists() and child.read_text() and results.read_text().count("\n") == 2)
            assert verify(triples(4), *arguments)[::2] == (2, "reducer: out: another run is writing to this folder\n")
        finally:
            os.killpg(run.pid, stop)
        assert run.wait() == code and b"Traceback" not in run.stderr.read()
    eventually(lambda: gone(calls(tmp_path)[-1][1]) and gone(int(child.read_text())), seconds=10)
    if stop == signal.SIGINT:
        report = (tmp_path / "out/report.md").read_text()
        assert "2 of 4 instances had a result" in report and "stopped at in.txt, line 3" in report
    with results.open("a") as file:
        file.write('{"format":"reducer-result/1","na')
    resumed, output, _ = verify(triples(4), *arguments)
    assert resumed == 0 and "2 came from an earlier run" in output
    assert [record["target"] for record in records(results.read_text())] == [3, 6, 9, 12]
    assert [target for target, _ in calls(tmp_path)] == [3, 6, 9, 3, 6, 9, 12]


def test_a_full_disk_is_one_clear_line_and_the_run_resumes(verify, tmp_path, no_reports):
    arguments = ["--reduction", toy.plugin(tmp_path), "--out", "out"]
    (tmp_path / "in.txt").write_text(triples(8))
    run = subprocess.run(
        [*COMMAND, "in.txt", "--jobs", "1", *arguments],
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)),
    )
    (line,) = run.stderr.splitlines()
    assert run.returncode == 2 and line.startswith("reducer: out/results.jsonl: ") and "resumes" in line
    assert 0 < len(list(read_results("out"))) < 8
    assert verify(triples(8), *arguments)[0] == 0
    assert len(records((tmp_path / "out/results.jsonl").read_text())) == 8


def test_a_terminal_gets_a_progress_bar_beside_clean_output(tmp_path):
    (tmp_path / "in.txt").write_text(triples(2))
    plugin = toy.plugin(tmp_path, "time.sleep(0.4)")
    screen, terminal = pty.openpty()
    command = [*COMMAND, tmp_path / "in.txt", "--reduction", plugin, "--jobs", "1", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env=os.environ | {"TERM": "xterm"}) as run:
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
        os.close(screen)
        assert len(records(run.stdout.read())) == 2
    assert b"2/2" in shown


def test_a_long_search_shows_its_piece_and_states_without_a_terminal(verify, monkeypatch):
    monkeypatch.setattr("reducer.cli.watch._SHORTEST_PAUSE_SECONDS", 0.05)
    monkeypatch.setattr("reducer.cli.watch._LONG_SEARCH_SECONDS", 0)
    code, output, errors = verify("16: 5 5 5 5 7 5", "--engine", "plain", "--timeout", 1.5, "--json")
    assert code == 3 and "timeout after 1.5 s" in records(output)[0]["tetris"]["reason"]
    assert re.search(r"in.txt, line 1: searching at piece \d+ of 222 with [\d,]+ states? alive", errors)


def test_stored_certificates_can_be_checked_again(verify, tmp_path, no_reports):
    code, output, _ = verify("4 4 4 4 4 6", "--reduction", toy.plugin(tmp_path), "--certify", "--out", "out")
    (result,) = read_results("out")
    assert code == 0 and result.certified and "1 certified on both sides" in output
    cnf, _ = result.partition.certificate_files
    (refutation,) = result.tetris.certificate_files
    assert cli.run(["check", f"out/{result.tetris.game_file}", f"out/{refutation}"]) == 0
    assert cli.run(["check-drat", "in.txt", f"out/{cnf}"]) == 0


def test_a_rejected_certificate_exits_1(verify, tmp_path):
    broken = "from reducer import search\nsearch.search = lambda game, **_: search.Outcome('no', 'broken')"
    code, output, _ = verify("4 4 4 4 4 6", "--reduction", toy.plugin(tmp_path, "game['k'] = 1", broken), "--certify")
    assert code == 1 and "its certificate failed" in output and "0 certified" in output


def test_names_are_read_in_any_case_and_steps_between_commas(verify, tmp_path, no_reports):
    options = "--rules SRS --method SAT --engine Auto --scale MINIMAL --format Text --without Windows,HEIGHT --out out"
    assert verify("1 1 1", "--reduction", toy.plugin(tmp_path), *options.split())[0] == 0
    recorded = [read_run("out").options[name] for name in ("rules", "method", "engine", "scale", "without")]
    assert recorded == ["srs", "sat", "auto", "minimal", ["height", "windows"]]


def test_variants_are_recorded_and_an_edited_rule_file_is_another_option(verify, tmp_path, no_reports):
    options = ["--reduction", toy.plugin(tmp_path), "--rules", "mine.toml", "--entry", "anywhere", "--no-hold"]
    for base in ("srs", "srs", "instantaneous"):
        (tmp_path / "mine.toml").write_text(f'base = "{base}"')
        code, output, _ = verify("1 1 1", *options, "--out", "out")
    (result,) = read_results("out")
    run, game = read_run("out"), with_witness("out", result).tetris.game
    assert (code, len(calls(tmp_path))) == (0, 3) and "under mine with entry anywhere: 1 of 1 agreed" in output
    assert (result.format, result.entry, result.rotation) == ("reducer-result/2", "anywhere", run.rotation)
    assert (game.entry, game.rotation.name, run.options["hold"]) == ("anywhere", "mine", False)
    assert "--entry anywhere --no-hold" in run.commands[0]


def test_skipped_instances_are_counted_and_not_undecided(verify, tmp_path):
    plugin = toy.plugin(tmp_path, after="DISTINCT = True")
    code, output, _ = verify("1 1 1\n4 5 6\n2 2 2", "--reduction", plugin)
    assert code == 0 and "1 of 1 agreed" in output and "0 undecided, 2 skipped" in output
    assert "1 instance skipped, so nothing was tested" in verify("1 1 1", "--reduction", plugin)[2]


@pytest.mark.parametrize(
    ("name", "as_input"),
    [("report.tex", False), ("report.csv", True), ("run.json", True), ("witnesses/mine.txt", True)],
)
def test_a_file_of_the_users_stops_the_run_before_it_starts(verify, tmp_path, name, as_input):
    (path := tmp_path / "paper" / name).parent.mkdir(parents=True)
    path.write_text("1 1 1")
    (tmp_path / "link.txt").symlink_to(path)
    code, output, errors = verify("1 1 1", *["link.txt"] * as_input, "--out", "paper")
    assert (code, output, len(errors.splitlines())) == (2, "", 1) and ("an input" in errors) == as_input
    assert (path.read_text(), len(os.listdir(tmp_path / "paper"))) == ("1 1 1", 1)
