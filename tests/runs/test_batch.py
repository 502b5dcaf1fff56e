import os
from dataclasses import replace

import pytest
import toy
from toy import calls, triple

from reducer.compare.result import PartitionSide, TetrisSide
from reducer.compare.reuse import can_add_to
from reducer.errors import InputError
from reducer.partition import Instance
from reducer.runs.job import compare_in
from reducer.runs.provenance import ReductionInfo, run_record
from reducer.runs.workers import Pool
from reducer.verify import Options, Result, read_results, read_run, verify, with_witness

WON = {"partition": PartitionSide(answer="yes"), "tetris": TetrisSide(answer="yes")}


def test_results_and_faults_come_in_the_order_given(tmp_path):
    plugin = toy.plugin(tmp_path, "time.sleep(0.3 * (target == 3))")
    given = [
        triple(1),
        InputError("unreadable"),
        Instance([1, 1, 8], name="wide", origin={"kind": "bin-packing"}),
        toy.NO,
        triple(10**9),
        toy.YES,
    ]
    first, unreadable, wide, no, huge, yes = verify(given, Options(reduction=plugin), jobs=2)
    assert [(result.name, result.verdict) for result in (first, no, yes)] == [
        ("triple-1", "agree"),
        ("no", "agree"),
        ("yes", "agree"),
    ]
    assert [str(fault).split(":")[0] for fault in (unreadable, wide, huge)] == [
        "unreadable",
        "wide",
        triple(10**9).name,
    ]
    assert all(toy.gone(pid) for _, pid in calls(tmp_path))


def test_only_what_is_missing_is_run_again(tmp_path, warm):
    options, out = Options(reduction=toy.plugin(tmp_path)), tmp_path / "out"
    first = list(verify([triple(1), triple(2)], options, jobs=warm, out=out))
    edited = replace(triple(3), name="triple-1")
    second = list(verify([triple(2), triple(2), triple(1), edited], options, jobs=warm, out=out))
    assert (second[0], second[2]) == (first[1], first[0])
    assert [result.attempt for result in second] == [1, 1, 1, 1]
    assert sorted(result.target for result in read_results(out)) == [3, 6, 6, 9]
    assert with_witness(out, first[0]).tetris.game.pieces == "I" and first[0].tetris.game is None


def test_a_longer_timeout_retries_the_undecided(tmp_path):
    plugin = toy.plugin(tmp_path, "if target == 6 and not (HERE / 'free').exists(): stick()")

    def verdicts(timeout):
        results = verify(
            [triple(1), triple(2)], Options(reduction=plugin, timeout=timeout), jobs=1, out=tmp_path / "out"
        )
        return [(result.verdict, result.reason) for result in results]

    stuck = [("agree", None), ("undecided", "timeout after 1.5 s while reducing")]
    assert verdicts(1.5) == stuck
    (tmp_path / "free").touch()
    assert verdicts(1.5) == stuck
    assert verdicts(60) == [("agree", None)] * 2
    assert [result.attempt for result in read_results(tmp_path / "out")] == [1, 2]
    assert (tmp_path / "out/results.jsonl").read_text().count("\n") == 2


@pytest.mark.parametrize(
    ("stored", "limits", "retried"),
    [
        ({}, {}, False),
        ({}, {"timeout": 5, "memory": 50}, False),
        ({}, {"timeout": None}, True),
        ({}, {"memory": 101}, True),
        ({}, {"memory": None}, True),
        ({"crashed": True}, {}, True),
        ({"verdict": "mismatch", **WON}, {"timeout": 99}, False),
        ({"verdict": "agree", **WON}, {"timeout": 99}, False),
        ({"verdict": "agree", **WON, "tetris": TetrisSide(answer="no", uncertified="timeout")}, {"timeout": 99}, True),
    ],
)
def test_what_is_worth_retrying(stored, limits, retried):
    before = {"timeout": 10, "memory": 100}
    result = Result(name="x", target=3, numbers=(1, 1, 1), reduction="toy", **before, **stored)
    assert can_add_to(result, Options(**before | limits)) == retried


