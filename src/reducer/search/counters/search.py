"""Decide a game that has counters: the tops, then for each end its segments, a packing, a real play and the ending."""

from collections.abc import Iterator
from dataclasses import replace

from reducer.board.turns import Turns
from reducer.search.counters.columns import Columns, find_columns
from reducer.search.counters.exact import RealState, follow_exactly
from reducer.search.counters.packing import Packing
from reducer.search.counters.segments import End, Layers, Segments
from reducer.search.counters.tops import Tops
from reducer.search.outcome import Argument, Outcome, Unsuited
from reducer.search.task import Ending, Task
from reducer.tetris import Game

STEPS = ("heaviest", "twins", "sums")


def search_counters(task: Task) -> Outcome | Ending:
    """Raises Unsuited and OutOfBudget."""
    game, effort = task.game, task.effort
    columns, turns = find_columns(game, effort.budget), Turns(game)
    tops = Tops(game, columns, turns)
    layers = Layers(game, tops, effort)
    if len(layers.states) == 1:
        raise Unsuited("the first piece might clear a row beside the deep columns")
    capacities, doubts = tuple(counter.capacity for counter in columns.counters), list[str]()

    def played_ends() -> Iterator[tuple[End, RealState]]:
        """Each end that has a packing, with a real play to it. Notes why a no could not follow."""
        for end in layers.ends:
            segments = Segments(game, tops, layers, end, capacities, effort)
            packing = Packing(segments.outcomes, capacities, end.full, task.without)
            if (chosen := packing.choose(end.pieces, effort)) is None:
                continue
            if (last := follow_exactly(game, tops, turns, segments, chosen, effort)) is None:
                doubts.append("the counters can be packed with granted moves, but the exact moves could not follow")
                continue
            if not packing.tight:  # another packing may leave another board
                doubts.append("the counters have room to spare when a row beside them may clear")
            yield end, last

    def refuted(ending: Outcome | None) -> Outcome:
        if doubts:
            raise Unsuited(doubts[-1])
        alive = tuple(len(states) for states in layers.states if states)
        why = None if ending and not ending.argument else Argument("counters", lambda: _steps(columns, layers, ending))
        return Outcome("no", "counters", alive=alive, argument=why)

    def after_ending(ending: Outcome) -> Outcome:
        if ending.play is not None:
            return Outcome("yes", "counters", turns.play(last.trail) + ending.play)
        if next(ends, None):  # the ends that win come first, so this is none of them
            raise Unsuited("the pieces before a row beside the deep columns may clear can leave several boards")
        return refuted(ending)

    if (first := next(ends := played_ends(), None)) is None:
        return refuted(None)
    end, last = first
    if end.won:
        return Outcome("yes", "counters", turns.play(last.trail))
    return Ending(_ending(game, turns, end.pieces, last), after_ending)


def _steps(columns: Columns, layers: Layers, ending: Outcome | None) -> Iterator[object]:
    """docs/refutations.md has the format."""
    yield {"line": columns.line, "counters": columns.counters, "alive": list(map(len, layers.states))}
    if ending is not None and ending.argument is not None:
        yield {"argument": ending.argument.name}
        yield from ending.argument.lines()


def _ending(game: Game, turns: Turns, pieces: int, last: RealState) -> Game:
    rows = [f"{row:0{game.width}b}"[::-1] for row in reversed(turns.frame.unpack(last.board)) if row]
    drawn = tuple(row.replace("0", ".").replace("1", "#") for row in rows)
    return replace(game, rows=drawn, pieces=game.pieces[pieces:], k=game.k - last.state.score)
