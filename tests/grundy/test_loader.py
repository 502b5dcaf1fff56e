import pytest
from known import ROOT

from reducer.errors import InputError
from reducer.grundy import load_game

EXAMPLES = ROOT / "examples" / "games"


def test_laskers_nim_swaps_the_values_of_4k_minus_1_and_4k():
    game = load_game(EXAMPLES / "laskers_nim.py")
    assert [game.value(game.parse(str(heap))) for heap in range(10)] == [0, 1, 2, 4, 3, 5, 6, 8, 7, 9]


def test_square_chomp_is_won_by_leaving_an_l():
    game = load_game(EXAMPLES / "chomp.py")
    assert [move.option for move in game.analyse(game.parse("4x4"), all_moves=True).moves] == [((4, 1, 1, 1),)]


def test_positions_are_typed_as_literals_or_text_and_may_be_dataclasses(tmp_path):
    path = tmp_path / "game.py"
    path.write_text(
        "from __future__ import annotations\nfrom dataclasses import dataclass\n"
        "@dataclass(frozen=True)\nclass End:\n    n: int\n"
        "def options(position):\n    return [] if position == End(0) else [[End(0)]]\n"
    )
    game = load_game(path)
    assert [game.parse(text) for text in ("7", "3,5", "xx.x", "0110", "a b")] == [7, (3, 5), "xx.x", "0110", "a b"]
    assert game.value("a") == 1


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("", "must define a function options"),
        ("x = 1\ndef options(n:\n", "line 2: SyntaxError on loading"),
        ("import sys\nsys.exit(1)", "line 2: SystemExit on loading"),
        ("options = lambda n: 1 / 0", "line 1: ZeroDivisionError"),
        ("def options(n):\n    yield []\n    yield [n / 0]", r"line 3: ZeroDivisionError in options\(3\)"),
        ("def options(n):\n    return [n - 1]", "not a sum"),
        ("def options(): pass", "TypeError"),
        ("options = len\ndef parse(text):\n    raise ValueError('no')", r"line 3: ValueError in parse\('3'\): no"),
    ],
)
def test_a_faulty_file_is_named_with_its_line(tmp_path, source, cause):
    path = tmp_path / "game.py"
    path.write_text(source)
    with pytest.raises(InputError, match=rf"game\.py.*{cause}"):
        game = load_game(path)
        game.value(game.parse("3"))


@pytest.mark.parametrize("text", ["", "<graphml>", "<html/>"])
def test_broken_graphml(tmp_path, text):
    (tmp_path / "game.graphml").write_text(text)
    with pytest.raises(InputError, match=r"game\.graphml: broken GraphML"):
        load_game(tmp_path / "game.graphml")


@pytest.mark.parametrize("name", ["chess", "nim:3", "subtraction:", "subtraction:0,2", "0.9", "missing.py", ""])
def test_a_bad_name_is_refused(name):
    with pytest.raises(InputError):
        load_game(name)
