"""Several runs from one command: their folders, the one direct answer that they share, and their times."""

import gc
import json
import sys
import time
from dataclasses import replace

import pytest
import toy

from reducer.cli import run
from reducer.errors import InputError
from reducer.partition import Instance, check_no
from reducer.runs.stored import read_study
from reducer.system.budget import Budget, OutOfBudget
from reducer.system.outputs import Outputs
from reducer.system.stopwatch import Stopwatch
from reducer.verify import Options, Watcher, combinations, read_results, read_run, study, verify

COUNTING = """
from reducer.compare import verification

def counting(name):
    real = getattr(verification, name)
    def counted(*arguments, **keywords):
        with open(HERE / "direct", "a") as file:
            print(name, file=file)
        return real(*arguments, **keywords)
    setattr(verification, name, counted)

if not hasattr(verification, "is_counted"):
    verification.is_counted = [counting("solve"), counting("certify_partition")]
"""


def test_each_instance_is_solved_and_certified_once_however_the_study_grows(tmp_path):
    plugin, out = toy.plugin(tmp_path, after=COUNTING), tmp_path / "study"
    for rules in (["srs", "20g"], ["hard-drop", "srs", "20g"]):
        found = list(study([toy.YES, toy.NO], combinations(Options(), [plugin], rules), jobs=1, out=out))
        names = [f"plugin-{each}" for each in rules]
        assert [(name, result.name) for name, result in found] == [(n, i) for i in ("yes", "no") for n in names]
        assert sorted((tmp_path / "direct").read_text().split()) == ["certify_partition", "solve", "solve"]
        assert read_study(out).runs == tuple(names)
    for name, result in found[3:]:
        cnf, proof = (out / name / file for file in result.partition.certificate_files)
        assert result.certified and result.attempt == 1 and check_no(toy.NO, cnf, proof).certified


def test_a_certificate_that_has_gone_is_made_again_for_a_new_run(tmp_path, warm):
    runs, out = combinations(Options(), [toy.plugin(tmp_path)], ["srs", "20g"]), tmp_path / "study"
    list(verify([toy.NO], runs["plugin-srs"], jobs=warm, out=out / "plugin-srs"))
    next(out.glob("*/witnesses/*.drat")).unlink()
    _, (name, result) = study([toy.NO], runs, jobs=warm, out=out)
    assert (
        result.certified and [(out / name / file).exists() for file in result.partition.certificate_files] == [True] * 2
    )


def test_combinations_are_distinct_and_safely_named(tmp_path):
    assert list(combinations(Options(), ["dhl2002", "DHL2002", "dhl2002-gap:6"], ["srs", "SRS"])) == [
        "dhl2002-srs",
        "dhl2002-gap-6-srs",
    ]
    (tmp_path / "other").mkdir()
    assert list(combinations(Options(), [toy.plugin(tmp_path), toy.plugin(tmp_path / "other")])) == [
        "plugin",
        "plugin-2",
    ]
    with pytest.raises(InputError, match="limit of 26"):
        combinations(Options(), [f"dhl2002-gap:{2 * rows}" for rows in range(27)])


def test_a_run_and_a_study_never_share_a_folder(tmp_path):
    runs = combinations(Options(), [toy.plugin(tmp_path)], ["srs", "20g"])
    list(study([], runs, out=tmp_path / "study"))
    with pytest.raises(InputError, match="several runs"):
        list(verify([], out=tmp_path / "study"))
    with pytest.raises(InputError, match="choose another folder"):
        list(study([], runs, out=tmp_path / "study" / "plugin-srs"))


