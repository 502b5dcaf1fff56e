"""A forward map that wins settles a YES that the search left unknown."""

import json
from dataclasses import replace

import pytest
import toy

from reducer import cli, search
from reducer.check import check_play
from reducer.compare.partial import PartialResult
from reducer.compare.result import TetrisSide
from reducer.partition import Instance
from reducer.runs.job import compare_in
from reducer.runs.workers import Pool
from reducer.verify import Options, compare, read_results, result_to_json, verify, with_witness

YES, NO = Instance([5, 6, 5, 5, 5, 6]), Instance([5, 5, 5, 5, 7, 5])
FORWARD = "def forward(numbers, target, groups): return [[(x, 0) for x in range(4)]]\n"


@pytest.fixture
def answer(monkeypatch):
    """Make the search give one answer to every game."""

    def give(word):
        monkeypatch.setattr(search, "search", lambda game, **_: search.Outcome(word, "stub", reason="gave up"))

    return give


def test_a_winning_forward_map_settles_a_yes_and_says_so(answer):
    answer("unknown")
    result = compare(YES)
    tetris = result.tetris
    assert (result.verdict, result.forward_map, result.backward_map) == ("agree", "passed", "passed")
    assert (tetris.answer, tetris.method, tetris.settled, tetris.reason) == ("yes", "forward-map", True, "gave up")
    assert check_play(tetris.game, tetris.play).proves
    assert json.loads(result_to_json(result))["format"] == "reducer-result/2"


def test_what_the_search_finds_is_not_settled(tmp_path):
    result = compare(toy.YES, Options(reduction=toy.plugin(tmp_path, after=FORWARD)))
    assert (result.tetris.answer, result.tetris.settled, result.format) == ("yes", False, "reducer-result/2")


@pytest.mark.parametrize(
    ("instance", "options", "forward_map"),
    [(NO, {}, None), (YES, {"settle": False}, None), (YES, {"rules": "hard-drop"}, "failed")],
)
def test_nothing_else_is_settled(answer, instance, options, forward_map):
    answer("unknown")
    result = compare(instance, Options(**options))
    assert (result.verdict, result.tetris.answer, result.tetris.settled) == ("undecided", "unknown", False)
    assert result.forward_map == forward_map and ("piece 2 (J)" in result.reason) == bool(forward_map)


def test_a_no_that_the_forward_map_refutes_is_withdrawn(answer):
    answer("no")
    result = compare(YES)
    assert (result.verdict, result.tetris.answer, result.tetris.rejected) == ("undecided", "unknown", True)
    assert compare(YES, Options(rules="hard-drop")).kind == "yes-became-no"


def test_a_map_that_is_killed_after_the_search_gave_up_is_named_too():
    draft = PartialResult(replace(compare(toy.triple(1)), tetris=TetrisSide(reason="gave up")), "mapping")
    result = draft.cut_short("out of memory", 1.0, certify=False, crashed=False).judged()
    assert result.verdict == "undecided" and "gave up" in result.reason and "out of memory" in result.reason


def test_a_search_that_is_killed_for_its_memory_is_settled_in_another_worker(tmp_path):
    greedy = "from reducer import search\nsearch.search = lambda *_, **__: (b'x' * (250 << 20), stick())"
    options = Options(reduction=toy.plugin(tmp_path, after=FORWARD + greedy), memory=200, timeout=60)
    with Pool() as pool:
        result, unsettled = (compare_in(pool, toy.YES, replace(options, settle=each)) for each in (True, False))
    assert (result.verdict, result.tetris.settled, unsettled.verdict) == ("agree", True, "undecided")
    assert result.tetris.reason.startswith("memory limit of 200 MB")


def test_the_search_leaves_time_for_the_map_and_the_command_counts_it_apart(tmp_path, capfd):
    (tmp_path / "in.txt").write_text("16: 5 6 5 5 5 6")
    assert cli.run(["verify", str(tmp_path / "in.txt"), "--engine", "plain", "--timeout", "2"]) == 0
    _, row, _, summary = capfd.readouterr().out.splitlines()
    assert "not found blind (timeout after 2 s" in row and "1 yes not found blind" in summary


def test_more_time_gives_the_search_another_try(tmp_path):
    stub = "if not (HERE / 'free').exists(): search.search = lambda *_, **__: search.Outcome('unknown', 'stub')"
    plugin = toy.plugin(tmp_path, after=f"{FORWARD}from reducer import search\n{stub}")

    def settled(timeout):
        list(verify([toy.YES], Options(reduction=plugin, timeout=timeout), jobs=1, out=tmp_path / "out"))
        (result,) = (with_witness(tmp_path / "out", each) for each in read_results(tmp_path / "out"))
        assert check_play(result.tetris.game, result.tetris.play).proves
        return result.tetris.settled

    assert settled(60)
    (tmp_path / "free").touch()
    assert not settled(90)
