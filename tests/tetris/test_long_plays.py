"""Plays in arrays, and packed files. The sizes from which they are used are lowered here."""

import gzip
import json
import lzma
import pickle
from dataclasses import replace

import known
import pytest

from reducer.check import check_play
from reducer.errors import InputError, TooLarge
from reducer.partition import Instance
from reducer.runs.witnesses import Witnesses
from reducer.tetris import Game, Placement, game_to_dict, play_from_dict, play_to_dict, read_games
from reducer.tetris.files import play_json
from reducer.tetris.packing import write_play
from reducer.tetris.play import ArrayPlay, CellArray, joined, play_of
from reducer.tetris.reading import read_game, read_play
from reducer.verify import compare, result_to_json, with_witness

PLAY = tuple(Placement(((n, 0), (n, 1), (n, 2), (n, 3)), f'D{n} "é' * (n % 3)) for n in range(300))
GAME = Game(width=4, height=6, rows=("#...", "###."), pieces="J", k=2, name="small")
LINE = json.dumps(game_to_dict(GAME)).encode() + b"\n"


@pytest.fixture(autouse=True)
def small_sizes(monkeypatch):
    for name in ("play.LONG", "packing.LONG", "packing._LARGE"):
        monkeypatch.setattr(f"reducer.tetris.{name}", 100)
    for name in ("system.records", "tetris.reading", "tetris.files"):
        monkeypatch.setattr(f"reducer.{name}.BLOCK", 700)
    monkeypatch.setattr("reducer.tetris.reading._AT_ONCE", 50)


def test_a_play_in_arrays_reads_like_its_tuple():
    play = pickle.loads(pickle.dumps(joined([PLAY[:7], (), PLAY[7:]])))
    assert isinstance(play, ArrayPlay) and (len(play), tuple(play), hash(play)) == (300, PLAY, hash(PLAY))
    assert play == PLAY and play != PLAY[:-1] and play != PLAY[::-1]
    for index in (0, 299, -1, slice(90, 110), slice(None, None, -70), slice(900, None)):
        assert play[index] == PLAY[index]
    assert (play + PLAY[:2], PLAY[:2] + play) == (PLAY + PLAY[:2], PLAY[:2] + PLAY)
    with pytest.raises(IndexError):
        play[300]


ODD = [Placement(moves="D"), Placement(PLAY[0].cells), Placement(((0, 0),), "D"), Placement(((2**40, 0),) * 4, "D")]


@pytest.mark.parametrize("odd", [*ODD, replace(PLAY[5], hold=True)])
@pytest.mark.parametrize("at", [0, 150, 300])
def test_an_entry_that_arrays_cannot_hold_is_kept_whole(tmp_path, odd, at):
    play = (*PLAY[:at], odd, *PLAY[at:])
    assert joined([play[:120], play[120:200], play[200:]]) == play
    write_play(tmp_path / "play.json", joined([play]))
    assert read_play(tmp_path / "play.json") == play


def test_columns_of_different_lengths_make_no_play():
    cells = CellArray()
    cells += [entry.cells[::-1] for entry in PLAY]
    assert cells.pop() == PLAY[-1].cells and play_of(cells) == tuple(Placement(entry.cells) for entry in PLAY[:-1])
    with pytest.raises(ValueError, match="equally long"):
        play_of(cells, ["D"])


@pytest.mark.parametrize(("name", "unpack"), [("p.json", bytes), ("p.gz", gzip.decompress), ("p.xz", lzma.decompress)])
def test_a_long_play_is_plain_json_once_unpacked_and_comes_back_in_arrays(tmp_path, name, unpack):
    write_play(tmp_path / name, joined([PLAY]))
    assert unpack((tmp_path / name).read_bytes()).decode() == json.dumps(play_to_dict(PLAY)) + "\n"
    assert isinstance(play := read_play(tmp_path / name), ArrayPlay) and play == PLAY


def test_a_long_play_is_picked_by_name_and_may_have_other_fields(tmp_path):
    lines = ["".join(play_json(PLAY[cut:], {"name": f"g{cut}", "answer": "yes"})) for cut in range(3)]
    lines[1] = lines[1].replace("]}\n", '], "notes": [' + '{"a": {}, "b": 1}, ' * 90 + "{}]}\n")
    lines[2] = lines[2].replace('{"cells"', '{"notes": [{}, {}], "cells"')
    (path := tmp_path / "answers.jsonl").write_text("".join(lines))
    assert [read_play(path, f"g{cut}") for cut in range(3)] == [PLAY, PLAY[1:], PLAY[2:]]