def test_every_option_but_the_limits_changes_the_fingerprint():
    def fingerprint(**fields):
        options = Options(**fields)
        return run_record(options, options.find_reduction(), ReductionInfo("", False), None).fingerprint

    from reducer.search import STEPS

    changes = {"reduction": "journal2004", "rules": "srs", "scale": "paper", "method": "sat", "engine": "plain"}
    changes |= {"allow_out_of_bounds": True, "without": list(STEPS)[:1]}
    changes |= {"entry": "anywhere", "loss": "before-clear", "hold": True, "settle": False}
    assert set(changes) == set(vars(Options())) - {"timeout", "memory", "certify", "cross_check"}
    assert len({fingerprint(), *(fingerprint(**{name: value}) for name, value in changes.items())}) == len(changes) + 1
    assert fingerprint(timeout=1, memory=1, certify=False, cross_check=True, rules="instantaneous") == fingerprint()


def test_an_edit_to_a_plugin_or_its_helper_is_another_option(tmp_path):
    def verdict(inside, helper):
        (tmp_path / "helper.py").write_text(helper)
        options = Options(reduction=toy.plugin(tmp_path, inside, "import helper"))
        (result,) = verify([toy.YES], options, out=tmp_path / "out")
        return result.verdict

    assert verdict("game['k'] = helper.K", "K = 1") == "agree"
    assert verdict("game['k'] = helper.K", "K = 22") == "mismatch"
    assert verdict("game['k'] = helper.K // 22", "K = 22") == "agree"
    aside = sorted(result.verdict for path in tmp_path.glob("out/other-options/*") for result in read_results(path))
    assert aside == ["agree", "mismatch"]
    assert read_run(tmp_path / "out").versions["reducer"]


def test_a_plugin_that_dies_while_loading_is_bad_input(tmp_path):
    with pytest.raises(InputError, match=r"plugin\.py: the file could not be loaded: the worker died"):
        list(verify([toy.YES], Options(reduction=toy.plugin(tmp_path, after="os._exit(1)")), out=tmp_path / "out"))
    assert not (tmp_path / "out").exists()


def test_a_killed_worker_leaves_the_answers_that_it_had(tmp_path):
    plugin = toy.plugin(tmp_path, after="RECONSTRUCTION = True\ndef forward(*arguments): os._exit(7)")
    with Pool() as pool:
        result = compare_in(pool, toy.YES, Options(reduction=plugin))
    assert (result.verdict, result.reason) == ("undecided", "the worker died (exit code 7) while mapping")
    assert (result.partition.answer, result.tetris.answer) == ("yes", "yes")
    assert result.crashed and result.reconstruction


def test_a_bad_forward_map_is_a_mismatch_even_if_the_other_map_kills_its_worker(tmp_path, warm):
    maps = "def forward(*_): return [[(x, 1) for x in range(4)]]\ndef backward(*_): os._exit(7)"
    result = compare_in(warm, toy.YES, Options(reduction=toy.plugin(tmp_path, after=maps)))
    assert (result.kind, result.crashed) == ("bad-forward-map", True)


def test_stopping_early_ends_the_workers_and_frees_the_folder(tmp_path):
    options = Options(reduction=toy.plugin(tmp_path, "if target == 6: stick()"))
    results = verify([triple(1), triple(2)], options, jobs=1, out=tmp_path / "out")
    assert next(results).verdict == "agree"
    toy.eventually(lambda: len(calls(tmp_path)) == 2)
    results.close()
    assert all(toy.gone(pid) for _, pid in calls(tmp_path))
    assert [result.target for result in verify([triple(1)], options, out=tmp_path / "out")] == [3]


def test_an_edit_to_a_module_imported_inside_reduce_is_another_option(tmp_path):
    options = Options(reduction=toy.plugin(tmp_path, "import helper; game['k'] = helper.goal()"))
    (tmp_path / "helper.py").write_text("def goal():\n    from deeper import K\n    return K")
    verdicts = []
    for goal in (1, 2):
        (tmp_path / "deeper.py").write_text(f"K = {goal}")
        os.utime(tmp_path / "deeper.py", (0, 0))
        verdicts += [result.verdict for result in verify([toy.YES], options, jobs=1, out=tmp_path / "out")]
    assert verdicts == ["agree", "mismatch"]
