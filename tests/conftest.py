import signal
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from reducer import cli

if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:  # as in a shell's background job; the tests send Ctrl-C
    signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


@pytest.fixture
def reducer(tmp_path):
    """Run the command line in a process of its own, in a scratch folder."""

    def run(*arguments, stdin=""):
        command = [sys.executable, "-m", "reducer", *map(str, arguments)]
        return subprocess.run(command, input=stdin, capture_output=True, text=True, cwd=tmp_path, timeout=900)

    return run


@pytest.fixture
def reducer_here(tmp_path, monkeypatch, capfd):
    """The same in this process, which is far quicker."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=""):
        with tempfile.TemporaryFile("w+") as given:
            given.write(stdin)
            given.seek(0)
            monkeypatch.setattr(sys, "stdin", given)
            capfd.readouterr()
            return subprocess.CompletedProcess(arguments, cli.run(list(map(str, arguments))), *capfd.readouterr())

    return run


SLOW = Path(__file__).with_name("slow.txt")
_SLOW_SECONDS = 0.3
_seconds = Counter()


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the tests that are listed in tests/slow.txt")
    parser.addoption("--list-slow", action="store_true", help="write tests/slow.txt from this run of all the tests")


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        slow = set(SLOW.read_text().splitlines())
        items[:] = [item for item in items if item.nodeid.partition("[")[0] not in slow]


def pytest_runtest_logreport(report):
    _seconds[report.nodeid.partition("[")[0]] += report.duration


def pytest_terminal_summary(config):
    if config.getoption("list_slow"):
        SLOW.write_text("".join(f"{name}\n" for name in sorted(_seconds) if _seconds[name] > _SLOW_SECONDS))
