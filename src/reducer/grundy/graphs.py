"""Games as networkx graphs, and graphs as games."""

from __future__ import annotations

import reprlib
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reducer.budget import Budget
from reducer.errors import InputError
from reducer.grundy.game import ImpartialGame, P, State, cycle_error
from reducer.grundy.minimax import MAX_PARTS
from reducer.records import read_lines

if TYPE_CHECKING:
    import networkx as nx

MAX_EDGES = 500_000


class GraphGame(ImpartialGame[Hashable]):
    """A token stands on a node of a directed acyclic graph, and a move slides it along an edge."""

    def __init__(self, graph: nx.Graph[Any], name: str = "graph") -> None:
        import networkx as nx

        if not isinstance(graph, nx.DiGraph):
            raise InputError("the graph is not directed, so every move could be taken back")
        if not nx.is_directed_acyclic_graph(graph):
            cycle = [str(edge[0]) for edge in nx.find_cycle(graph)]
            raise cycle_error([*cycle, cycle[0]])
        successors = {node: [(after,) for after in graph.successors(node)] for node in graph}
        super().__init__(successors.__getitem__, name)
        self._nodes = successors.keys()

    def parse(self, text: str) -> Hashable:
        return text if text in self._nodes else super().parse(text)

    def _checked(self, positions: Sequence[Hashable]) -> tuple[Hashable, ...]:
        for node in super()._checked(positions):
            if node not in self._nodes:
                raise InputError(f"{self.name} has no node {reprlib.repr(node)}")
        return tuple(positions)


def game_graph(game: ImpartialGame[P], *positions: P, timeout: float | None = None) -> nx.DiGraph[tuple[P, ...]]:
    """Every sum that play from the sum of `positions` can reach, with an edge for each move.

    A node is a tuple of positions, with the attributes `label` and `value`. The first node is the start.
    """
    import networkx as nx

    budget = Budget(timeout)
    game.value(*positions, timeout=timeout)  # refuses a cycle
    with game.running():
        moves = _reachable(game, game.state(positions), budget)
    nodes = {state: game.positions(state) for state in moves}
    graph: nx.DiGraph[tuple[P, ...]] = nx.DiGraph(name=game.name)
    graph.add_nodes_from((node, {"label": game.label_sum(node), "value": game.value(*node)}) for node in nodes.values())
    graph.add_edges_from((nodes[state], nodes[after]) for state in moves for after in moves[state])
    return graph


def _reachable(game: ImpartialGame[P], start: State, budget: Budget) -> dict[State, list[State]]:
    """The successors of each state. Breadth first, so a graph that is too large is refused while its sums are short."""
    moves: dict[State, list[State]] = {start: []}
    states, edges, parts = [start], 0, 0
    for state in states:
        for after in game.successors(state):
            budget.check()
            edges, parts = edges + 1, parts + len(after)
            if edges > MAX_EDGES or parts > MAX_PARTS:
                raise InputError(f"the graph is past the limit of {MAX_EDGES:,} edges or {MAX_PARTS:,} parts of sums")
            moves[state].append(after)
            if after not in moves:
                moves[after] = []
                states.append(after)
    return moves


def read_graph_game(path: Path) -> GraphGame:
    """The game on the graph in a GraphML file."""
    import networkx as nx

    text = "\n".join(read_lines(path))
    try:
        graph = nx.parse_graphml(text)
    except (SyntaxError, nx.NetworkXError, KeyError, ValueError) as error:
        raise InputError(f"{path}: broken GraphML: {error}") from None
    try:
        return GraphGame(graph, path.name)
    except InputError as error:
        raise error.at(str(path)) from None
