"""Version 2 of games and plays, and names as people type them."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import known
import pytest

from reducer.check import check_play
from reducer.errors import InputError, TooLarge
from reducer.tetris import (
    Game,
    Placement,
    Variant,
    game_from_dict,
    game_to_dict,
    play_from_dict,
    play_to_dict,
    read_games,
)
from reducer.tetris.files import play_json
from reducer.tetris.reading import read_game, read_play

RECORD = {"width": 4, "height": 6, "rows": ["#...", "###."], "pieces": "J", "k": 2}
GAME = game_from_dict(RECORD)


@pytest.mark.parametrize(
    "change", [{"entry": "anywhere"}, {"loss": "before-clear"}, {"hold": True}, {"objective": "empty"}, {"limit": 3}]
)
def test_a_variant_is_written_and_read_back(change):
    record = game_to_dict(replace(GAME, **change))
    assert record == {"format": "reducer-game/2", "rules": "instantaneous", "objective": "rows"} | RECORD | change
    assert game_from_dict(record) == replace(GAME, **change)


@pytest.mark.parametrize(
    "entry", [Placement(moves="C D3"), Placement(moves="", hold=True), Placement(moves="@1:0"), Placement(moves="F")]
)
@pytest.mark.parametrize("before", [0, 999, 2000])
def test_a_play_is_written_in_pieces_and_read_back(tmp_path, entry, before):
    play = (Placement(((0, 0), (0, 1), (1, 0), (1, 1)), "D"),) * before + (entry,)
    text = "".join(play_json(play))
    assert text == json.dumps(play_to_dict(play)) + "\n" and "reducer-play/2" in text
    for encoding in ("utf-8", "utf-8-sig"):
        (tmp_path / "play.json").write_text(text, encoding)
        assert read_play(tmp_path / "play.json") == play


def test_a_later_format_of_plays_is_refused():
    with pytest.raises(InputError, match="the format is 'reducer-play/3'"):
        play_from_dict({"format": "reducer-play/3", "play": []})


def test_the_stored_samples_of_version_2():
    folder = known.ROOT / "tests" / "stored" / "2"
    game, path = read_game(folder / "variants.game.json"), folder / "variants.play.json"
    assert len(game.variants) == 5
    assert game_to_dict(game) == json.loads((folder / "variants.game.json").read_text())
    assert check_play(game, read_play(path)).proves


def test_names_in_any_case():
    game = game_from_dict(RECORD | {"rules": "SRS", "objective": "Pieces", "entry": "Center", "loss": "BEFORE-CLEAR"})
    assert game == replace(GAME, rules="srs", objective="pieces", loss="before-clear")
    assert Variant("20G", "Anywhere") == Variant("20g", "anywhere")


@pytest.mark.parametrize("field", ["rules", "entry", "loss"])
def test_an_unknown_name(field):
    for make in (Variant, lambda **fields: replace(GAME, **fields)):
        with pytest.raises(InputError, match="'luck'; choose from"):
            make(**{field: "luck"})


@pytest.mark.parametrize(("field", "real"), [("objetive", "objective"), ("Hold", "hold"), ("limits", "limit")])
def test_a_misspelt_field_gets_one_warning(tmp_path, caplog, field, real):
    (tmp_path / "games.jsonl").write_text(2 * (json.dumps(RECORD | {field: 1, "expected": "yes"}) + "\n"))
    assert [game.blind() for game in read_games(tmp_path / "games.jsonl")] == [GAME, GAME]
    (warning,) = caplog.messages
    assert warning.endswith(f"line 1: the field {field!r} is ignored; the nearest real one is {real!r}")


def test_the_largest_games_are_legal_and_a_longer_side_is_not():
    game = Game(width=603, height=300_330, rows=("." + "#" * 602,) * 300_000, pieces="I" * 25_000_000, k=1)
    assert len(game.board) == 300_000 and game._repr_svg_() is None
    with pytest.raises(TooLarge, match="for each side"):
        Game(width=10**8, height=1, rows=(), pieces="", k=0)


def test_a_game_draws_itself_in_a_notebook():
    _, cells = ElementTree.fromstring(GAME._repr_svg_())
    assert cells.get("d") == "M0 4h1v1H0zM0 5h3v1H0z"
