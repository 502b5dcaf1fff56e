import itertools
import os
import re
from pathlib import Path

import pytest

from reducer.compare.result import TetrisSide
from reducer.errors import InputError
from reducer.partition import Instance
from reducer.runs.folder import open_folder
from reducer.system.outputs import Outputs
from reducer.tetris import Game, Placement
from reducer.verify import Result, Run, read_results, read_run, with_witness

GAME = Game(width=4, height=4, rows=(), pieces="I", k=1)
PLAY = (Placement(((0, 0), (1, 0), (2, 0), (3, 0)), "D3"),)


def run(fingerprint="A", **fields):
    return Run(fingerprint=fingerprint, started="now", options={}, reduction="toy", versions={}, **fields)


def add(folder, name, certificates=None, **fields):
    tetris = TetrisSide(game=GAME, play=PLAY)
    result = Result(name=name, target=3, numbers=(1, 1, 1), reduction="toy", tetris=tetris, **fields)
    return folder.add(folder.identified(result, Instance([1, 1, 1], name=name)), certificates or {})


def fill(path, fingerprint, *names):
    with open_folder(path, run(fingerprint)) as folder:
        return [add(folder, name) for name in names]


def names(path):
    """Of the results whose witnesses are there too."""
    return [result.name for result in read_results(path) if with_witness(path, result).tetris.play == PLAY]


def test_any_name_gives_safe_files_of_its_own(tmp_path):
    given = ["../../x", "/etc/x", "a" * 5000, "CON", "con", "", "-rf", "名前", "a\0b", "same", "same"]
    files = [result.tetris.play_file for result in fill(tmp_path, "A", *given)]
    assert all(re.fullmatch(r"witnesses/[A-Za-z0-9][A-Za-z0-9-]{,70}\.play\.json", file) for file in files)
    assert len({file.lower() for file in files}) == len(given)
    assert names(tmp_path) == given


def test_certificates_are_stored_with_their_side(tmp_path):
    with open_folder(tmp_path, run()) as folder:
        result = add(folder, "a", {"partition": {"x.cnf": b"formula"}, "tetris": {"y": b"proof"}})
    sides = (result.partition, result.tetris)
    assert [(tmp_path / file).read_bytes() for side in sides for file in side.certificate_files] == [
        b"formula",
        b"proof",
    ]


@pytest.mark.parametrize(("cut", "kept"), [(1, ["a", "b"]), (2, ["a"]), (100, ["a"])])
def test_a_result_can_follow_a_torn_line(tmp_path, cut, kept):
    stored = fill(tmp_path, "A", "a", "b")
    os.truncate(tmp_path / "results.jsonl", (tmp_path / "results.jsonl").stat().st_size - cut)
    with open_folder(tmp_path, run()) as folder:
        assert [folder.find(result.id) for result in stored] == [r if r.name in kept else None for r in stored]
        add(folder, "c")
    assert names(tmp_path) == [*kept, "c"]


def test_a_second_attempt_leaves_one_line(tmp_path):
    fill(tmp_path, "A", "a", "b")
    with open_folder(tmp_path, run()) as folder:
        assert add(folder, "a").attempt == 2
    assert names(tmp_path) == ["b", "a"]
    assert (tmp_path / "results.jsonl").read_text().count("\n") == 2


def test_one_writer_at_a_time(tmp_path):
    with open_folder(tmp_path, run()), pytest.raises(InputError, match="another run is writing"):
        fill(tmp_path, "B", "b")
    assert read_run(tmp_path).fingerprint == "A"


def test_other_options_are_put_aside_and_brought_back(tmp_path):
    (tmp_path / "notes.txt").write_text("the user's")
    fill(tmp_path, "A", "a")
    fill(tmp_path, "B", "b")
    assert (names(tmp_path), names(tmp_path / "other-options/A")) == (["b"], ["a"])
    fill(tmp_path, "A", "c")
    assert (names(tmp_path), names(tmp_path / "other-options/B")) == (["a", "c"], ["b"])
    assert os.listdir(tmp_path / "other-options") == ["B"] and (tmp_path / "notes.txt").exists()


@pytest.mark.parametrize("following", "ABC")
def test_a_swap_that_is_cut_short_loses_and_mixes_nothing(tmp_path, monkeypatch, following):
    def failing(move, moves, stop):
        def cut(source, target):
            if next(moves) == stop:
                raise KeyboardInterrupt
            return move(source, target)

        return cut

    for stop in range(6):
        path, moves = tmp_path / str(stop), itertools.count()
        fill(path, "A", "a")
        fill(path, "B", "b")
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Path, "rename", failing(Path.rename, moves, stop))
            patch.setattr(Path, "replace", failing(Path.replace, moves, stop))
            fill(path, "A")
        for fingerprint in (following, "A", "B"):
            fill(path, fingerprint)
            assert names(path) == {"A": ["a"], "B": ["b"], "C": []}[fingerprint]


def test_each_distinct_command_is_recorded(tmp_path):
    for command in ("one", "two", "one"):
        with open_folder(tmp_path, run(commands=(command,))):
            pass
    assert read_run(tmp_path).commands == ("one", "two")


@pytest.mark.parametrize("damage", ["line", "no run", "run"])
def test_a_damaged_folder_is_refused_and_left_as_it_is(tmp_path, damage):
    fill(tmp_path, "A", "a")
    results = tmp_path / "results.jsonl"
    if damage == "line":
        results.write_text("junk\n" + results.read_text())
    elif damage == "run":
        (tmp_path / "run.json").write_text("{")
    else:
        (tmp_path / "run.json").unlink()
    before = results.read_bytes()
    with pytest.raises(InputError, match=r"line 1|run\.json"):
        fill(tmp_path, "A", "b")
    assert results.read_bytes() == before


def test_reports_follow_their_results_and_the_users_own_stay(tmp_path):
    fill(tmp_path, "A", "a")
    with Outputs().writing(tmp_path / "report.md") as file:
        file.write(b"of A")
    (tmp_path / "report.tex").write_text("the user's")
    fill(tmp_path, "B", "b")
    assert not (tmp_path / "report.md").exists() and (tmp_path / "other-options/A/report.md").exists()
    fill(tmp_path, "A")
    assert (tmp_path / "report.md").read_text() == "of A"
    fill(tmp_path, "A", "more")
    assert not (tmp_path / "report.md").exists() and (tmp_path / "report.tex").read_text() == "the user's"
