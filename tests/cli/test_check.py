import json

import pytest

from reducer.cli import run

GAME = {"name": "g", "rules": "srs", "width": 4, "height": 6, "rows": ["#...", "###."], "pieces": "J", "k": 2}
PLAY = {"format": "reducer-play/1", "play": [{"cells": [[1, 1], [2, 1], [3, 1], [3, 0]]}]}
LINE = {"name": "g", "answer": "yes", "play": PLAY["play"]}


@pytest.fixture
def check(tmp_path, capsys):
    def call(games, certificates, *options):
        for name, records in (("game.jsonl", games), ("play.jsonl", certificates)):
            (tmp_path / name).write_text("".join(json.dumps(record) + "\n" for record in records))
        return run(
            ["check", str(tmp_path / "game.jsonl"), str(tmp_path / "play.jsonl"), *options]
        ), *capsys.readouterr()

    return call


@pytest.mark.parametrize("certificates", [[PLAY], [LINE], [{"name": "other", "answer": "no"}, LINE]])
def test_a_winning_play(check, certificates):
    code, out, _ = check([GAME], certificates)
    assert code == 0 and "proves yes" in out


def test_a_play_that_proves_nothing(check):
    play = {"play": [{"moves": "D C2 R D2"}]}
    assert check([GAME], [play])[0] == 0
    code, out, _ = check([GAME], [play], "--rules", "hard-drop", "--json")
    assert (code, json.loads(out)["proves"]) == (1, False)
    assert "piece 1 (J)" in json.loads(out)["fault"]


@pytest.mark.parametrize(
    ("games", "certificates", "cause"),
    [
        ([GAME, GAME], [PLAY], "more than one game"),
        ([GAME], [PLAY, PLAY], "several records"),
        ([GAME], [{"answer": "no"}], "has no play"),
        ([GAME], [{"play": [{}]}], "neither cells nor moves"),
        ([GAME], [], "empty"),
        ([PLAY], [GAME], "the format is"),
    ],
)
def test_bad_input(check, games, certificates, cause):
    code, out, error = check(games, certificates)
    assert (code, out, error.count("\n")) == (2, "", 1)
    assert cause in error
