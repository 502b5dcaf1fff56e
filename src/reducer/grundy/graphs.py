"""Games as networkx graphs, and graphs as games."""

from __future__ import annotations

import reprlib
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reducer.errors import InputError
from reducer.grundy.game import ImpartialGame, P, cycle_error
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

    game.value(*positions, timeout=timeout)  # refuses a cycle
    graph: nx.DiGraph[tuple[P, ...]] = nx.DiGraph(name=game.name)
    waiting, edges = [game.state(positions)], 0
    graph.add_node(game.positions(waiting[0]))
    while waiting:
        state = waiting.pop()
        node = game.positions(state)
        for successor in game.successors(state):
            if (after := game.positions(successor)) not in graph:
                waiting.append(successor)
            edges += not graph.has_edge(node, after)
            if edges > MAX_EDGES:
                raise InputError(f"the graph is past the limit of {MAX_EDGES:,} edges")
            graph.add_edge(node, after)
    for node, attributes in graph.nodes.items():
        attributes.update(label=game.label_sum(node), value=game.value(*node))
    return graph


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
