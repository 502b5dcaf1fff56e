from dataclasses import replace
from types import SimpleNamespace

import known
import psutil
import pytest

from reducer.errors import InputError
from reducer.partition import Instance
from reducer.reductions import reduce
from reducer.search import Cache, Outcome, decide, effort, search
from reducer.search.task import Engine
from reducer.tetris import Game, Label, Placement

HARD = Game(width=21, height=20, rows=(), pieces="O" * 22, k=4, rules="srs")


def plain_is(monkeypatch, run):
    monkeypatch.setattr(decide, "_ON_REQUEST", [Engine("plain", run)])


@pytest.mark.parametrize("name", ["small-games", "trap-games"])
def test_the_known_answers(name):
    assert [game.name for game, expected in known.games(name) if search(game).answer != expected] == []


@pytest.mark.parametrize("engine", ["auto", "plain", "sat", "beam"])
def test_a_timeout_is_unknown(engine):
    outcome = search(replace(HARD, height=8), engine=engine, timeout=0.05)
    assert (outcome.answer, outcome.play) == ("unknown", None)
    assert outcome.reason.startswith("timeout after 0.05 s")


def test_the_reason_names_the_spare_cells():
    assert " (4 spare cells); give it a longer --timeout" in search(HARD, timeout=0.05).reason


def test_the_memory_cap_is_unknown():
    assert search(HARD, memory=1).reason.startswith("memory limit of 1 MB")


def test_a_machine_out_of_memory_is_unknown(monkeypatch):
    monkeypatch.setattr(effort, "_LONG_SECONDS", 0)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=1))
    assert search(HARD, engine="plain").reason.startswith("the machine is nearly out of memory")


@pytest.mark.parametrize("engine", ["auto", "plain", "beam"])
def test_progress_is_reported(engine):
    reports = []
    game = Game(width=4, height=6, rows=(), pieces="OO", k=2)
    search(game, engine=engine, progress=lambda piece, alive: reports.append((piece, alive)))
    assert reports
    assert all(0 <= piece < 2 and alive > 0 for piece, alive in reports)


def test_a_play_that_the_checker_rejects_is_no_yes(monkeypatch):
    floating = (Placement(((0, 3), (0, 4), (1, 3), (1, 4))),)
    plain_is(monkeypatch, lambda *_: Outcome("yes", "plain", floating))
    outcome = search(Game(width=4, height=6, rows=(), pieces="O", k=1, objective="pieces"), engine="plain")
    assert (outcome.answer, outcome.play) == ("unknown", None)
    assert "the checker rejected" in outcome.reason


def test_an_engine_sees_neither_name_nor_labels(monkeypatch):
    seen = []
    plain_is(monkeypatch, lambda task: seen.append(task.game) or Outcome("no", "plain"))
    search(replace(HARD, name="a-yes", labels=(Label(0, 1, "key"),)), engine="plain")
    assert seen == [HARD]


@pytest.mark.parametrize("options", [{"engine": "fast"}, {"without": ["luck"]}])
def test_an_unknown_engine_or_step_is_refused(options):
    with pytest.raises(InputError, match="choose from"):
        search(HARD, **options)


def test_an_exception_in_an_engine_is_a_crash(monkeypatch):
    plain_is(monkeypatch, lambda *_: 1 / 0)
    outcome = search(HARD, engine="plain")
    assert (outcome.answer, outcome.crashed) == ("unknown", True) and "ZeroDivisionError" in outcome.reason


def test_whole_boards_go_first_only_to_win_a_queue_that_hardly_repeats():
    won = Game(width=7, height=24, rows=["..##...", "..###.#", *["..####."] * 16], pieces="O" * 9 + "TIIII", k=18)
    assert (search(won).method, search(won, without=["probe"]).method) == ("boards", "wells")
    lost = search(replace(won, pieces="O" * 7 + "LJTIIII"))
    assert (lost.answer, lost.method) == ("no", "wells")
    assert search(reduce(Instance([5, 6, 5, 5, 5, 6]), "temprano2015")).method == "wells"


@pytest.mark.parametrize("name", ["temprano2015", "two-pieces2024"])
@pytest.mark.parametrize("numbers", [[5, 6, 5, 5, 5, 6], [5, 5, 5, 5, 5, 7]])
def test_a_short_run_repeats_with_any_cache_and_with_the_log(name, numbers):
    game, cache = reduce(Instance(numbers), name), Cache()
    first, *others = (replace(search(game, cache=cache, log=log), seconds=0) for log in (False, False, True))
    assert others == [first, first]
