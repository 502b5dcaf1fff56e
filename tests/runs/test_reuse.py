"""What a folder keeps from one run to the next, and what it must not."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import replace

import pytest
import toy

from reducer import cli
from reducer.errors import Unwritable
from reducer.partition import read_instances
from reducer.report import write_reports
from reducer.runs.folder import Folder
from reducer.runs.witnesses import files_of
from reducer.system.budget import default_memory
from reducer.verify import Options, read_results, read_run, verify, with_witness

LINES = "12: 4 4 4\n13: 4 4 5 4 4 5\n13: 4 4 4 4 4 6\n"


def run(tmp_path, jobs, instances, plugin=None, **options):
    options = Options(reduction=plugin or "temprano2015", **options)
    return list(verify(instances, options, jobs=jobs, out=tmp_path / "out"))


@pytest.fixture
def command(tmp_path, monkeypatch, capfd):
    """`reducer verify in.txt --out out` in this process, without the slow reports: its output and exit code."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("reducer.report.write_reports", lambda folder: [])

    def run(text, *arguments):
        (tmp_path / "in.txt").write_text(text)
        code = cli.run(["verify", "in.txt", "--reduction", "temprano2015", "--out", "out", "--jobs", "1", *arguments])
        return capfd.readouterr().out, code

    return run


def headline(folder):
    write_reports(folder)
    return (folder / "report.md").read_text().splitlines()[0]


def test_by_default_a_no_is_certified_under_a_recorded_cap(command, tmp_path):
    result = json.loads(command("13: 4 4 4 4 4 6", "--json", "--jobs", "2")[0])
    assert (result["partition"]["certified"], result["tetris"]["certified"]) == (True, True)
    assert result["memory"] == read_run(tmp_path / "out").options["memory"] == default_memory(2)
    assert default_memory(4, 16 * 2**30) == 3072


def test_a_no_without_a_certificate_is_counted_apart_with_its_reason(command, tmp_path):
    output, code = command(LINES, "--no-certify")
    said, results = "1 NO not certified (no certificate was asked for)", tmp_path / "out/results.jsonl"
    assert code == 0 and said in output and said in headline(tmp_path / "out")
    results.write_text(results.read_text().replace('"uncertified":null', '"uncertified":"timeout after 70 s"'))
    assert "1 NO not certified (timeout after 70 s)" in command(LINES)[0]
    assert "(timeout after 70 s)" in headline(tmp_path / "out")


def test_asking_for_more_adds_only_what_is_missing(tmp_path, warm):
    yes, no = run(tmp_path, warm, [toy.YES, toy.NO], certify=False)
    same, certified = run(tmp_path, warm, [toy.YES, toy.NO])
    assert same == yes and certified.certified and not no.certified
    assert replace(certified.tetris, certified=False, certificate_files=(), certifying_cpu_seconds=None) == no.tetris
    assert certified.partition.seconds == no.partition.seconds
    assert run(tmp_path, warm, [toy.YES, toy.NO], certify=False) == [yes, certified]
    checked = run(tmp_path, warm, [toy.YES, toy.NO], cross_check=True)
    assert [(len(each.partition.others), each.tetris) for each in checked] == [(2, yes.tetris), (2, certified.tetris)]
    assert not (tmp_path / "out/other-options").exists()
    files = [file for side in (checked[1].partition, checked[1].tetris) for file in side.certificate_files]
    assert len(files) == 3 and all((tmp_path / "out" / file).exists() for file in files)


def test_a_result_is_reused_only_for_the_same_game(tmp_path, warm):
    plugin = toy.plugin(tmp_path, 'game["k"] += int((HERE / "extra.dat").read_text())')
    (tmp_path / "extra.dat").write_text("0")
    (first,) = run(tmp_path, warm, [toy.YES], plugin)
    assert first.verdict == "agree" and run(tmp_path, warm, [toy.YES], plugin) == [first]
    (tmp_path / "extra.dat").write_text("1")
    (second,) = run(tmp_path, warm, [toy.YES], plugin)
    assert second.kind == "yes-became-no" and list(read_results(tmp_path / "out")) == [second]
    assert with_witness(tmp_path / "out", second).tetris.game.k == 2
    assert not list((tmp_path / "out/witnesses").glob("*.play.json"))


