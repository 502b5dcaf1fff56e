"""A picture of a game's graph: the start at the top, and every move pointing down."""

from __future__ import annotations

import statistics
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reducer.draw.palette import BLUE, INK, MUTED, VERMILION, WHITE
from reducer.draw.plots import plot
from reducer.errors import InputError
from reducer.grundy.graphs import node_loses, node_worth
from reducer.system.text import clip, printable

if TYPE_CHECKING:
    import networkx as nx

MAX_NODES = 200
MAX_EDGES = 2_000

_LONGEST_LABEL = 40
_ROW_INCHES, _LETTER_INCHES, _GAP_INCHES = 0.85, 0.08, 0.6
_BENDS = sorted((step / 10 for step in range(-7, 8)), key=abs)


def plot_graph(graph: nx.DiGraph[Any], path: str | Path) -> None:
    """Draw a graph from `game_graph` to an .svg, .png or .pdf file. Losses and the moves to them stand out."""
    if len(graph) > MAX_NODES or graph.number_of_edges() > MAX_EDGES:
        raise InputError(
            f"{len(graph):,} positions and {graph.number_of_edges():,} moves are past a picture's limit of "
            f"{MAX_NODES} and {MAX_EDGES:,}; write a .dot or .graphml file"
        )
    labels = {node: clip(printable(data["label"]), _LONGEST_LABEL) for node, data in graph.nodes.items()}
    widths = {node: _LETTER_INCHES * max(len(label), 7) + 0.15 for node, label in labels.items()}
    places = _places(graph, {node: width + _GAP_INCHES for node, width in widths.items()})
    half = max(3.0, max(abs(x) + widths[node] / 2 for node, (x, _) in places.items()) + 1.0)
    bottom = min(y for _, y in places.values()) - 0.5
    with plot(Path(path), (2 * half, 1.1 - bottom)) as figure:
        from matplotlib.patches import FancyArrowPatch

        figure.set_layout_engine("none")
        axes = figure.add_axes((0, 0, 1, 1), xlim=(-half, half), ylim=(bottom, 1.1))
        axes.axis("off")
        play = "misère play, by minimax: no Sprague-Grundy values" if graph.graph.get("misere") else "normal play"
        title = f"{clip(printable(graph.name), 30)}, {play}\nOrange: the player to move loses. Blue: a winning move."
        axes.text(0, 0.75, title, ha="center", va="center", size=9, parse_math=False)
        boxes = {}
        for node, attributes in graph.nodes.items():
            fill, ink = (VERMILION, WHITE) if node_loses(attributes) else (WHITE, INK)
            box = {"boxstyle": "round,pad=0.35", "facecolor": fill, "edgecolor": INK, "linewidth": 0.8}
            text = f"{labels[node]}\n{node_worth(attributes)}"
            style: dict[str, Any] = {"ha": "center", "va": "center", "size": 9, "color": ink, "parse_math": False}
            drawn = axes.text(*places[node], text, bbox=box, zorder=4, **style)
            boxes[node] = drawn.get_bbox_patch()
        figure.draw_without_rendering()  # gives the boxes their size, so that arrows end at their edges
        for before, after in graph.edges:
            wins = node_loses(graph.nodes[after])
            bend = _bend(before, after, places, widths, half)
            arrow = FancyArrowPatch(
                places[before],
                places[after],
                patchA=boxes[before],
                patchB=boxes[after],
                arrowstyle="-|>",
                connectionstyle=f"arc3,rad={bend}",
                mutation_scale=10,
                color=BLUE if wins else MUTED,
                linewidth=1.4 if wins else 0.6,
                zorder=2 + wins,
            )
            axes.add_patch(arrow)


def _places(graph: nx.DiGraph[Any], widths: dict[Any, float]) -> dict[Any, tuple[float, float]]:
    """In inches. A node's row is the longest play that reaches it, and it stands near the nodes that lead to it."""
    import networkx as nx

    places: dict[Any, tuple[float, float]] = {}
    for depth, row in enumerate(nx.topological_generations(graph)):
        left = -sum(widths[node] for node in row) / 2
        for node in sorted(row, key=lambda node: statistics.fmean([places[up][0] for up in graph.pred[node]] or [0])):
            places[node] = round(left + widths[node] / 2, 6), -depth * _ROW_INCHES
            left += widths[node]
    return places


def _bend(start: Any, end: Any, places: dict[Any, tuple[float, float]], widths: dict[Any, float], half: float) -> float:
    """The gentlest curve between two nodes that hides least behind the rest, and stays on the page."""
    import numpy as np

    a, b = np.array(places[start]), np.array(places[end])
    between = [node for node, (_, y) in places.items() if b[1] <= y <= a[1] and node not in (start, end)]
    centres = np.array([places[node] for node in between]).reshape(-1, 1, 2)
    reach = np.array([(widths[node] / 2 + 0.05, 0.28) for node in between]).reshape(-1, 1, 2)
    t = np.linspace(0, 1, 60)[:, None]

    def hidden(bend: float) -> int:
        control = (a + b) / 2 + bend * np.array([b[1] - a[1], a[0] - b[0]])  # as matplotlib's arc3 has it
        points = (1 - t) ** 2 * a + 2 * t * (1 - t) * control + t**2 * b
        astray = (abs(points[:, 0]) > half) | (points[:, 1] > a[1] + 1e-6) | (points[:, 1] < b[1] - 1e-6)
        return int((abs(points - centres) < reach).all(axis=2).sum() + 10 * astray.sum())

    return 0 if hidden(0) == 0 else min(_BENDS, key=hidden)
