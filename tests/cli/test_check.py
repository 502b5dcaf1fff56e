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
        ([GAME], [{"\ud800": 1, "play": []}], "surrogate"),
        ([GAME | {"\ud800": 1}], [PLAY], "surrogate"),
        ([PLAY], [GAME], "the format is"),
    ],
)
def test_bad_input(check, games, certificates, cause):
    code, out, error = check(games, certificates)
    assert (code, out, error.count("\n")) == (2, "", 1)
    assert cause in error


@pytest.mark.parametrize("entry", [{"moves": "D " + "C20 " * 10**6}, PLAY["play"][0]])
def test_a_play_is_unchecked_past_the_timeout(check, entry):
    code, out, _ = check([GAME], [{"play": [entry]}], "--timeout", "0.05" if "moves" in entry else "1e-9")
    assert code == 3 and "the play is unchecked: timeout" in out


def test_a_long_trajectory_is_followed_to_its_end(check):
    assert check([GAME], [{"play": [{"moves": "RL" * 500 + "D C2 R D2"}]}])[0] == 0
    assert check([GAME], [{"play": [{"moves": "RL" * 500 + "D C2 R D2 R"}]}])[0] == 1


def test_a_number_one_digit_past_the_limit(tmp_path, capsys):
    (tmp_path / "game.json").write_text(json.dumps(GAME))
    (tmp_path / "play.json").write_text('{"format": 1e4300, "play": []}')
    assert run(["check", str(tmp_path / "game.json"), str(tmp_path / "play.json")]) == 2
    assert "4300 digits" in capsys.readouterr().err
