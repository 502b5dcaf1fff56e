"""Deciding a game: choose the engine, keep to the budget, and have every yes replayed."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from reducer.budget import Budget, OutOfBudget
from reducer.check import check_play
from reducer.errors import InputError
from reducer.search import boards, wells
from reducer.search.cache import Cache
from reducer.search.effort import Effort
from reducer.search.outcome import Outcome, Progress
from reducer.search.plain import search_plain
from reducer.tetris import Game, Placement

ENGINES = ("auto", "plain", "sat", "wells", "beam")

STEPS = (*boards.STEPS, *wells.STEPS)
"""The steps that `without` can switch off. No answer depends on one."""

_FEW_PIECES = 10
"""A queue this short is decided sooner on whole boards, so only the engine "wells" looks for wells in it."""


def search(
    game: Game,
    *,
    engine: str = "auto",
    timeout: float | None = None,
    memory: float | None = None,
    without: Collection[str] = (),
    progress: Progress | None = None,
    cache: Cache | None = None,
) -> Outcome:
    """Decide `game` blind, within `timeout` seconds and `memory` MB.

    The play of a yes has been replayed by the checker. The engine "beam" never says no.
    Raises InputError for an unknown engine or step, and for a game past the size of the engine "sat".
    """
    check_choices(engine, without)
    game, effort = game.blind(), Effort(Budget(timeout, memory), progress)
    try:
        outcome = replayed(game, _run(game, engine, effort, without, cache or Cache()))
    except OutOfBudget as stop:
        outcome = Outcome("unknown", engine, reason=str(stop), limit=stop.limit)
    return replace(outcome, states=effort.states, seconds=effort.budget.elapsed)


def check_choices(engine: str, without: Collection[str]) -> None:
    if engine not in ENGINES:
        raise InputError(f"unknown engine {engine!r}; choose from {', '.join(ENGINES)}")
    for step in without:
        if step not in STEPS:
            raise InputError(f"unknown step {step!r}; choose from {', '.join(STEPS)}")


def _run(game: Game, engine: str, effort: Effort, without: Collection[str], cache: Cache) -> Outcome:
    if engine == "plain":
        return search_plain(game, effort)
    if engine == "sat":
        from reducer.search.sat import search_sat

        return search_sat(game, effort)
    if engine == "beam":
        return boards.search_beams(game, effort, without)
    on_boards = partial(boards.search_boards, effort=effort, without=without, shared=cache.boards)
    if "wells" in without or (engine != "wells" and len(game.pieces) <= _FEW_PIECES):
        return on_boards(game)
    try:
        structure = wells.find_wells(game, effort.budget)
    except wells.NoWells as fault:
        try:
            return on_boards(game)
        except OutOfBudget as stop:
            raise OutOfBudget(f"{stop}; no wells: {fault}", stop.limit) from None
    return wells.search_wells(game, structure, effort, without, cache.atlases, on_boards)


def replayed(game: Game, outcome: Outcome) -> Outcome:
    """A yes stands only if the checker accepts its play, to which the replay adds any missing trajectories."""
    if outcome.play is None:
        return outcome
    replay = check_play(game, outcome.play)
    if not replay.proves:
        return Outcome("unknown", outcome.method, reason=f"the checker rejected the play found: {replay.fault}")
    return replace(outcome, play=tuple(map(Placement, replay.cells, replay.moves)))
