import os
import signal
from functools import partial
from pathlib import Path

import pytest
from toy import eventually, gone

from reducer.errors import InputError
from reducer.runs import workers
from reducer.runs.workers import Failure, Job, Pool

PID = Job(os.getpid)


def running(code, **limits):
    return Job(partial(exec, code, {}), **limits)


def holding(megabytes, seconds=0.3):
    return (
        f"import sys, time; sys.held = getattr(sys, 'held', []) + [b'x' * ({megabytes} << 20)]; time.sleep({seconds})"
    )


@pytest.fixture
def pool():
    with Pool() as pool:
        yield pool


def test_a_worker_is_kept_between_jobs_and_ends_with_its_pool():
    with Pool() as pool:
        pid = pool.run(PID)
        with pytest.raises(InputError, match="bad"):
            pool.run(running("from reducer.errors import InputError; raise InputError('bad')"))
        assert pool.run(PID) == pid != os.getpid()
    assert gone(pid)


def test_a_timeout_ends_native_code_its_children_and_its_files(pool):
    code = """
import ctypes, os, subprocess, tempfile
from reducer.runs.serve import notify
notify(worker=os.getpid(), child=subprocess.Popen(["sleep", "120"]).pid, file=tempfile.mkstemp()[1])
ctypes.PyDLL(None).sleep(120)
"""
    failure = pool.run(running(code, timeout=0.5))
    assert (failure.reason, failure.crashed) == ("timeout after 0.5 s", False)
    assert gone(failure.notes["worker"]) and not Path(failure.notes["file"]).exists()
    eventually(lambda: gone(failure.notes["child"]))


def test_the_memory_limit_holds(pool):
    failure = pool.run(running(holding(150, seconds=60), memory=100))
    assert (failure.reason, failure.crashed) == ("memory limit of 100 MB reached", False)


def test_memory_kept_from_an_earlier_job_does_not_fail_a_later_one(pool):
    assert [pool.run(running(holding(80), memory=160)) for _ in range(2)] == [None, None]


def test_a_worker_that_has_grown_is_replaced(pool, monkeypatch):
    monkeypatch.setattr(workers, "RETIRE_MB", 100)
    pid = pool.run(PID)
    assert pool.run(running(holding(100, seconds=0))) is None
    assert gone(pid)


def test_a_worker_killed_while_idle_costs_no_job(pool):
    pid = pool.run(PID)
    os.kill(pid, signal.SIGKILL)
    assert pool.run(Job(partial(pow, 2, 5))) == 32


def test_each_failure_costs_one_job(pool):
    items = ["1", "__import__('os')._exit(0)", "2", "1 / 0", "__import__('signal').raise_signal(9)", "3"]
    values = {item: pool.run(Job(partial(eval, item))) for item in items}
    assert [values[item] for item in "123"] == [1, 2, 3]
    assert [value.reason for value in values.values() if isinstance(value, Failure) and value.crashed] == [
        "the worker died (exit code 0)",
        "the program failed: ZeroDivisionError: division by zero",
        f"the worker died (signal 9, {signal.strsignal(9)})",
    ]


def test_a_failure_names_the_limit_that_was_reached(pool):
    jobs = running("import time; time.sleep(60)", timeout=0.01), running("raise MemoryError"), running("1 / 0")
    assert [pool.run(job).limit for job in jobs] == ["time", "memory", None]
