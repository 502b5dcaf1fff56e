"""The command line in the test's own process, which saves starting an interpreter for each command."""

import sys
import tempfile
from subprocess import CompletedProcess

import pytest

from reducer.cli import run


@pytest.fixture(name="reducer")
def in_process(tmp_path, monkeypatch, capfd):
    """Import this to use it in the place of conftest's `reducer`."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments, stdin=""):
        with tempfile.TemporaryFile("w+") as given:
            given.write(stdin)
            given.seek(0)
            monkeypatch.setattr(sys, "stdin", given)
            capfd.readouterr()
            return CompletedProcess(arguments, run([*map(str, arguments)]), *capfd.readouterr())

    return command
