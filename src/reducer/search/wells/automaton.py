"""The case analysis that the search discovers: which piece takes a well from which shape to which, and what dies."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import TYPE_CHECKING

from reducer.errors import InputError
from reducer.search.effort import Effort
from reducer.search.wells.count import NoWells
from reducer.search.wells.layout import WellTables, lay_out
from reducer.search.wells.looks import Spot
from reducer.search.wells.multisets import multiset
from reducer.search.wells.stages import Stages, Wells, with_state
from reducer.search.wells.structure import PAD, find_wells
from reducer.search.wells.views import View
from reducer.system.budget import Budget
from reducer.tetris import Game

if TYPE_CHECKING:
    import networkx as nx

    Graph = nx.MultiDiGraph[str]

ROWS = 8
"""A shape is this many of a well's lowest open rows. Wells that agree there are one node, whatever their height."""

_PLAYS = 100
"""Plays followed past each piece."""

LOOKAHEAD_FAULT = "the next pieces then have no home"
_WINDOW_FAULT = "leaves cells within {} rows that nothing can cover"


def lacks_automaton(game: Game, budget: Budget) -> str | None:
    """Why `explain` would refuse the game, if it would."""
    if game.hold:
        return "with a hold, the pieces come in no fixed order"
    try:
        find_wells(game.blind(), budget)
    except NoWells as fault:
        return f"the game has no wells to explain: {fault}"
    return None


def explain(game: Game, *, timeout: float | None = None, memory: float | None = None) -> "Graph":
    """The automaton of a game's wells, with granted moves.

    Nodes have a `kind` ("start", "live", "full" or "dead") and a `shape`: lines of "#" and ".", top first. A dead
    end shows its piece's letter in the shape and has a `reason`. Edges have a `piece` and the `placement` as a shape.
    The graph's `complete` is false if only some of the plays were followed.
    Raises InputError if the game has no wells, and OutOfBudget past `timeout` seconds or `memory` MB.
    """
    budget = Budget(timeout, memory)
    if reason := lacks_automaton(game, budget):
        raise InputError(reason)
    structure = find_wells(game.blind(), budget)
    wells, stages = lay_out(structure, (), WellTables(), Effort(budget))
    analysis = _Analysis(structure.prefix, stages)
    level, complete = [(wells, -1)], True
    for piece in range(len(structure.prefix)):
        budget.check()
        following = {
            (multiset(after), taker >= 0 and after[taker]): (after, taker)
            for node in level
            for after, taker in analysis.follow(piece, *node)
        }
        level, complete = list(following.values())[:_PLAYS], complete and len(following) <= _PLAYS
    graph = analysis.graph([view for view, _ in wells])
    graph.graph.update(rules=game.rules_in_words, complete=complete)
    return graph


class _Analysis:
    """Every placement near a floor that some play was offered, with where it led or why it was dropped."""

    def __init__(self, prefix: str, stages: Stages) -> None:
        self._prefix, self._stages = prefix, stages
        self._offered: dict[tuple[View, str], None] = {}
        self._taken: dict[tuple[View, str, Spot], View] = {}

    def follow(self, piece: int, wells: Wells, taker: int) -> Iterator[tuple[Wells, int]]:
        letter, stage = self._prefix[piece], bisect_right(self._stages.cuts, piece) - 1
        over = piece + 1 == self._stages.cuts[stage + 1]
        for well, state in enumerate(wells):
            self._offered[state[0], letter] = None
            if taker in (-1, well):
                for after, spot in self._stages.moves(stage, piece, wells, well, state):
                    self._taken[state[0], letter, spot] = after[0]
                    yield with_state(wells, well, after), -1 if over else well

    def graph(self, starts: list[View]) -> "Graph":
        import networkx as nx

        graph: Graph = nx.MultiDiGraph()
        names: dict[str, str] = {}

        def node(view: View) -> str:
            shape = _shape(view) if view.empty else ""
            if shape not in names:
                names[shape] = f"shape {len(names)}" if shape else "full"
                kind = "start" if view in starts else "live" if shape else "full"
                graph.add_node(names[shape], kind=kind, shape=shape)
            return names[shape]

        for view in starts:
            node(view)
        drawn = set()
        for (view, letter, spot), after in self._taken.items():
            source, placement = node(view), _shape(view, letter, spot)
            if (source, placement, node(after)) not in drawn:
                graph.add_edge(source, node(after), piece=letter, placement=placement)
                drawn |= {(source, placement, node(after)), (source, placement, None)}
        for view, letter in self._offered:
            for spot, reason in _dead_ends(view, letter):
                source, placement = node(view), _shape(view, letter, spot)
                if (source, placement, None) not in drawn:
                    drawn.add((source, placement, None))
                    name = f"dead end {len(graph) - len(names)}"
                    graph.add_node(name, kind="dead", shape=placement, reason=reason)
                    graph.add_edge(source, name, piece=letter, placement=placement)
        return graph


def _dead_ends(view: View, letter: str) -> Iterator[tuple[Spot, str]]:
    """The placements within reach and within the shape, each with why it is dropped if no play makes it."""
    strips, floor = view.looks.strips, view.looks.floor(view.rows.look)
    for y in range(strips.margin, strips.margin + ROWS):
        for piece in strips.resting(floor, letter, y):
            spot, dead = view.looks.spot(piece, -strips.margin), strips.dead_window(floor, letter, y, piece)
            if (dead is None or dead.cases) and spot[0] + len(spot[1]) <= ROWS:
                yield spot, _WINDOW_FAULT.format(dead.margin) if dead else LOOKAHEAD_FAULT


def _shape(view: View, letter: str = "", piece: Spot = (0, ())) -> str:
    """The lowest rows of the well with a wall on either side, and more if the piece lies higher."""
    columns, rows, lines = range(PAD - 1, view.fold.lists.width - PAD + 1), view.rows, []
    taken = (0,) * piece[0] + piece[1]
    for cells in (*taken, *(0,) * (ROWS - len(taken))):
        if rows.empty:
            lines.append("".join(letter if cells >> x & 1 else "#."[rows.row >> x & 1] for x in columns))
            rows = rows.above
    return "\n".join(reversed(lines))
