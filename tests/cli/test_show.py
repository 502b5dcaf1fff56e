import json
from dataclasses import replace

import pytest
from shown import TWO_CLEARS, TWO_CLEARS_PLAY

from reducer.cli import run
from reducer.tetris import game_to_dict, play_to_dict


@pytest.fixture
def show(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    other = replace(TWO_CLEARS, name="other", pieces="II")
    play = play_to_dict(TWO_CLEARS_PLAY)
    files = {
        "game.json": [game_to_dict(TWO_CLEARS)],
        "games.jsonl": [game_to_dict(TWO_CLEARS), game_to_dict(other)],
        "play.json": [play],
        "illegal.json": [{"play": [{"moves": "L9"}]}],
        "found.jsonl": [
            {"name": "two clears", "answer": "yes", "play": play["play"]},
            {"name": "other", "answer": "no", "alive": [1, 5]},
        ],
    }
    for name, records in files.items():
        (tmp_path / name).write_text("\n".join(map(json.dumps, records)))
    return lambda line: (run(["show", *line.split()]), *capsys.readouterr())


def test_a_board_and_a_moment(show):
    assert show("game.json --rows :1") == (
        0,
        "two clears: 4 x 6, 3 pieces, srs: clear 4 rows\nrows 0 to 1 of 6\n1 #...\n0 ###.\nqueue: JOO\n",
        "",
    )
    code, out, _ = show("game.json play.json --piece 3")
    assert code == 0
    assert "piece 3 of 3: O, by R D4, clears 2 rows" in out
    assert "0 ooOO  full" in out


def test_every_game_of_a_file_or_one_by_name_with_its_answer(show):
    assert show("games.jsonl")[1].count("queue:") == 2
    assert "at most 5 states, none after piece 2" in show("games.jsonl found.jsonl --name other")[1]
    assert "###J" in show("game.json found.jsonl")[1]


def test_pictures_go_to_files_or_to_standard_output(show, tmp_path):
    code, out, _ = show("game.json play.json --svg - --tikz new/a.tex --html a.html")
    assert (code, out[:4]) == (0, "<svg")
    assert r"\begin{tikzpicture}" in (tmp_path / "new" / "a.tex").read_text()
    assert "mountViewer" in (tmp_path / "a.html").read_text()


def test_an_illegal_play_is_drawn_and_exits_1(show):
    code, out, err = show("game.json illegal.json")
    assert (code, "###." in out, "illegal.json: piece 1 (J)" in err) == (1, True, True)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("missing.json", "missing.json: no such file"),
        ("game.json game.json", "game.json, line 1: the format is"),
        ("games.jsonl play.json", "there are 2 games; choose one"),
        ("games.jsonl --name third", "no game is named 'third'"),
        ("game.json play.json --piece 9 --html a.html", "no piece 9"),
        ("game.json --rows top", "as in 0:30"),
        ("game.json --rules chess", "unknown rule set"),
        ("game.json play.json --svg play.json", "is an input"),
        ("game.json --svg a.html --html a.html", "another output"),
        ("- -", "standard input"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(show, tmp_path, line, cause):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    code, out, err = show(line)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
