"""The search on whole boards: which steps a game gets, and in what order."""

import itertools
import math
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import replace

from reducer.board.counts import spare_cells
from reducer.search.boards.kernel.memory import lazy_zeros, zeros
from reducer.search.boards.kernel.records import Style, Tiles
from reducer.search.boards.search import BoardSearch, TableFull
from reducer.search.boards.tables import tile_table
from reducer.search.outcome import Argument, Outcome, Unsuited
from reducer.search.task import Task
from reducer.system.budget import OutOfBudget
from reducer.system.text import counted
from reducer.tetris import Game, Play

STEPS = ("transpositions", "cell-count", "walls", "tilings", "drops", "ordering", "beam", "sharing")

UNCHECKED_STEPS = ("walls", "tilings")
"""The checker has no rule for these, so a no in which one of them dropped a state has no argument."""

_HEAD_START = 5_000
"""The states that the depth-first search gets, beyond one for each piece, before the first beam."""

_FIRST_WIDTH, _GROWTH = 4, 3
_WIDTH_PER_SHARE = 500
"""After a beam the depth-first search gets as many states, and as many again for every so many boards of its width."""

_LOW_AND_SNUG, _ANY_ORDER = Style(step=3, overhang=24, height=2, clear=12), Style()
_BEAMS = (
    Style(step=10, overhang=20, covered=6, sealed=80, waste=10),  # fills a gadget's shapes snugly
    Style(step=10, overhang=20, covered=2, waste=20, noise=30),  # the same, with no fear of caves
    Style(step=10, overhang=30, covered=2, sealed=10, height=1, waste=10, noise=30),  # fills from the floor up
    Style(step=10, overhang=40, covered=10, sealed=80, height=3),  # plays an open board low and flat
)

_PROBE_STATES, _PROBE_CELLS = 400_000, 2_000
"""About a second's work. A stack of more cells gets fewer states, since each costs more."""

_PROBE_PIECES, _WORD = 2_000, 8
_KNOWN_TILINGS = 2**20
_LONG_QUEUE, _KEPT_OUTCOMES = range(11, 5_000), 256


class Shared:
    """What one game leaves for the next. It is all the values of pure functions, keyed by all their arguments, so a
    game gets the same play and the same counts of states whatever was searched before it."""

    def __init__(self) -> None:
        self.tiles = Tiles(**tile_table(), known=lazy_zeros(2 * _KNOWN_TILINGS), rows=zeros(8))
        self.outcomes: dict[tuple[Game, frozenset[str]], Outcome] = {}
        self.idle: dict[Hashable, BoardSearch] = {}  # the last search, whose arrays can serve another queue


def search_boards(task: Task) -> Outcome:
    """Decide the game. The play of a yes has cells only. Raises OutOfBudget."""
    try:
        return _remembered(task, math.inf)
    except BaseException:
        if task.game.objective == "rows" and (spare := spare_cells(task.game) or 0) > 0:
            task.effort.obstacle = counted(spare, "spare cell")  # they switch off nearly every step
        raise


def probe_boards(task: Task) -> Outcome:
    """A short look for a win, ahead of the engines that live on repeats, in a game whose queue has few.

    A no is left to the later engines, whose refutations are quicker to check. Raises Unsuited and OutOfBudget.
    """
    game = task.game
    if len(game.pieces) <= _PROBE_PIECES and not _repeats(game.pieces):
        outcome = _remembered(task, _PROBE_STATES // (1 + game.width * len(game.board) // _PROBE_CELLS))
        if outcome.play is not None:
            return outcome
    raise Unsuited()


def _repeats(queue: str) -> bool:
    """Whether half of its words come more than once, as in a reduction's blocks. Runs of one letter do not count."""
    words = (queue[start : start + _WORD] for start in range(len(queue) - _WORD + 1))
    times = Counter(word for word in words if word.strip(word[0]))
    return 0 < times.total() <= 2 * sum(count for count in times.values() if count > 1)


def search_beams(task: Task) -> Outcome:
    """Look for a win with ever wider beams. The answer is never no. Raises OutOfBudget."""
    if task.game.k == 0:
        return Outcome("yes", "beam", ())
    for _, play in _beams(task, _shared(task)):
        if play is not None:
            return Outcome("yes", "beam", play)
    raise OutOfBudget("the widest beams found no win")


def quick_win(task: Task, game: Game) -> Play | None:
    """A play of `game`, if the depth-first search finds one in its head start."""
    return _begin(task, game, _shared(task)).play


def _shared(task: Task) -> Shared:
    return Shared() if "sharing" in task.without else task.cache.of(Shared)


def _remembered(task: Task, most_states: float) -> Outcome:
    """A batch of reduced games has the same few endings. Raises Unsuited after about `most_states`."""
    shared, effort = _shared(task), task.effort
    if len(task.game.pieces) not in _LONG_QUEUE:
        return _decide(task, shared, most_states)
    key, before = (task.game, frozenset(task.without)), effort.states
    if known := shared.outcomes.get(key):
        effort.states += known.states
        return known
    outcome = replace(_decide(task, shared, most_states), states=effort.states - before)
    if len(shared.outcomes) == _KEPT_OUTCOMES:
        shared.outcomes.clear()
    shared.outcomes[key] = outcome
    return outcome


def _decide(task: Task, shared: Shared, most_states: float) -> Outcome:
    """The depth-first search decides. Ever wider beams take turns with it, to find wins that it would come to late."""
    game, effort = task.game, task.effort
    if game.k == 0:
        return Outcome("yes", "boards", ())
    search, before = _begin(task, game, shared), effort.states
    for width, play in () if search.finished or "beam" in task.without else _beams(task, shared):
        if play is not None:
            return Outcome("yes", "beam", play)
        search.run(effort, (1 + width // _WIDTH_PER_SHARE) * (effort.states - before))
        if search.finished or (before := effort.states) > most_states:
            break
    if not search.finished:
        search.run(effort, most_states - effort.states)
    if not search.finished:
        raise Unsuited()
    if search.play is not None:
        return Outcome("yes", "boards", search.play)
    alive = search.alive
    argument = None if search.record.untiled else Argument("boards", lambda: [{"alive": alive}])
    return Outcome("no", "boards", alive=alive, argument=argument)


def _begin(task: Task, game: Game, shared: Shared) -> BoardSearch:
    """The depth-first search, after its head start."""
    key = game.setting, frozenset(task.without)
    if search := shared.idle.pop(key, None):
        search.start(game)
    else:
        style = _ANY_ORDER if "ordering" in task.without else _LOW_AND_SNUG
        search = BoardSearch(game, task.without, shared.tiles, style)
    search.run(task.effort, len(game.pieces) + _HEAD_START)
    if search.finished and search.is_small:
        shared.idle = {key: search}
    return search


def _beams(task: Task, shared: Shared) -> Iterator[tuple[int, Play | None]]:
    """Each beam's width and its win, if any: every style in turn, and then all again, wider, until none could help."""
    for width in (_FIRST_WIDTH * _GROWTH**rounds for rounds in itertools.count()):
        for style in _BEAMS:
            beam = BoardSearch(task.game, task.without, shared.tiles, style, width)
            try:
                beam.run(task.effort)
            except TableFull:
                return
            play, narrowed = beam.play, beam.record.narrowed
            del beam
            yield width, play
            if not narrowed:  # it has seen all that a wider one would
                return
