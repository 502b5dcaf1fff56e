import threading
import time

import pytest

from reducer.search import Cache, Outcome, rota
from reducer.search.effort import Effort
from reducer.search.outcome import Unsuited
from reducer.search.task import Engine, Task
from reducer.system.budget import Budget, OutOfBudget
from reducer.tetris import Game

GAME = Game(width=4, height=6, rows=(), pieces="OO", k=2)


@pytest.fixture(autouse=True)
def short_turns(monkeypatch):
    monkeypatch.setattr(rota, "HEAD_START_SECONDS", 0.01)
    monkeypatch.setattr(rota, "HEAD_START_PER_PIECE", 0)
    monkeypatch.setattr(rota, "TURN_SECONDS", 0.01)
    before = threading.active_count()
    yield
    assert threading.active_count() == before


def run(*engines, timeout=20, share=True, effort=None):
    task = Task(GAME, effort or Effort(Budget(timeout)), (), Cache(), False, None)
    return rota.Rota([Engine(engine.__name__, engine) for engine in engines], task, share).decide()


def endless(task):
    while True:
        task.effort.visit(1, 1)
        time.sleep(0.001)


def slow(task):
    for _ in range(40):
        task.effort.visit(0, 1)
        time.sleep(0.001)
    return Outcome("no", "slow")


def quick(task):
    return Outcome("no", "quick")


def unsuited(task):
    raise Unsuited("4 spare cells")


def greedy(task):
    raise MemoryError


def test_an_engine_that_never_ends_does_not_hold_up_the_others():
    effort = Effort(Budget(20))
    assert run(unsuited, endless, endless, slow, effort=effort).method == "slow"
    assert effort.states == 40


def test_a_short_run_is_the_first_suited_engines_alone(monkeypatch):
    monkeypatch.setattr(rota, "HEAD_START_SECONDS", 10)
    assert run(unsuited, slow, quick).method == "slow"


def test_engines_that_do_not_share_wait():
    assert run(slow, quick, share=False).method == "slow"


def test_an_engine_goes_on_when_the_leader_gives_up():
    def tires(task):
        slow(task)
        raise OutOfBudget("too many shapes")

    def slower(task):
        return slow(task) and slow(task)

    effort = Effort(Budget(20))
    assert run(tires, slower, endless, effort=effort).method == "slow"
    assert effort.states == 80


def test_an_unknown_names_what_was_in_each_way(monkeypatch):
    monkeypatch.setattr(rota.gc, "collect", lambda: 0)  # in a large test process it would use up the timeout
    with pytest.raises(OutOfBudget) as stop:
        run(unsuited, greedy, endless, timeout=0.3)
    assert stop.value.limit == "time"
    assert "; ".join([str(stop.value).partition(",")[0], *stop.value.obstacles]).startswith(
        "timeout after 0.3 s; unsuited: 4 spare cells; greedy: the system has no more memory; "
        "endless: reached piece 2 of 2 in "
    )


def test_a_memory_error_is_a_limit():
    with pytest.raises(OutOfBudget, match="no more memory") as stop:
        run(unsuited, greedy)
    assert stop.value.limit == "memory"


def test_an_engine_over_its_share_of_memory_steps_aside_until_it_leads(monkeypatch):
    megabytes, starts = [100], []
    monkeypatch.setattr(rota, "_resident", lambda: megabytes[0])

    def hungry(task):
        starts.append(threading.current_thread() is threading.main_thread())
        megabytes[0] += 600
        return slow(task)

    def tires(task):
        while not starts:
            slow(task)
        slow(task)
        raise Unsuited("no luck")

    assert run(tires, hungry).method == "slow"
    assert starts == [False, True]


@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
def test_an_error_in_any_engine_reaches_the_caller(error):
    def broken(task):
        raise error

    with pytest.raises(error):
        run(endless, endless, broken)


def test_turns_pass_inside_a_game_that_an_engine_leaves():
    def leaves_a_hard_game(task):
        return run(endless, endless, effort=task.effort)

    def leaves_an_easy_game(task):
        return run(endless, slow, effort=task.effort)

    assert run(leaves_a_hard_game, leaves_a_hard_game, slow).method == "slow"
    assert run(leaves_a_hard_game, leaves_an_easy_game).method == "slow"


def test_engines_that_run_side_by_side_share_no_table():
    tables = []

    def keeps_its_budget_in_a_table(task):
        table = task.cache.of(dict)
        table["budget"] = task.effort.budget
        tables.append(table)
        while len(tables) < 2:
            table["budget"].check()
        return slow(task)

    assert run(keeps_its_budget_in_a_table, keeps_its_budget_in_a_table).method == "slow"
    assert tables[0] is not tables[1]
    for table in tables:  # the search is over, and these pass no turn
        time.sleep(0.02)
        table["budget"].check()
