"""Games as networkx graphs, and graphs as games."""

from __future__ import annotations

import re
import reprlib
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reducer.errors import InputError
from reducer.grundy.cutting import Cutting
from reducer.grundy.game import ImpartialGame, P, Serials, cycle_error, outcome
from reducer.grundy.minimax import MAX_PARTS
from reducer.system.budget import Budget
from reducer.system.records import read_text

if TYPE_CHECKING:
    import networkx as nx

MAX_EDGES = 500_000


class GraphGame(ImpartialGame[Hashable]):
    """A token stands on a node of a directed acyclic graph, and a move slides it along an edge.

    A node may also be typed as its attribute `id` or `label`, if no other has the same.
    """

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
        names = [(str(data[key]), node) for node, data in graph.nodes.items() for key in ("id", "label") if key in data]
        counts = Counter(name for name, _ in names)
        self._aliases = {name: node for name, node in names if counts[name] == 1}

    def parse(self, text: str) -> Hashable:
        if text in self._nodes:
            return text
        literal = super().parse(text)
        return literal if literal in self._nodes else self._aliases.get(text, literal)

    def _checked(self, positions: Sequence[Hashable]) -> tuple[Hashable, ...]:
        for node in super()._checked(positions):
            if node not in self._nodes:
                raise InputError(f"{self.name} has no node {reprlib.repr(node)}")
        return tuple(positions)


def game_graph(
    game: ImpartialGame[P], *positions: P, misere: bool = False, timeout: float | None = None
) -> nx.DiGraph[tuple[P, ...]]:
    """Every sum that play from the sum of `positions` can reach, with an edge for each move.

    A node is a tuple of positions, with the attributes `label` and `value`. The first node is the start.
    In `misere` play, `outcome`, which is WIN or LOSE, takes the place of `value`.
    """
    import networkx as nx

    if misere and isinstance(game, Cutting):
        raise InputError("the Cutting Game's graph leaves out strips, which misère play needs; use `sg value --misere`")
    budget = Budget(timeout)
    game.worth(positions, budget, misere=False)  # refuses a cycle
    with game.running():
        moves = _reachable(game, game.state(positions), budget)
    nodes = {state: game.positions(state) for state in moves}
    graph: nx.DiGraph[tuple[P, ...]] = nx.DiGraph(name=game.name)
    graph.graph |= {"misere": True} if misere else {}
    for node in nodes.values():
        worth = game.worth(node, budget, misere=misere)
        graph.add_node(
            node, label=game.label_sum(node), **{"outcome": outcome(worth > 0)} if misere else {"value": worth}
        )
    graph.add_edges_from((nodes[state], nodes[after]) for state in moves for after in moves[state])
    return graph


def node_worth(attributes: Mapping[str, Any]) -> str:
    """What is written under a node's label."""
    return attributes.get("outcome") or f"value {attributes['value']}"


def node_loses(attributes: Mapping[str, Any]) -> bool:
    return node_worth(attributes) in ("LOSE", "value 0")


def _reachable(game: ImpartialGame[P], start: Serials, budget: Budget) -> dict[Serials, list[Serials]]:
    """The successors of each state. Breadth first, so a graph that is too large is refused while its sums are short."""
    moves: dict[Serials, list[Serials]] = {start: []}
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
    """The game on the graph in a GraphML file. Labels name the nodes if the ids only count them, as n0, n1, ... do."""
    import networkx as nx

    text = read_text(path)
    try:
        graph = nx.parse_graphml(text)
    except (SyntaxError, nx.NetworkXError, KeyError, ValueError) as error:
        raise InputError(f"{path}: broken GraphML: {error}") from None
    labels = dict(graph.nodes(data="label"))
    if all(re.fullmatch(r"n[0-9]+", node) for node in graph) and len(set(labels.values()) - {None}) == len(graph):
        nx.set_node_attributes(graph, {node: node for node in graph}, "id")
        graph = nx.relabel_nodes(graph, {node: str(label) for node, label in labels.items()})
    try:
        return GraphGame(graph, path.name)
    except InputError as error:
        raise error.at(str(path)) from None
