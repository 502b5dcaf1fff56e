import re

import typer

from reducer.cli import _app, run


def test_the_help_lists_every_command_and_leads_with_a_study(capsys):
    assert run(["--help"]) == 0
    listed = re.findall(r"^  ([a-z][a-z-]+)  +[A-Z]", capsys.readouterr().out, re.MULTILINE)
    assert listed[:2] == ["generate", "verify"]
    assert sorted(listed) == sorted(typer.main.get_command(_app("")).commands)
    assert all(name in typer.main.get_command(_app(name)).commands for name in listed)
