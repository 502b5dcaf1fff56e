import json
import pickle

import pytest

from reducer.check import check_play
from reducer.compare import packing
from reducer.partition import Instance
from reducer.runs.folder import open_folder
from reducer.tetris import Placement, play_from_dict
from reducer.verify import Run, compare, result_to_json, with_witness

PLAY = tuple(Placement(((n, 0), (n, 1), (n, 2), (n, 3)), f"D{n}" if n % 3 else None, n % 7 == 0) for n in range(4500))


def test_a_packed_play_reads_like_its_tuple():
    play = pickle.loads(pickle.dumps(packing.PackedPlay(PLAY)))
    assert (len(play), tuple(play), hash(play)) == (4500, PLAY, hash(PLAY))
    assert play == PLAY and play != PLAY[:-1] and play != PLAY[::-1]
    for index in (0, 1999, 2000, -1, slice(1990, 4010), slice(None, None, -700), slice(9000, None)):
        assert play[index] == PLAY[index]
    with pytest.raises(IndexError):
        play[4500]


def test_a_long_play_is_mapped_printed_and_stored_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(packing, "LONG", 100)
    monkeypatch.setattr(packing, "_CHUNK", 50)
    monkeypatch.setattr("reducer.compare.result._SLICE", 70)
    result = compare(Instance([5, 6, 5, 5, 5, 6], name="caf\udce9"))
    play = result.tetris.play
    assert isinstance(play, packing.PackedPlay) and check_play(result.tetris.game, play).proves
    assert (result.verdict, result.forward_map, result.backward_map) == ("agree", "passed", "passed")
    assert play_from_dict(json.loads(result_to_json(result))["tetris"]) == tuple(play)
    with open_folder(tmp_path, Run(fingerprint="A", started="", options={}, reduction="", versions={})) as folder:
        assert with_witness(tmp_path, folder.add(result, {})).tetris.play == tuple(play)
