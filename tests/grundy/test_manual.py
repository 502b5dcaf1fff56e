import doctest
import re
import shlex

import pytest
from known import ROOT

from reducer.cli import run

MANUAL = ROOT / "docs" / "grundy.md"
COMMANDS = re.findall(r"^\$ reducer ([^|\n]*)(\| tail -1)?\n((?:[^$`].*\n)+)", MANUAL.read_text(), re.MULTILINE)


def test_the_python_examples():
    failed, attempted = doctest.testfile(str(MANUAL), module_relative=False)
    assert attempted and not failed


@pytest.mark.parametrize(("command", "tail", "shown"), COMMANDS, ids=[command[0] for command in COMMANDS])
def test_the_commands_print_what_is_shown(command, tail, shown, capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert run(shlex.split(command)) == 0
    assert capsys.readouterr().out.splitlines()[-1 if tail else 0 :] == shown.splitlines()
