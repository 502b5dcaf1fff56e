import json
from dataclasses import replace
from decimal import Decimal

import pytest

from reducer.compare.result import TetrisSide
from reducer.errors import InputError
from reducer.tetris import Game, Placement, game_from_dict, play_from_dict
from reducer.verify import Result, read_results, result_to_json, with_witness

GAME = Game(width=4, height=4, rows=(), pieces="I", k=1)
PLAY = (Placement(((0, 0), (1, 0), (2, 0), (3, 0)), "D3"),)
RESULT = Result(name="a", target=3, numbers=(1, 1, 1), reduction="toy", id="a")


def store(folder, *results, tail=""):
    (folder / "results.jsonl").write_text("".join(result_to_json(result) + "\n" for result in results) + tail)


def test_numbers_and_names_come_back_exactly(tmp_path):
    numbers = (Decimal("0.1000000000000000000000000000000001"), 10**50, Decimal("1E-9"))
    result = replace(RESULT, name="é\n\x1b\x9b\u2028😀", numbers=numbers, tetris=TetrisSide(game=GAME, play=PLAY))
    store(tmp_path, result)
    assert list(read_results(tmp_path)) == [result]
    assert result_to_json(result).isascii() and result_to_json(result).isprintable()


def test_a_name_that_is_not_unicode_is_spelled_out():
    assert json.loads(result_to_json(replace(RESULT, name="caf\udce9")))["name"] == "caf\\udce9"


def test_inline_witnesses_are_in_the_formats_of_games_and_plays():
    tetris = json.loads(result_to_json(replace(RESULT, tetris=TetrisSide(game=GAME, play=PLAY))))["tetris"]
    assert (game_from_dict(tetris["game"]), play_from_dict(tetris)) == (GAME, PLAY)


def test_a_last_line_counts_only_if_it_is_whole(tmp_path):
    line = result_to_json(replace(RESULT, id="b"))
    for cut in range(len(line) + 1):
        store(tmp_path, RESULT, tail=line[:cut])
        assert [result.id for result in read_results(tmp_path)] == (["a", "b"] if cut == len(line) else ["a"])


def test_a_later_attempt_replaces_an_earlier_one(tmp_path):
    store(tmp_path, RESULT, replace(RESULT, id="b"), replace(RESULT, attempt=2), replace(RESULT, attempt=3))
    assert [(result.id, result.attempt) for result in read_results(tmp_path)] == [("b", 1), ("a", 3)]


@pytest.mark.parametrize("line", ["{", "[]", '{"name": 1}', result_to_json(RESULT).replace("result/2", "result/3")])
def test_a_damaged_line_is_named(tmp_path, line):
    store(tmp_path, RESULT, tail=line + "\n")
    with pytest.raises(InputError, match=r"results\.jsonl, line 2: "):
        list(read_results(tmp_path))


def test_a_witness_outside_the_folder_is_not_read(tmp_path):
    with pytest.raises(InputError, match="outside the folder"):
        with_witness(tmp_path, replace(RESULT, tetris=TetrisSide(game_file="../game.json")))


def test_other_line_endings_are_not_taken_for_a_torn_line(tmp_path):
    line = result_to_json(RESULT).encode()
    (tmp_path / "results.jsonl").write_bytes(b"\xef\xbb\xbf" + (line + b"\r\n") * 2)
    assert list(read_results(tmp_path)) == [RESULT] * 2
    (tmp_path / "results.jsonl").write_bytes((line + b"\r") * 2)
    with pytest.raises(InputError, match="line 1"):
        list(read_results(tmp_path))