def test_a_result_whose_game_cannot_be_built_again_does_not_agree(tmp_path, warm):
    plugin = toy.plugin(tmp_path, '(HERE / "extra.dat").read_text()')
    (tmp_path / "extra.dat").touch()
    assert run(tmp_path, warm, [toy.YES], plugin)[0].verdict == "agree"
    (tmp_path / "extra.dat").unlink()
    assert run(tmp_path, warm, [toy.YES], plugin)[0].verdict == "undecided"


def test_a_file_that_is_read_again_replaces_what_it_gave(command, tmp_path):
    def stored(text, *more):
        return command(text, *more)[0], sorted(result.name for result in read_results(tmp_path / "out"))

    (tmp_path / "other.txt").write_text("15: 5 5 5")
    stored(LINES, "other.txt")
    said, names = stored("# mine\n" + LINES)
    assert names == ["in.txt, line 2", "in.txt, line 3", "in.txt, line 4", "other.txt, line 1"]
    assert "3 came from an earlier run" in said and "All 4 instances agree" in headline(tmp_path / "out")
    assert stored("not an instance at all 1")[1] == names
    assert stored("12: 4 4 4")[1] == ["in.txt, line 1", "other.txt, line 1"]
    assert len(list((tmp_path / "out/witnesses").glob("*.game.json"))) == 2


def test_a_file_that_has_left_a_folder_takes_its_results_along(tmp_path, warm):
    (folder := tmp_path / "in").mkdir()
    for name in "ab":
        (folder / f"{name}.txt").write_text("12: 4 4 4")
    for count in (2, 1):
        options = Options(reduction="temprano2015")
        list(verify(read_instances(folder), options, jobs=warm, out=tmp_path / "out", sources=[folder]))
        assert len(list(read_results(tmp_path / "out"))) == count
        (folder / "b.txt").unlink(missing_ok=True)


def test_a_file_of_the_users_among_the_witnesses_stays(tmp_path, warm):
    (mine := tmp_path / "out/witnesses/mine.part").parent.mkdir(parents=True)
    mine.write_text("mine")
    run(tmp_path, warm, [toy.YES])
    assert mine.read_text() == "mine"


def test_a_finding_is_told_even_if_it_cannot_be_stored(tmp_path, monkeypatch):
    def full(*_):
        raise Unwritable("no space left")

    monkeypatch.setattr(Folder, "add", full)
    results = verify([toy.YES], Options(reduction=toy.plugin(tmp_path, 'game["k"] = 2')), out=tmp_path / "out")
    assert next(results).kind == "yes-became-no"
    with pytest.raises(Unwritable):
        next(results)


def interrupted(tmp_path, *arguments):
    """Ctrl-C comes when the plug-in has begun to hang."""
    command = [sys.executable, "-m", "reducer", *map(str, arguments)]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        toy.eventually((tmp_path / "hanging").exists)
        os.kill(process.pid, signal.SIGINT)
        output = process.communicate()[0]
    assert process.returncode == 130
    return output


def test_a_hunts_finding_survives_ctrl_c(tmp_path):
    hang = """
    game["k"] = 1
    if (HERE / "found").exists():
        (HERE / "hanging").touch()
        stick()
    if not yes:
        (HERE / "found").touch()
    """
    output = interrupted(tmp_path, "hunt", "--reduction", toy.plugin(tmp_path, hang), "--out", "h")
    assert "MISMATCH no-became-yes" in output
    assert json.loads((tmp_path / "h/hunt.json").read_text())["kind"] == "no-became-yes"


def test_a_matrix_keeps_its_finished_cells_after_ctrl_c(tmp_path):
    (tmp_path / "in.txt").write_text("12: 4 4 4")
    plugin = toy.plugin(tmp_path, '(HERE / "hanging").touch(); stick()')
    both = ("--reduction", "temprano2015", "--reduction", plugin)
    output = interrupted(tmp_path, "matrix", "in.txt", *both, "--rules", "hard-drop", "--no-prove", "--timeout", 300)
    assert "1 YES and 0 NO of 1 agree" in output


def reread(tmp_path, jobs, **texts):
    """Write and verify these files, and return the file and the target of each result in the folder."""
    paths = [tmp_path / f"{name}.txt" for name in texts]
    for path, text in zip(paths, texts.values(), strict=True):
        path.write_bytes(text)
    instances = (instance for path in paths for instance in read_instances(path))
    list(verify(instances, Options(reduction="temprano2015"), jobs=jobs, out=tmp_path / "out", sources=paths))
    return sorted((result.file[3:-4], result.target) for result in read_results(tmp_path / "out"))


