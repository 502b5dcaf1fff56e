"""A gadget's automaton as text, GraphML, TikZ and a picture: the live shapes, and under them every case of each."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from reducer.draw.palette import BLUE, MUTED, ORANGE
from reducer.draw.plots import FORMATS
from reducer.draw.scene import Scene
from reducer.errors import InputError
from reducer.system.outputs import replacing, write_text
from reducer.system.text import counted

if TYPE_CHECKING:
    import networkx as nx

    Graph = nx.MultiDiGraph[str]

SUFFIXES = (".graphml", ".tex", ".tikz", *FORMATS)

MOST_SHAPES = 40
"""Shapes in one picture."""

_PER_LINE = 20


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


def check_suffix(path: Path) -> Path:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: the automaton's file must end in {', '.join(SUFFIXES)}")
    return path


def write_automaton(graph: "Graph", path: str | Path, title: str = "") -> None:
    """Write the graph of `search.explain` as GraphML, TikZ or a picture, by the suffix of `path`.

    TikZ has the live shapes and their arrows, and leaves out the table of cases. Raises InputError.
    """
    path = check_suffix(Path(path))
    names = _shapes(graph)[:MOST_SHAPES]
    if len(names) < len(_shapes(graph)):
        title += f" (the first {MOST_SHAPES} of {len(_shapes(graph))} shapes)"
    drawings = [edge["placement"].splitlines() for _, _, edge in graph.out_edges(names, data=True)]
    slot = max((len(lines[0]) for lines in drawings), default=8) + 2, max(map(len, drawings), default=8) + 5
    scene = Scene(width=slot[0] * (_PER_LINE + 2))
    if path.suffix.lower() == ".graphml":
        import networkx as nx

        with replacing(path) as file:
            nx.write_graphml(graph, file)
    elif path.suffix.lower() in (".tex", ".tikz"):
        scene.width = slot[0] * max(6, min(len(names), _PER_LINE) // 2 + 4)
        scene.bottom = _diagram(scene, graph, names, slot, top=0)
        write_text(path, [scene.tikz(title)])
    else:
        scene.label(1, -3, title, size=11)
        scene.bottom = _cases(scene, graph, names, slot, top=_diagram(scene, graph, names, slot, top=-6))
        scene.save(path)


def _diagram(scene: Scene, graph: "Graph", names: list[str], slot: tuple[int, int], top: float) -> float:
    """The live shapes around an ellipse, with an arrow for each piece. Returns the y of its bottom."""
    across, up = scene.width / 2 - 1.5 * slot[0], slot[1] * max(1.5, len(names) / 6)
    centre = complex(scene.width / 2, top - up - slot[1] / 2)
    angles = (math.pi * (1 - 2 * index / len(names)) for index in range(len(names)))
    at = {name: centre + complex(across * math.cos(a), up * math.sin(a)) for name, a in zip(names, angles, strict=True)}
    for name, place in at.items():
        lines = graph.nodes[name]["shape"].splitlines()
        scene.draw(place.real - slot[0] / 2 + 1, place.imag - len(lines) / 2, lines, BLUE)
        caption = name.removeprefix("shape ") + " start" * (graph.nodes[name]["kind"] == "start")
        scene.label(place.real, place.imag - len(lines) / 2 - 1.8 * bool(lines), caption, centred=True)
    for source, start in at.items():
        for target in filter(at.__contains__, graph[source]):
            pieces = " ".join(sorted({edge["piece"] for edge in graph[source][target].values()}))
            if target == source:
                scene.label(start.real, start.imag + slot[1] / 2 - 1.5, f"{pieces} (stays)", BLUE, centred=True)
                continue
            span = at[target] - start
            gap = span / abs(span) * min(slot[1] / 2, abs(span) / 3)
            middle = scene.arrow(start + gap, at[target] - gap)
            scene.label(middle.real, middle.imag - 0.6, pieces, BLUE, centred=True, size=9, boxed=True)
    return centre.imag - up - slot[1]


def _cases(scene: Scene, graph: "Graph", names: list[str], slot: tuple[int, int], top: float) -> float:
    """A line for each shape with all its placements, the live ones first. Returns the y of the bottom."""
    reasons = sorted(
        {node.get("reason", "") for node in graph.nodes.values()} - {""}, key=lambda text: (len(text), text)
    )
    codes = {reason: chr(ord("a") + index) for index, reason in enumerate(reasons)}
    for text in ["Every case. Under a placement stands the shape it leads to, or why it is dead:"] + [
        f"dead {code}: {reason}" for reason, code in codes.items()
    ]:
        scene.label(1, top, text)
        top -= 2.2
    for name in names:
        if edges := list(graph.out_edges(name, data=True)):
            edges.sort(key=lambda edge: (graph.nodes[edge[1]]["kind"] == "dead", edge[2]["piece"]))
            scene.draw(1, top - slot[1] + 4, graph.nodes[name]["shape"].splitlines(), BLUE)
            scene.label(1, top - slot[1] + 2.2, name)
            for index, (_, target, edge) in enumerate(edges):
                line, column = divmod(index, _PER_LINE)
                x, y = (column + 2) * slot[0], top - (line + 1) * slot[1] + 4
                code = codes.get(graph.nodes[target].get("reason", ""))
                scene.draw(x, y, edge["placement"].splitlines(), ORANGE if code else BLUE)
                caption = f"dead {code}" if code else f"to {target.removeprefix('shape ')}"
                scene.label(x, y - 1.8, caption, MUTED if code else BLUE, size=7)
            top -= slot[1] * math.ceil(len(edges) / _PER_LINE)
    return top