def test_a_fault_deep_in_a_long_play_is_named(tmp_path, monkeypatch):
    write_play(path := tmp_path / "play.json", (*PLAY[:200], Placement(), *PLAY[200:]))
    with pytest.raises(InputError, match="entry 201 of the play has neither"):
        read_play(path)
    path.write_text("".join(play_json(PLAY))[:-40])
    with pytest.raises(InputError, match="broken JSON"):
        read_play(path)
    monkeypatch.setattr("reducer.tetris.reading.MAX_PIECES", 200)
    with pytest.raises(TooLarge, match="more entries than the limit of 200"):
        read_play(path)


def test_only_the_text_outside_a_long_play_counts_towards_the_limit_of_a_record(tmp_path, monkeypatch):
    monkeypatch.setattr("reducer.system.records.MAX_RECORD_BYTES", 2000)
    write_play(path := tmp_path / "play.json.xz", PLAY)
    assert read_play(path) == PLAY
    (path := tmp_path / "games.jsonl.gz").write_bytes(gzip.compress(LINE * 100))
    assert list(read_games(path)) == [GAME] * 100
    monkeypatch.setattr("reducer.system.records.MAX_RECORDS_BYTES", 5000)
    assert "larger than the limit" in str([*read_games(path)][-1])


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress])
@pytest.mark.parametrize("endless", [b" ", b"\n", b"# note\n", b"[\n", b"\0"])
def test_a_file_that_unpacks_without_end_is_refused(tmp_path, monkeypatch, pack, endless):
    monkeypatch.setattr("reducer.system.records.MAX_RECORD_BYTES", 2**16)
    (path := tmp_path / "game.json.gz").write_bytes(pack(endless * 2**17) * 1000)
    for read in (read_game, read_play):
        with pytest.raises(TooLarge, match="a record is longer than the limit"):
            read(path)


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress])
def test_a_damaged_file_is_refused(tmp_path, pack):
    data = pack(LINE)
    for damaged in (data[:-5], data[:2], data[:30] + bytes([data[30] ^ 1]) + data[31:]):
        (path := tmp_path / "game.json").write_bytes(damaged)
        with pytest.raises(InputError):
            read_game(path)


def test_a_folder_of_games_may_have_packed_ones(tmp_path):
    for name, pack in {"a.json": bytes, "b.json.gz": gzip.compress, "c.jsonl.xz": lzma.compress}.items():
        (tmp_path / name).write_bytes(pack(LINE))
    (tmp_path / "a.refutation.gz").write_bytes(gzip.compress(b"{}"))
    assert list(read_games(tmp_path)) == [GAME] * 3


def test_a_large_yes_is_mapped_printed_stored_and_checked(tmp_path, reducer):
    result = compare(Instance([5, 6, 5, 5, 5, 6], name="caf\udce9"))
    game, play = result.tetris.game, result.tetris.play
    assert isinstance(play, ArrayPlay) and check_play(game, play).proves
    assert (result.verdict, result.forward_map, result.backward_map) == ("agree", "passed", "passed")
    assert play_from_dict(json.loads(result_to_json(result))["tetris"]) == tuple(play)
    stored = Witnesses(tmp_path).stored(result, {})
    files = stored.tetris.game_file, stored.tetris.play_file
    assert files[0].endswith(".game.json.gz") and files[1].endswith(".play.json.xz")
    back = with_witness(tmp_path, stored).tetris
    assert (back.game, back.play) == (game, play)
    assert "proves yes" in reducer("check", *files).stdout
    (tmp_path / "play.gz").write_bytes(gzip.compress(json.dumps({"play": play_to_dict(play[:-1])["play"]}).encode()))
    assert "proves nothing" in reducer("check", files[0], "play.gz").stdout


def test_a_game_named_after_a_file_that_is_not_utf8_is_read_back(tmp_path):
    (path := tmp_path / "game.json").write_text(json.dumps(game_to_dict(replace(GAME, name="caf\udce9"))))
    assert read_game(path).name == "caf\\udce9"


def test_the_stored_packed_files():
    folder = known.ROOT / "tests" / "stored" / "3"
    assert check_play(read_game(folder / "packed.game.json.gz"), read_play(folder / "packed.play.json.xz")).score == 70
