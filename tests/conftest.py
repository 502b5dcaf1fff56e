import signal
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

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
