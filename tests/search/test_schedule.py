"""The loop that shares time, on engines that only move a clock of the test's own."""

import threading
from types import SimpleNamespace

import pytest

from reducer.search import Cache, Outcome, schedule
from reducer.search.effort import Effort
from reducer.search.outcome import Unsuited
from reducer.search.task import Engine, Task
from reducer.system import budget
from reducer.system.budget import Budget, OutOfBudget
from reducer.tetris import Game

GAME = Game(width=4, height=6, rows=(), pieces="OO", k=2)
MACHINE = SimpleNamespace()


def now():
    return MACHINE.now


@pytest.fixture(autouse=True)
def _machine(monkeypatch):
    MACHINE.now, MACHINE.megabytes, MACHINE.tick = 0.0, 100, 0.01
    monkeypatch.setattr(schedule, "CHECKS_PER_SECOND", 100)
    for module in (schedule, budget):
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=now, thread_time=now))
        monkeypatch.setattr(module, "resident_megabytes", lambda: MACHINE.megabytes)


def run(*engines, timeout=1000, share=True, effort=None, endings=(), cache=None):
    def decide(task, engines, share=True):
        rows = [Engine(engine.__name__, engine) for engine in engines]
        return schedule.Schedule(rows, task, share).decide()

    effort = effort or Effort(Budget(timeout))
    return decide(Task(GAME, effort, (), cache or Cache(), lambda ending: decide(ending, endings)), engines, share)


def work(task, states):
    for _ in range(states):
        MACHINE.now += MACHINE.tick
        task.effort.visit(1, 1)


def endless(task):
    work(task, 10**9)


def slow(task):
    work(task, 40)
    return Outcome("no", "slow")


def quick(task):
    return Outcome("no", "quick")


def unsuited(task):
    raise Unsuited("4 spare cells")


def greedy(task):
    raise MemoryError


def test_an_engine_that_never_ends_does_not_hold_up_the_others():
    effort, threads = Effort(Budget(1000)), threading.active_count()
    assert run(unsuited, endless, endless, slow, effort=effort).method == "slow"
    assert (effort.states, threading.active_count()) == (40, threads)


@pytest.mark.parametrize("seconds", [0.0001, 0.01, 1])
def test_a_short_run_is_the_first_suited_engines_alone_at_any_speed(seconds):
    MACHINE.tick = seconds
    assert run(unsuited, slow, quick).method == "slow"


def test_a_head_start_is_at_most_a_quarter_of_the_timeout():
    assert run(slow, quick, timeout=1).method == "quick"


def test_the_leader_is_never_restarted_and_gets_half_the_time():
    starts = []

    def long(task):
        starts.append(MACHINE.now)
        work(task, 10_000)
        return Outcome("no", "long")

    assert run(long, endless, endless).method == "long"
    assert starts == [0] and 150 < MACHINE.now < 300


def test_engines_that_do_not_share_wait():
    assert run(slow, quick, share=False, timeout=1).method == "slow"


def test_the_next_engine_leads_when_the_leader_gives_up():
    def tires(task):
        work(task, 60)
        raise OutOfBudget("too many shapes")

    effort = Effort(Budget(1000))
    assert run(tires, slow, endless, effort=effort).method == "slow"
    assert effort.states == 40


def test_an_unknown_names_what_was_in_each_way():
    with pytest.raises(schedule.Undecided) as stop:
        run(unsuited, greedy, endless, timeout=0.295)
    assert (stop.value.limit, str(stop.value)) == ("time", "timeout after 0.295 s")
    assert stop.value.obstacles == (
        "unsuited: 4 spare cells",
        "greedy: the system has no more memory",
        "endless: reached piece 2 of 2 in 30 states",
    )


def test_a_memory_error_is_a_limit():
    with pytest.raises(OutOfBudget, match="no more memory") as stop:
        run(unsuited, greedy)
    assert stop.value.limit == "memory"


def test_an_engine_over_its_share_of_memory_waits_until_it_leads():
    starts = []

    def hungry(task):
        starts.append(MACHINE.now)
        MACHINE.megabytes += 600
        try:
            return slow(task)
        finally:
            MACHINE.megabytes -= 600

    def tires(task):
        work(task, 1000)
        raise Unsuited("no luck")

    assert run(tires, hungry).method == "slow"
    assert len(starts) == 2 and starts[1] > 10


@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
def test_an_error_in_any_engine_reaches_the_caller(error):
    def broken(task):
        raise error

    with pytest.raises(error):
        run(endless, endless, broken)


def test_time_is_shared_inside_an_ending():
    def leaves(task):
        return Outcome("no", f"after {task.decide_ending(GAME).method}")

    assert run(leaves, leaves, slow, endings=[endless, endless]).method == "slow"
    assert run(endless, leaves, endings=[endless, slow]).method == "after slow"


def test_a_slice_shares_no_table_with_the_paused_leader():
    tables, cache = [], Cache()

    def keeps_its_budget_in_a_table(task):
        tables.append(table := task.cache.of(dict))
        table["budget"] = task.effort.budget
        return slow(task) if len(tables) > 1 else endless(task)

    assert run(keeps_its_budget_in_a_table, keeps_its_budget_in_a_table, cache=cache).method == "slow"
    assert [table is cache.of(dict) for table in tables] == [True, *[False] * (len(tables) - 1)]
    MACHINE.now += 100
    for table in tables:  # the search is over, and these start nothing
        table["budget"].check()