def test_the_command_tells_bad_input_once_and_each_run_apart(tmp_path, capfd):
    (tmp_path / "in.txt").write_text("1 1\n4 4 4\n")
    plugin = toy.plugin(tmp_path, after="DISTINCT = True")
    assert run(["verify", str(tmp_path / "in.txt"), "--reduction", f"temprano2015,{plugin}", "--jobs", "1"]) == 2
    output, errors = capfd.readouterr()
    assert errors.count("line 1") == 1 and output.count("1 refused") == 2 and output.count("1 skipped") == 1
    assert output.splitlines()[1].startswith("temprano2015-hard-drop  ")


def test_a_large_instance_lets_the_small_ones_go_first(tmp_path, warm):
    given = [toy.triple(900), toy.triple(1), toy.triple(2)]
    assert [result.target for result in verify(given, Options(reduction=toy.plugin(tmp_path)), jobs=warm)] == [
        2700,
        3,
        6,
    ]
    assert [target for target, _ in toy.calls(tmp_path)] == [3, 6, 2700]


def test_a_stopped_run_records_where_it_stood(tmp_path):
    watcher, options = Watcher(), Options(reduction=toy.plugin(tmp_path, "if target == 6: stick()"))
    watcher.total, seen = 2, []
    watcher.working = lambda ticket, activity: seen.append(ticket)
    given = [toy.triple(1), replace(toy.triple(2), place="in.txt, line 2")]
    results = verify(given, options, jobs=1, out=tmp_path / "out", watcher=watcher)
    next(results)
    toy.eventually(lambda: 1 in seen)
    results.close()
    (batch,) = read_run(tmp_path / "out").batches
    assert (batch.done, batch.total, batch.stopped_at) == (1, 2, ("in.txt, line 2 (triple-2): reducing",))


def test_a_result_keeps_its_origin_and_a_time_for_each_stage(tmp_path, warm):
    plugin = toy.plugin(
        tmp_path, "end = time.process_time() + 0.2\nwhile time.process_time() < end: pass\ntime.sleep(0.5)"
    )
    origin = json.loads('{"kind": "pair", "mine": [1.5, {"a": null}]}')
    list(verify([Instance(toy.NO.numbers, origin=origin)], Options(reduction=plugin), jobs=warm, out=tmp_path / "out"))
    (result,) = read_results(tmp_path / "out")
    assert (result.origin, result.family) == (origin, "pairs")
    assert [stage for stage, seconds in result.cpu_seconds.items() if seconds is None] == ["mapping"]
    assert 0.2 <= result.reducing_cpu_seconds < 0.6 and result.partition.cpu_seconds < 0.2


def test_a_stopwatch_leaves_out_imports(tmp_path, monkeypatch):
    (tmp_path / "slow.py").write_text(
        "import time\nend = time.process_time() + 0.2\nwhile time.process_time() < end: pass"
    )
    monkeypatch.syspath_prepend(tmp_path)
    with Stopwatch() as watch:
        import slow
    assert watch.seconds < 0.1 and sys.modules.pop("slow") is slow


def test_a_stopwatch_leaves_out_a_full_collection():
    held, start = [[] for _ in range(200_000)], time.process_time()
    with Stopwatch() as watch:
        gc.collect()
    assert held and watch.seconds < (time.process_time() - start) / 2


def test_what_is_left_of_a_timeout_names_the_whole():
    with pytest.raises(OutOfBudget, match="timeout after 70 s"):
        Budget(Budget(Budget(70).leaving(70)).remaining).check()


def test_a_comparison_goes_when_a_run_gets_the_results_of_other_options_back(tmp_path, warm):
    runs, out = combinations(Options(), [toy.plugin(tmp_path)], ["srs", "20g"]), tmp_path / "study"
    held = replace(runs["plugin-srs"], hold=True)
    list(verify([toy.YES], held, jobs=warm, out=out / "plugin-srs"))
    list(study([toy.YES], runs, jobs=warm, out=out))
    with Outputs().writing(out / "report.md") as file:
        file.write(b"Both runs agree")
    list(verify([toy.YES], held, jobs=warm, out=out / "plugin-srs"))
    assert not (out / "report.md").exists()
