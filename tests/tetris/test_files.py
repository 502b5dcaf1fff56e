import json

import pytest

from reducer import InputError
from reducer.system import records
from reducer.tetris import (
    Game,
    Label,
    Placement,
    game_from_dict,
    game_to_dict,
    play_from_dict,
    play_to_dict,
    read_games,
)

GAME = {
    "format": "reducer-game/1",
    "rules": "srs",
    "width": 4,
    "height": 6,
    "rows": ["#...", "###."],
    "pieces": "J",
    "k": 2,
}
LINE = json.dumps(GAME)


def read(tmp_path, content, name="games.json"):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return [
        str(item).replace(f"{tmp_path}/", "") if isinstance(item, InputError) else item for item in read_games(path)
    ]


def test_games_and_plays_survive_their_formats():
    game = Game(width=4, height=6, rows=["#..."], pieces="JO", k=1, limit=3, name="é", labels=[Label(0, 2, "a", 5)])
    assert game_from_dict(json.loads(json.dumps(game_to_dict(game)))) == game
    assert (game.board, game.blind().name, game.blind().labels) == ((0b0001,), None, ())
    play = (Placement(((1, 1), (2, 1), (3, 1), (3, 0))), Placement(moves="C L3 D12"), Placement(moves=""))
    assert play_from_dict(json.loads(json.dumps(play_to_dict(play)))) == play


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + LINE + "\r\n\r\n",
        "# a comment\n" + json.dumps([GAME], indent=2),
        json.dumps(GAME | {"width": "4", "height": 6.0, "pieces": ["J"], "labels": {"0": "other shape"}, "more": 1}),
    ],
)
def test_a_file_as_people_save_it_is_the_same_game(tmp_path, content):
    assert [game.blind() for game in read(tmp_path, content)] == [game_from_dict(GAME)]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"rows": ["#..", "###."]}, "row 1 from the top (y = 1) has 3 cells but the width is 4"),
        ({"rows": ["#...", "####"]}, "row 2 from the top (y = 0) is full"),
        ({"rows": ["#...", "...."]}, "row 2 from the top (y = 0) is an empty row under a filled cell"),
        ({"rows": ["#x.."]}, "holds 'x'"),
        ({"pieces": "JXI"}, "piece 2 is 'X'"),
        ({"k": -1}, "k is -1"),
        ({"k": 1.5}, "$.k"),
        ({"height": 1}, "2 rows but the height is 1"),
        ({"limit": 1}, "at or above its limit"),
        ({"width": 0}, "at least 1"),
        ({"rules": "nes"}, "unknown rule set 'nes'"),
        ({"objective": "score"}, "unknown objective"),
        ({"format": "reducer-game/3"}, "the format is 'reducer-game/3'"),
        ({"height": 10**12}, "the limit is 250,000,000"),
    ],
)
def test_an_illegal_game_is_refused_and_the_others_are_kept(tmp_path, change, cause):
    first, fault, last = read(tmp_path, "\n".join([LINE, json.dumps(GAME | change), LINE]), "games.jsonl")
    assert fault.startswith("games.jsonl, line 2: ") and cause in fault
    assert first.blind() == last.blind() == game_from_dict(GAME)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (" \n", "games.json: the file is empty"),
        ("[]", "games.json: the list is empty"),
        ('{\n\n"width": 4,\n"k" 2\n}', "games.json, line 4, column 5: broken JSON: Expecting ':' delimiter"),
        ("[" * 100_000, "games.json: the JSON is nested too deeply"),
        ('{"k": 1e999999999}', "games.json, line 1: a number is longer than the limit of 4300 digits"),
        (LINE.encode("utf-16"), "games.json: not UTF-8 text; save it as UTF-8"),
        ("3", "games.json: a game must be a JSON object"),
    ],
    ids=range(7),
)
def test_an_unreadable_file_names_the_place_and_the_cause(tmp_path, content, message):
    assert read(tmp_path, content) == [message]


def test_a_missing_or_oversized_file_is_refused(tmp_path, monkeypatch):
    (fault,) = read_games(tmp_path / "nowhere.json")
    assert str(fault).endswith("nowhere.json: no such file or directory")
    monkeypatch.setattr(records, "MAX_RECORD_BYTES", 2**20)
    assert read(tmp_path, LINE + " " * 2**20) == ["games.json: a record is longer than the limit of 1 MB"]
