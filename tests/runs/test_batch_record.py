"""A folder says what was left out of its run, and whether the run finished."""

import pytest
import toy
from toy import triple

from reducer.errors import InputError, Skipped
from reducer.partition import Instance
from reducer.runs.batch_record import BatchRecord
from reducer.runs.stored import LISTED, Run
from reducer.verify import Options, read_run, verify

RUN = Run(fingerprint="A", started="now", options={}, reduction="toy", versions={})


def test_refused_and_skipped_instances_are_counted_and_listed(tmp_path, warm):
    options, out = Options(reduction=toy.plugin(tmp_path, after="DISTINCT = True")), tmp_path / "out"
    given = [
        Instance([4, 5, 6]),
        InputError("unreadable"),
        Instance([1, 1, 8], name="wide", origin={"kind": "bin-packing"}),
        triple(1),
    ]
    *_, skipped = verify(given, options, jobs=warm, out=out)
    run = read_run(out)
    assert isinstance(skipped, Skipped)
    assert (run.finished, run.batches[0].done, run.refused, run.skipped) == (True, 1, 2, 1)
    assert [line.split(":")[0] for line in run.refusals + run.skips] == ["unreadable", "wide", "triple-1"]
    list(verify(given[:1], options, jobs=warm, out=out))
    assert (read_run(out).finished, read_run(out).refusals, read_run(out).skips) == (True, (), ())


def test_a_run_is_unfinished_from_its_start_until_its_own_inputs_are_read_to_the_end(tmp_path, warm):
    options, out = Options(reduction=toy.plugin(tmp_path)), tmp_path / "out"
    given = [triple(1), triple(2)]
    results = verify(given, options, jobs=warm, out=out)
    next(results)
    assert read_run(out).finished is False
    results.close()
    list(verify([triple(3)], options, jobs=warm, out=out))
    assert [batch.finished for batch in read_run(out).batches] == [False, True] and read_run(out).finished is False
    list(verify(given, options, jobs=warm, out=out))
    assert read_run(out).finished is True


@pytest.mark.parametrize(
    ("earlier", "later", "replaced"),
    [
        ("a", "a", True),
        ("a", "in/../a", True),
        ("a", "b a", True),
        ("in/c", "in", True),
        ("a typo", "a", True),
        ("a b", "a", False),
        ("in", "in/c", False),
        ("in/c", ".", False),
    ],
)
def test_which_batch_takes_the_place_of_which(tmp_path, monkeypatch, earlier, later, replaced):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    for name in ("a", "b", "in/c"):
        (tmp_path / name).touch()
    out = tmp_path / "out"
    (old := BatchRecord(out, RUN, earlier.split())).save()
    (new := BatchRecord(out, read_run(out), later.split())).save()
    assert read_run(out).batches == ((new.batch,) if replaced else (old.batch, new.batch))


def test_every_refusal_is_counted_though_not_all_are_listed(tmp_path):
    record = BatchRecord(tmp_path, RUN, [])
    for number in range(LISTED + 5):
        record.leave_out(InputError(f"line {number}"))
    batch = record.batch
    assert (batch.refused, len(batch.refusals), batch.refusals[0]) == (LISTED + 5, LISTED, "line 0")
