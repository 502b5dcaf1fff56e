import json
import pickle
import random
import re
from dataclasses import replace

import known
import pytest
from variant_games import random_table

from reducer.board.moves import can_jump
from reducer.errors import InputError
from reducer.tetris import RULES, Game, Variant, game_from_dict, game_to_dict
from reducer.tetris.rotation import find_rules, rules_from_dict, rules_to_dict

GAME = Game(width=4, height=6, rows=("#...", "###."), pieces="J", k=2)


@pytest.fixture
def read(tmp_path):
    def call(text, name="mine.toml"):
        (tmp_path / name).write_bytes(text.encode())
        return find_rules(str(tmp_path / name))

    return call


@pytest.mark.parametrize(("name", "jumps"), [("jstris180", False), ("nullpomino180", True)])
def test_the_examples_add_half_turns_to_srs(name, jumps):
    rules = find_rules(str(known.ROOT / "examples" / "rules" / f"{name}.toml"))
    assert (rules.name, can_jump(rules)) == (name, jumps)
    for letter in "IJLSTZ":
        piece, srs = rules.pieces[letter], RULES["srs"].pieces[letter]
        assert piece.shapes == srs.shapes and piece.kicks.items() > srs.kicks.items() and len(piece.kicks) == 12


def test_the_table_in_the_manual(read):
    rules = read(re.search("```toml\n(.*?)```", (known.ROOT / "docs" / "rules.md").read_text(), re.DOTALL)[1])
    assert rules.pieces["I"].shapes[1] == ((1, 0), (0, 0), (-1, 0), (-2, 0))
    assert rules.pieces["T"].kicks[2, 0] == ((0, 0), (0, -1))


def test_as_an_editor_saves_it_and_in_any_case(read):
    rules = read('\ufeffbase = "20G"\r\n[kicks.t]\r\n0r = []\r\nrl = [[0, 0]]\r\n', "SRS.TOML")
    assert (rules.name, rules.movement) == ("SRS.TOML", "fall")
    assert (0, 1) not in rules.pieces["T"].kicks and rules.pieces["T"].kicks[1, 3] == ((0, 0),)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "the file is empty"),
        ("base = srs", r"broken TOML: .*line 1, column 8"),
        ("[kick.T]", "unknown key 'kick'; the nearest is 'kicks'"),
        ('name = "SRS"', "that of a built-in rule set"),
        ('base = "ars"', "unknown rule set 'ars'"),
        ('movement = "float"', "unknown movement"),
        ("shapes = 3", r"\$.shapes"),
        ("[shapes]\nX = []", "shapes.X: name the pieces by their letters"),
        ("[shapes]\nT = [[0, 0], [1, 0], [2, 0]]", "shapes.T: .*length >= 4"),
        ("[shapes]\nS = [[-1, 1], [0, 1], [0, 0], [1, 0]]", "shapes.S: these cells are not the shape of S"),
        ("[shapes]\nI = [[1, 0], [2, 0], [3, 0], [4, 0]]", "shapes.I: .*<= 3"),
        ("[shapes]\nI = [" + "[[0, 0], [1, 0], [2, 0], [3, 0]]," * 4 + "]", "orientation R is not"),
        ("[kicks.T]\n01 = []", "kicks.T: unknown turn '01'"),
        ("[kicks.T]\n0R = [0, 0]", "kicks.T.0R: Expected `array`"),
        ("[kicks.T]\n0R = [[0.5, 0]]", "kicks.T.0R: Expected `int`"),
        ("[kicks.T]\n0R = [[9, 0]]", "kicks.T.0R: .*<= 8"),
        ("[kicks.T]\n0R = []\n[kicks.JT]\n0R = []", "kicks.JT.0R: this turn of T is given twice"),
    ],
)
def test_a_bad_file_gets_one_line_with_its_place_and_cause(read, text, cause):
    with pytest.raises(InputError, match=f"mine.toml: .*{cause}") as error:
        read(text)
    assert "\n" not in str(error.value)


def test_a_game_carries_its_table_whole():
    rng = random.Random(0)
    for rules in (random_table(rng) for _ in range(40)):
        game = Variant(rotation=rules).apply(GAME)
        assert game_from_dict(json.loads(json.dumps(game_to_dict(game)))) == game == pickle.loads(pickle.dumps(game))
        assert hash(rules_from_dict(rules_to_dict(rules), "unused")) == hash(rules)


def test_tables_of_one_name_differ_and_a_built_in_name_takes_the_table_away():
    one, other = (Variant(rotation=random_table(random.Random(seed))).apply(GAME) for seed in (1, 2))
    assert one.rules == other.rules and one.rule_set != other.rule_set
    assert Variant("Instantaneous").apply(one) == GAME
    with pytest.raises(InputError, match="rotation system is 'random'"):
        replace(one, rules="srs")


def test_a_game_file_cannot_name_a_rule_file():
    with pytest.raises(InputError, match="give the file to --rules"):
        game_from_dict(game_to_dict(GAME) | {"rules": "mine.toml"})
