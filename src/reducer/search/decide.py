"""Deciding a game: the table of engines, the budget, and the replay of every yes."""

import os
import sys
from collections.abc import Collection
from dataclasses import replace

from reducer.check import check_play
from reducer.errors import InputError
from reducer.search import boards, chambers, counters, spare, wells
from reducer.search.effort import Effort
from reducer.search.outcome import Outcome, Progress
from reducer.search.plain import search_plain
from reducer.search.sat import search_sat
from reducer.search.schedule import Schedule, Undecided
from reducer.search.task import Cache, Engine, Task
from reducer.system.budget import Budget, Limit, OutOfBudget
from reducer.tetris import Game

_MANY_PIECES = 11
"""A shorter queue is decided sooner on whole boards."""


_SPECIAL = (
    Engine("shafts", boards.search_shafts),  # nearly all the pieces go down one shaft
    Engine("probe", boards.probe_boards),  # the queue hardly repeats itself
    Engine("chambers", chambers.search_chambers, chambers.STEPS),  # wells that branch from a corridor
    Engine("wells", wells.search_wells, wells.STEPS),  # a prefix must fill some regions exactly
    Engine("counters", counters.search_counters, counters.STEPS),  # deep columns under a limit
    Engine("spare", spare.search_spare, spare.STEPS),  # a few cells to spare, or a hold
)
"""Engines whose argument holds for some games only, the most telling first. Each one's name switches it off."""

_GENERAL = Engine("boards", boards.search_boards, boards.STEPS, weight=4)

_ON_REQUEST = (Engine("plain", search_plain), Engine("sat", search_sat), Engine("beam", boards.search_beams))

ENGINES = ("auto", *(engine.name for engine in (*_SPECIAL, _GENERAL, *_ON_REQUEST)))

STEPS = (*_GENERAL.steps, *(step for row in _SPECIAL for step in (row.name, *row.steps)))
"""The steps that `without` can switch off. No answer depends on one."""

_ADVICE: dict[Limit, str] = {
    "time": "give it a longer --timeout",
    "memory": "give it more --memory",
    "size": "more time or memory would not help, so try a smaller game",
}


def search(
    game: Game,
    *,
    engine: str = "auto",
    timeout: float | None = None,
    memory: float | None = None,
    without: Collection[str] = (),
    progress: Progress | None = None,
    cache: Cache | None = None,
    log: bool = False,
) -> Outcome:
    """Decide `game` blind, within `timeout` seconds and `memory` MB.

    The play of a yes has been replayed by the checker. The engine "beam" never says no.
    With `log`, a no carries the `argument` of the engine that came to it, if that engine keeps one.
    Raises InputError for an unknown engine or step, and for a game past the size of the engine "sat".
    """
    return decide(game, Effort(Budget(timeout, memory), progress), engine, without, cache, log)


def decide(
    game: Game,
    effort: Effort,
    engine: str = "auto",
    without: Collection[str] = (),
    cache: Cache | None = None,
    log: bool = False,
) -> Outcome:
    """As `search`, with the budget and the count of states of an `effort`."""
    check_choices(engine, without)
    task = Task(game.blind(), effort, without, cache or Cache(), _answer)
    try:
        outcome = _replayed(task.game, _answer(task, engine))
    except OutOfBudget as stop:
        detail, obstacles = (stop.detail, stop.obstacles) if isinstance(stop, Undecided) else ("", ())
        advice = _ADVICE[stop.limit] if engine == "auto" else "try the engine auto"
        outcome = Outcome("unknown", engine, reason=f"{stop}{detail}; {advice}", limit=stop.limit, obstacles=obstacles)
    except MemoryError:
        reason = "the system has no more memory for the replay; try a machine with more"
        outcome = Outcome("unknown", engine, reason=reason, limit="memory")
    except InputError:
        raise
    except Exception as error:
        if os.environ.get("REDUCER_TRACEBACK"):
            sys.excepthook(type(error), error, error.__traceback__)
        reason = f"the program failed: {type(error).__name__}: {error}; please report this, and try another --engine"
        outcome = Outcome("unknown", engine, reason=reason, crashed=True)
    argument = outcome.argument if log else None
    return replace(outcome, states=effort.states, seconds=effort.budget.elapsed, argument=argument)


def check_choices(engine: str, without: Collection[str]) -> None:
    if engine not in ENGINES:
        raise InputError(f"unknown engine {engine!r}; choose from {', '.join(ENGINES)}")
    for step in without:
        if step not in STEPS:
            raise InputError(f"unknown step {step!r}; choose from {', '.join(STEPS)}")


def _answer(task: Task, name: str = "auto") -> Outcome:
    """Under "auto" the engines share the time. A special engine asked for by name has it all, until it gives up."""
    special = [engine for engine in _SPECIAL if engine.name not in task.without]
    if name == "auto":
        engines = [*special, _GENERAL] if len(task.game.pieces) >= _MANY_PIECES else [_GENERAL]
    else:
        engines = [engine for engine in _ON_REQUEST if engine.name == name]
        engines = engines or [*(engine for engine in special if engine.name == name), _GENERAL]
    return Schedule(engines, task, share=name == "auto").decide()


def _replayed(game: Game, outcome: Outcome) -> Outcome:
    """A yes stands only if the checker accepts its play, to which the replay adds any missing trajectories."""
    if outcome.play is None:
        return outcome
    replay = check_play(game, outcome.play)
    if not replay.proves:
        reason = f"the checker rejected the play found: {replay.fault}; please report this, and try another --engine"
        return Outcome("unknown", outcome.method, reason=reason)
    return replace(outcome, play=replay.completed(outcome.play))