def test_bad_input_loses_no_result(tmp_path, warm):
    text = b"12: 4 4 4\n18: 6 6 6\n21: 7 7 7\n" + b"# a note\n" * 3000 + b"15: 5 5 5\n"
    all_four = [("a", 12), ("a", 15), ("a", 18), ("a", 21)]
    assert reread(tmp_path, warm, a=text) == all_four
    assert (
        reread(tmp_path, warm, a=text + b"# caf\xe9\n")
        == reread(tmp_path, warm, a=text.replace(b"5 5 5", b"5 5 S"))
        == all_four
    )


def test_a_renamed_file_does_not_count_twice(tmp_path, warm):
    reread(tmp_path, warm, a=b"12: 4 4 4\n15: 5 5 5")
    (tmp_path / "a.txt").unlink()
    assert reread(tmp_path, warm, b=b"12: 4 4 4") == [("a", 15), ("b", 12)]


def test_editing_a_copy_leaves_the_results_of_the_original(tmp_path, warm):
    named = b'{"name": "x", "numbers": [4, 4, 4]}'
    reread(tmp_path, warm, a=named)
    assert reread(tmp_path, warm, b=named) == [("a", 12), ("b", 12)]
    assert reread(tmp_path, warm, b=b"15: 5 5 5") == [("a", 12), ("b", 15)]


def test_an_agreement_goes_if_the_game_is_now_refused(tmp_path, warm):
    plugin = toy.plugin(tmp_path, 'game["width"] = 10**9 if (HERE / "wide").exists() else 4')
    assert run(tmp_path, warm, [toy.YES], plugin)[0].verdict == "agree"
    (tmp_path / "wide").touch()
    assert "limit" in str(run(tmp_path, warm, [toy.YES], plugin)[0]) and not list(read_results(tmp_path / "out"))


def test_a_rejected_no_never_becomes_an_agreement(tmp_path):
    rejecting = """
    from reducer.compare import certification, verification
    verification.certify_tetris = lambda *_, **__: certification.Certification("a false step", rejected=True)
    """
    plugin = toy.plugin(tmp_path, after=rejecting)
    (first,) = run(tmp_path, 1, [toy.NO], plugin)
    assert first.rejected and run(tmp_path, 1, [toy.NO], plugin, certify=False, timeout=None) == [first]


def test_a_witness_that_has_gone_is_made_again(tmp_path, warm):
    out, plugin = tmp_path / "out", toy.plugin(tmp_path)
    run(tmp_path, warm, [toy.YES, toy.NO], plugin)
    for gone in ("*.drat", "*.refutation.gz", "*.play.json", "*.game.json"):
        for path in list(out.glob(f"witnesses/{gone}")):
            path.unlink()
        results = run(tmp_path, warm, [toy.YES, toy.NO], plugin)
        assert all(result.verdict == "agree" and result.certified for result in results), gone
        named = {out / name for result in read_results(out) for name in files_of(result)}
        assert len(named) == 6 and named == set(out.glob("witnesses/[!.]*")), gone


def test_a_mismatch_survives_ctrl_c_while_it_is_certified(tmp_path):
    slow = """
    from reducer.compare import verification

    def wait(*_, **__):
        while ": certifying" not in (HERE / "out/run.json").read_text():
            time.sleep(0.05)
        (HERE / "hanging").touch()
        stick()

    if not (HERE / "hanging").exists():
        verification.certify_partition = wait
    """
    (tmp_path / "in.txt").write_text("13: 4 4 4 4 4 6")
    plugin = toy.plugin(tmp_path, 'game["k"] = 1', after=slow)
    output = interrupted(tmp_path, "verify", "in.txt", "--reduction", plugin, "--out", "out")
    assert "MISMATCH no-became-yes" in output
    (stored,) = read_results(tmp_path / "out")
    assert (stored.kind, stored.uncertified) == ("no-became-yes", "interrupted while certifying")
    (resumed,) = run(tmp_path, 1, read_instances(tmp_path / "in.txt"), plugin)
    assert (resumed.kind, resumed.certified, resumed.attempt) == ("no-became-yes", True, 2)
