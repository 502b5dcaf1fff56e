"""Decide a game that has counters: the tops, then for each end its segments, a packing, a real play and the ending."""

from dataclasses import replace

from reducer.board.turns import Turns
from reducer.search.counters.columns import find_columns
from reducer.search.counters.exact import RealState, follow_exactly
from reducer.search.counters.packing import Packing
from reducer.search.counters.segments import Layers, Segments
from reducer.search.counters.tops import Tops
from reducer.search.outcome import Argument, Outcome, Unsuited
from reducer.search.task import Task
from reducer.tetris import Game

STEPS = ("heaviest", "twins", "sums")


def search_counters(task: Task) -> Outcome:
    """Raises Unsuited and OutOfBudget."""
    game, effort = task.game, task.effort
    columns, turns = find_columns(game, effort.budget), Turns(game)
    tops = Tops(game, columns, turns)
    layers = Layers(game, tops, effort)
    if len(layers.states) == 1:
        raise Unsuited("the first piece might clear a row beside the deep columns")
    capacities, doubt, ending = tuple(counter.capacity for counter in columns.counters), None, None
    for end in layers.ends:  # those that win come first
        segments = Segments(game, tops, layers, end, capacities, effort)
        packing = Packing(segments.outcomes, capacities, end.full, task.without)
        if (chosen := packing.choose(end.pieces, effort)) is None:
            continue
        if (last := follow_exactly(game, tops, turns, segments, chosen, effort)) is None:
            doubt = "the counters can be packed with granted moves, but the exact moves could not follow"
            continue
        if end.won:
            return Outcome("yes", "counters", turns.play(last.trail))
        if ending is not None:
            raise Unsuited("the pieces before a row beside the deep columns may clear can leave several boards")
        ending = task.decide_ending(_ending(game, turns, end.pieces, last))
        if ending.play is not None:
            return Outcome("yes", "counters", turns.play(last.trail) + ending.play)
        if not packing.tight:  # another packing may leave another board
            doubt = "the counters have room to spare when a row beside them may clear"
    if doubt:
        raise Unsuited(doubt)
    alive = list(map(len, layers.states))
    line = {"line": columns.line, "counters": columns.counters, "alive": alive}
    why: Argument | None = Argument("counters", lambda: [line])
    if ending is not None:
        why = ending.argument and ending.argument.after("counters", line)
    return Outcome("no", "counters", alive=tuple(filter(None, alive)), argument=why)


def _ending(game: Game, turns: Turns, pieces: int, last: RealState) -> Game:
    rows = tuple(row for row in reversed(turns.frame.drawn(last.board)) if "#" in row)
    return replace(game, rows=rows, pieces=game.pieces[pieces:], k=game.k - last.state.score)
