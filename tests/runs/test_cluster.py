import json
import logging
import os
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
import toy
from toy import calls, eventually, gone, triple

from reducer.errors import InputError
from reducer.runs import cluster
from reducer.runs.provenance import SourceCode, describe
from reducer.verify import Options, read_results, verify

distributed = pytest.importorskip("distributed", reason="the extra `cluster` is not installed")

DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def dask(tmp_path, monkeypatch):
    """Start a scheduler, and then workers, as the manual says. `path` is where a process looks for modules first."""
    home, file, processes = tmp_path / "cluster", tmp_path / "cluster/scheduler.json", []
    home.mkdir()
    monkeypatch.setenv("TMPDIR", str(home))

    def start(path=None):
        role = ["worker", "--nthreads", "1", "--no-nanny"] if processes else ["scheduler", "--port", "0"]
        env = os.environ | ({"PYTHONPATH": str(path)} if path else {})
        command = [*DASK, *role, *LOOPBACK, "--scheduler-file", file]
        processes.append(subprocess.Popen(command, cwd=home, stderr=subprocess.DEVNULL, env=env))
        eventually(lambda: file.exists() and file.read_text().endswith("}"))
        start.address = json.loads(file.read_text())["address"]
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()


def test_a_batch_on_a_cluster(tmp_path, dask):
    scheduler, *workers = dask(), dask(), dask()
    address = dask.address
    inside = """
    Path(__file__).unlink(missing_ok=True)
    if target == 9 and not (HERE / "free").exists(): stick()
    if target == 12: os._exit(1)
    """
    options = Options(reduction=toy.plugin(tmp_path, inside))
    options = Options(reduction=options.find_reduction())

    def stuck_in(count):
        eventually(lambda: [target for target, _ in calls(tmp_path)].count(9) == count)
        return [pid for target, pid in calls(tmp_path) if target == 9][-1]

    def instances():
        """Midway, kill the Dask worker whose process is stuck."""
        yield from map(triple, (1, 2, 3))
        victims.append(stuck_in(1))
        (tmp_path / "free").touch()
        os.kill(psutil.Process(victims[0]).ppid(), signal.SIGKILL)
        yield from (triple(4), triple(5), toy.NO)

    victims = []
    results = list(verify(instances(), options, scheduler=address, out=tmp_path / "out"))
    assert [result.verdict for result in results] == ["agree", "agree", "agree", "undecided", "agree", "agree"]
    assert sorted(result.target for result in read_results(tmp_path / "out")) == [3, 6, 9, 12, 13, 15]
    assert gone(victims[0]) and sum(worker.poll() is None for worker in workers) == 1

    (tmp_path / "free").unlink()
    abandoned = verify([triple(1), triple(3)], options, scheduler=address)
    assert next(abandoned).verdict == "agree"
    stuck_in(3)
    abandoned.close()
    eventually(lambda: all(gone(pid) for _, pid in calls(tmp_path)), seconds=20)

    def scheduler_dies():
        yield triple(3)
        stuck_in(4)
        scheduler.kill()

    with pytest.raises(ConnectionError, match="is gone"):
        list(verify(scheduler_dies(), options, scheduler=address))


def test_workers_without_this_code_are_named_and_never_used(tmp_path, dask, caplog, monkeypatch):
    bare, edited = tmp_path / "bare", tmp_path / "edited"
    bare.mkdir()
    (bare / "reducer.py").write_text("raise ModuleNotFoundError(\"No module named 'reducer'\")")
    shutil.copytree(Path(cluster.__file__).parents[1], edited / "reducer")
    with (edited / "reducer/compare/verdict.py").open("a") as file:
        file.write("judge = None\n")
    dask(bare), dask(bare), dask(edited)
    monkeypatch.setattr(logging.getLogger("reducer"), "handlers", [])
    options, given = Options(reduction=toy.plugin(tmp_path)), [triple(number) for number in range(1, 7)]
    with distributed.Client(dask.address, set_as_default=False) as client:
        client.wait_for_workers(2)
        unfit = list(client.nthreads())
        with pytest.raises(ConnectionError, match="can serve"):
            list(verify(given, options, scheduler=dask.address, out=tmp_path / "out"))
        assert not calls(tmp_path) and not list(read_results(tmp_path / "out"))
        assert all(word in caplog.text for word in (*unfit, "No module named 'reducer'", "with other code"))
        dask()
        client.wait_for_workers(3)
    assert [result.verdict for result in verify(given, options, scheduler=dask.address)] == ["agree"] * 6
    assert len({pid for _, pid in calls(tmp_path)}) == 1


def test_another_copy_of_a_module_that_the_plugin_imports_is_other_code(tmp_path):
    (tmp_path / "helper.py").write_text("K = 1")
    reduction = Options(reduction=toy.plugin(tmp_path, "import helper")).find_reduction()
    code = SourceCode(reduction, describe(reduction))
    assert code.difference() is None
    (tmp_path / "helper.py").write_text("K = 2")
    assert "another helper.py" in code.difference()


def test_a_scheduler_that_does_not_answer_is_bad_input(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as closed, pytest.raises(InputError, match="no Dask scheduler answered"):
        closed.bind(("127.0.0.1", 0))
        list(verify([toy.YES], scheduler=f"tcp://127.0.0.1:{closed.getsockname()[1]}"))


@pytest.mark.parametrize("address", ["", "127.0.0.1", "127.0.0.1:x", "127.0.0.1:99999", "nope://127.0.0.1:8786"])
def test_a_malformed_address_is_bad_input(address):
    with pytest.raises(InputError, match="not a scheduler's address"):
        list(verify([toy.YES], scheduler=address))
