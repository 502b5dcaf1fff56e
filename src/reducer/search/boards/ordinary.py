"""The search on whole boards: which steps a game gets, and in what order."""

import math
from collections.abc import Collection
from dataclasses import replace

from reducer.budget import OutOfBudget
from reducer.search.boards import tilings
from reducer.search.boards.beam import Beam
from reducer.search.boards.branching import Brancher
from reducer.search.boards.counts import cheapest_rows
from reducer.search.boards.depth_first import DepthFirst, Expand
from reducer.search.boards.placements import Placer
from reducer.search.boards.shared import Shared, Table
from reducer.search.effort import Effort
from reducer.search.outcome import Argument, Outcome
from reducer.search.task import Task
from reducer.search.turns import Successor, Turns
from reducer.tetris import Game
from reducer.text import counted

_HEAD_START = 2_000
"""The states that the depth-first search gets, beyond one for each piece, before the first beam."""

_STATES_PER_BEAM_STATE = 12
"""A beam's state costs several of the depth-first search's, so at this ratio beams take about a third of the time."""

_BYTES_PER_TURN = 400


def search_boards(task: Task) -> Outcome:
    """Decide the game. The play of a yes has cells only. Raises OutOfBudget."""
    outcome = _search(task)
    if not task.log or outcome.answer != "no":
        return outcome
    alive = _search(replace(task, without={*task.without, "parity", "walls", "tilings", "beam"})).alive
    return replace(outcome, argument=Argument("boards", lambda: [{"alive": alive}]))


def _search(task: Task) -> Outcome:
    game, effort, without, shared = task.game, task.effort, task.without, task.cache.of(Shared)
    if game.k == 0:
        return Outcome("yes", "boards", ())
    if "sharing" in without:
        shared = Shared()
    table = shared.table(game, without)
    if known := table.outcomes.get(game.pieces):
        effort.states += known.states
        return known
    before = effort.states
    try:
        outcome = _by_tilings(game, effort, without, shared, table) or _by_boards(game, effort, without, shared, table)
    except OutOfBudget as stop:
        if effort.budget.remaining != 0:  # memory ran out, and the next game must not start above the cap
            shared.clear()
        raise OutOfBudget(f"{stop}{_why_hard(game, table.turns)}", stop.limit) from None
    if len(game.pieces) > tilings.MAX_PIECES:  # a batch of reduced games has the same few endings
        table.outcomes[game.pieces] = replace(outcome, states=effort.states - before)
        shared.charge(_BYTES_PER_TURN * len(game.pieces))
    return outcome


def search_beams(task: Task) -> Outcome:
    """Look for a win with ever wider beams. The answer is never no. Raises OutOfBudget."""
    game, effort, without = task.game, task.effort, task.without
    if game.k == 0:
        return Outcome("yes", "beam", ())
    turns = Turns(game)
    beam = Beam(game, Brancher(game, turns, effort.budget, without))
    while not beam.spent:
        if (win := beam.run(effort)) is not None:
            return Outcome("yes", "beam", turns.play(win))
    reason = f"beams of up to {beam.widest:,} boards found no win" if beam.widest else "too large a board for a beam"
    raise OutOfBudget(reason)


def _by_tilings(game: Game, effort: Effort, without: Collection[str], shared: Shared, table: Table) -> Outcome | None:
    """The outcome, if the game is one whose tilings can be listed."""
    turns, queue = table.turns, game.pieces
    if "tilings" in without or "cell-count" in without or not tilings.suits(game, turns.frame):
        return None
    if table.region is None:
        rows = cheapest_rows(turns.frame, turns.start, game.k)
        if rows.tie or rows.cost != 4 * len(queue):
            return None
        table.region = tilings.Region(turns.frame, turns.start, rows.cells, shared.charge)
    if table.region.gaps.bit_count() != 4 * len(queue):
        return None
    bags = tilings.bags(queue)
    if bags[0] not in table.tilings:
        try:
            table.tilings[bags[0]] = tilings.Tilings(table.region, bags[0], effort.budget)
        except tilings.TooManyTilings:
            table.tilings[bags[0]] = None
    if (listed := table.tilings[bags[0]]) is None:
        return None
    placer = Placer(turns.frame, turns.losing, effort.budget, drops="drops" not in without)

    def expand(index: int, board: int, need: int) -> list[Successor]:
        return listed.successors(board, bags[index], queue[index], placer)

    search = DepthFirst(expand, turns, game.k, len(queue), "transpositions" not in without)
    search.run(effort, math.inf)
    return _outcome(search, turns, "tilings")


def _by_boards(game: Game, effort: Effort, without: Collection[str], shared: Shared, table: Table) -> Outcome:
    """The depth-first search decides. Ever wider beams take turns with it, to find wins that it would come to late."""
    turns = table.turns
    brancher = Brancher(game, turns, effort.budget, without)
    expand = _remembered(brancher, shared, table) if table.games > 1 else brancher.successors
    search = DepthFirst(expand, turns, game.k, len(brancher.queue), "transpositions" not in without)
    search.run(effort, len(brancher.queue) + _HEAD_START)
    beam = Beam(game, brancher)
    while not search.finished and not beam.spent and "beam" not in without:
        before = effort.states
        if (win := beam.run(effort)) is not None:
            return Outcome("yes", "beam", turns.play(win))
        search.run(effort, _STATES_PER_BEAM_STATE * (effort.states - before))
    search.run(effort, math.inf)
    return _outcome(search, turns, "boards")


def _remembered(brancher: Brancher, shared: Shared, table: Table) -> Expand:
    """The brancher's successors, kept for other queues. They depend on the queue through the piece and the supply."""
    size = brancher.turns.frame.size
    if size > tilings.MAX_CELLS:
        return brancher.successors

    def expand(index: int, board: int, need: int) -> list[Successor]:
        key = board, need, brancher.queue[index], brancher.supplies[index]
        found = table.successors.get(key)
        if found is None:
            found = list(brancher.successors(index, board, need))
            if not shared.full:
                table.successors[key] = found
                shared.charge((len(found) + 1) * (_BYTES_PER_TURN // 2 + size // 8))
        return found

    return expand


def _outcome(search: DepthFirst, turns: Turns, method: str) -> Outcome:
    if search.win is None:
        return Outcome("no", method, alive=tuple(search.alive))
    return Outcome("yes", method, turns.play(search.win))


def _why_hard(game: Game, turns: Turns) -> str:
    """Spare cells switch off nearly every step, so a search that gives up names them."""
    if game.objective != "rows":
        return ""
    spare = 4 * len(game.pieces) - cheapest_rows(turns.frame, turns.start, game.k).cost
    return f"; {counted(spare, 'spare cell')}" if spare > 0 else ""
