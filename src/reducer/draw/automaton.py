"""A gadget's automaton as text, GraphML and a picture: the live shapes, and under them every case of each."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from reducer.draw.palette import BLUE, INK, MUTED, ORANGE, WALL, WHITE
from reducer.draw.plots import plot
from reducer.text import counted

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.axes import Axes

    Graph = nx.MultiDiGraph[str]

MOST_SHAPES = 40
"""Shapes in one picture."""

_PER_LINE = 20
_INCHES_PER_CELL = 0.075


def _shapes(graph: "Graph") -> list[str]:
    return [name for name in graph if graph.nodes[name]["kind"] != "dead"]


def automaton_text(graph: "Graph") -> Iterator[str]:
    """Each shape beside the moves out of it and a count of its dead ends."""
    for name in _shapes(graph):
        node, notes, dead = graph.nodes[name], [], Counter[tuple[str, str]]()
        for _, target, edge in graph.out_edges(name, data=True):
            if reason := graph.nodes[target].get("reason"):
                dead[edge["piece"], reason] += 1
            else:
                notes.append(f"{edge['piece']} -> {target}")
        notes += [f"{piece}, {counted(count, 'dead end')}: {reason}" for (piece, reason), count in sorted(dead.items())]
        if lines := node["shape"].splitlines():
            yield name + " (start)" * (node["kind"] == "start")
            for line, note in zip_longest(lines, notes, fillvalue=""):
                yield f"  {line:<{len(lines[0])}}  {note}".rstrip()
            yield ""
    shapes = len(_shapes(graph))
    sample = "" if graph.graph["complete"] else "; only some of the plays were followed"
    total = f"{counted(shapes, 'shape')} and {counted(len(graph) - shapes, 'dead end')}"
    yield f"{total} under {graph.graph['rules']}{sample}"


def write_automaton(graph: "Graph", path: str | Path, title: str = "") -> None:
    """Write the graph of `search.explain` as GraphML or a picture, by the suffix of `path`."""
    path = Path(path)
    if path.suffix.lower() == ".graphml":
        import networkx as nx

        nx.write_graphml(graph, path)
        return
    names = _shapes(graph)[:MOST_SHAPES]
    if len(names) < len(_shapes(graph)):
        title += f" (the first {MOST_SHAPES} of {len(_shapes(graph))} shapes)"
    drawings = [edge["placement"].splitlines() for _, _, edge in graph.out_edges(names, data=True)]
    slot = max((len(lines[0]) for lines in drawings), default=8) + 2, max(map(len, drawings), default=8) + 5
    width = slot[0] * (_PER_LINE + 2)
    with plot(path) as figure:
        axes = figure.add_axes((0, 0, 1, 1), aspect="equal")
        axes.axis("off")
        _label(axes, 1, -3, title, size=11)
        bottom = _cases(axes, graph, names, slot, top=_diagram(axes, graph, names, slot, width, top=-6))
        axes.set(xlim=(0, width), ylim=(bottom, 0))
        figure.set_layout_engine("none")
        figure.set_size_inches(width * _INCHES_PER_CELL, -bottom * _INCHES_PER_CELL)


def _diagram(axes: "Axes", graph: "Graph", names: list[str], slot: tuple[int, int], width: int, top: float) -> float:
    """The live shapes around an ellipse, with an arrow for each piece. Returns the y of its bottom."""
    from matplotlib.patches import FancyArrowPatch

    across, up = width / 2 - 1.5 * slot[0], slot[1] * max(1.5, len(names) / 6)
    centre = complex(width / 2, top - up - slot[1] / 2)
    angles = (math.pi * (1 - 2 * index / len(names)) for index in range(len(names)))
    at = {name: centre + complex(across * math.cos(a), up * math.sin(a)) for name, a in zip(names, angles, strict=True)}
    for name, place in at.items():
        lines = graph.nodes[name]["shape"].splitlines()
        _draw(axes, place.real - slot[0] / 2 + 1, place.imag - len(lines) / 2, lines, BLUE)
        caption = name.removeprefix("shape ") + " start" * (graph.nodes[name]["kind"] == "start")
        _label(axes, place.real, place.imag - len(lines) / 2 - 1.8 * bool(lines), caption, centred=True)
    for source, start in at.items():
        for target in at.keys() & graph[source]:
            pieces = " ".join(sorted({edge["piece"] for edge in graph[source][target].values()}))
            if target == source:
                _label(axes, start.real, start.imag + slot[1] / 2 - 1.5, f"{pieces} (stays)", BLUE, centred=True)
                continue
            span = at[target] - start
            gap = span / abs(span) * min(slot[1] / 2, abs(span) / 3)
            a, b = start + gap, at[target] - gap
            bend = {"connectionstyle": "arc3,rad=0.1", "arrowstyle": "-|>", "mutation_scale": 9}
            axes.add_patch(FancyArrowPatch((a.real, a.imag), (b.real, b.imag), color=MUTED, lw=0.8, **bend))  # type: ignore[arg-type]
            middle = (a + b) / 2 - 0.05j * (b - a)
            _label(axes, middle.real, middle.imag - 0.6, pieces, BLUE, centred=True, size=9, boxed=True)
    return centre.imag - up - slot[1]


def _cases(axes: "Axes", graph: "Graph", names: list[str], slot: tuple[int, int], top: float) -> float:
    """A line for each shape with all its placements, the live ones first. Returns the y of the bottom."""
    reasons = sorted(
        {node.get("reason", "") for node in graph.nodes.values()} - {""}, key=lambda text: (len(text), text)
    )
    codes = {reason: chr(ord("a") + index) for index, reason in enumerate(reasons)}
    for text in ["Every case. Under a placement stands the shape it leads to, or why it is dead:"] + [
        f"dead {code}: {reason}" for reason, code in codes.items()
    ]:
        _label(axes, 1, top, text)
        top -= 2.2
    for name in names:
        if edges := list(graph.out_edges(name, data=True)):
            edges.sort(key=lambda edge: (graph.nodes[edge[1]]["kind"] == "dead", edge[2]["piece"]))
            _draw(axes, 1, top - slot[1] + 4, graph.nodes[name]["shape"].splitlines(), BLUE)
            _label(axes, 1, top - slot[1] + 2.2, name)
            for index, (_, target, edge) in enumerate(edges):
                line, column = divmod(index, _PER_LINE)
                x, y = (column + 2) * slot[0], top - (line + 1) * slot[1] + 4
                code = codes.get(graph.nodes[target].get("reason", ""))
                _draw(axes, x, y, edge["placement"].splitlines(), ORANGE if code else BLUE)
                caption = f"dead {code}" if code else f"to {target.removeprefix('shape ')}"
                _label(axes, x, y - 1.8, caption, MUTED if code else BLUE, size=7)
            top -= slot[1] * math.ceil(len(edges) / _PER_LINE)
    return top


def _draw(axes: "Axes", x: float, y: float, lines: list[str], colour: str) -> None:
    from matplotlib.collections import PolyCollection

    cells = [
        (x + u, y + v, cell) for v, line in enumerate(reversed(lines)) for u, cell in enumerate(line) if cell != "."
    ]
    squares = [[(u, v), (u + 1, v), (u + 1, v + 1), (u, v + 1)] for u, v, _ in cells]
    colours = [WALL if cell == "#" else colour for _, _, cell in cells]
    axes.add_collection(PolyCollection(squares, facecolors=colours, edgecolors=WHITE, linewidths=0.2), autolim=False)


def _label(
    axes: "Axes",
    x: float,
    y: float,
    text: str,
    colour: str = INK,
    *,
    centred: bool = False,
    size: int = 8,
    boxed: bool = False,
) -> None:
    box = {"facecolor": WHITE, "edgecolor": "none", "pad": 1} if boxed else None
    axes.text(x, y, text, color=colour, size=size, ha="center" if centred else "left", bbox=box, parse_math=False)
