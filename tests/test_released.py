"""Programs written against a release keep working. `released/` lists each one's names, arguments and flags."""

import json
from pathlib import Path

import pytest
import surface

RELEASES = sorted((Path(__file__).parent / "released").glob("*.jsonl"))


def still_callable(then, now):
    """Every call that `then` allowed is allowed by `now`, with the same meaning."""
    by_position = [argument.strip("=") for argument in then if not argument.startswith("*")]
    optional = {argument.strip("*="): argument.endswith("=") for argument in now}
    given = {argument.strip("*=") for argument in then if not argument.endswith("=")}
    return (
        [argument.strip("=") for argument in now[: len(by_position)]] == by_position
        and all(argument.strip("*=") in optional for argument in then)
        and all(optional[name] or name in given for name in optional)
    )


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_nothing_of_a_release_is_lost(release):
    names, commands = surface.names(), surface.commands()
    lines = [json.loads(line) for line in release.read_text().splitlines()]
    assert len(lines) > 300
    for name, then in lines:
        if name.split()[0] == "reducer":
            assert set(then) <= set(commands[name]), name
        else:
            assert name in names
            assert then is None or still_callable(then, names[name]), (name, then, names[name])


@pytest.mark.parametrize("now", [["b", "a="], ["a"], ["a", "b"], ["a", "*b="], ["a", "b=", "*c"]])
def test_a_break_is_seen(now):
    assert still_callable(["a", "b="], ["a=", "b=", "c="])
    assert not still_callable(["a", "b="], now)
