"""A gadget's automaton as text, GraphML, TikZ and a picture: the live shapes, and under them every case of each."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from reducer.draw.palette import BLUE, INK, MUTED, ORANGE, WALL, WHITE
from reducer.draw.plots import FORMATS, plot
from reducer.draw.shapes import BEND, Arrow, Corners, Linework, Word
from reducer.draw.tikz import tikz
from reducer.errors import InputError
from reducer.system.outputs import replacing, write_text
from reducer.system.text import counted, printable

if TYPE_CHECKING:
    import networkx as nx

    Graph = nx.MultiDiGraph[str]

SUFFIXES = (".graphml", ".tex", ".tikz", *FORMATS)

MOST_SHAPES = 40
"""Shapes in one picture."""

_PER_LINE = 20
_CELL_POINTS, _LEAST_POINTS = 5.4, 6
_TYPE = 1.5
"""The size of ordinary words, in cells."""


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
    if path.suffix.lower() == ".graphml":
        import networkx as nx

        with replacing(path) as file:
            nx.write_graphml(graph, file)
    elif path.suffix.lower() in (".tex", ".tikz"):
        sheet = Linework(slot[0] * max(6, min(len(names), _PER_LINE) // 2 + 4), 0)
        _add_diagram(sheet, graph, names, slot)
        write_text(path, [tikz(sheet, printable(title), _CELL_POINTS, _LEAST_POINTS)])
    else:
        sheet = Linework(slot[0] * (_PER_LINE + 2), 6, words=[Word(1, 2.3, title, INK, 2, "start")])
        _add_diagram(sheet, graph, names, slot)
        _add_cases(sheet, graph, names, slot)
        _paint(sheet, path)


def _add_shape(sheet: Linework, x: int, bottom: int, shape: str, colour: str) -> None:
    """Letters take the `colour`."""
    for y, line in enumerate(shape.splitlines(), bottom - len(shape.splitlines())):
        for run in re.finditer(r"#+|[^#.]+", line):
            sheet.areas[WALL if "#" in run[0] else colour].append(Corners(x + run.start(), y, x + run.end(), y + 1))


def _add_diagram(sheet: Linework, graph: "Graph", names: list[str], slot: tuple[int, int]) -> None:
    """Below all else: the live shapes around an ellipse, with an arrow for each piece."""
    across, up = sheet.width / 2 - 1.5 * slot[0], slot[1] * max(1.5, len(names) / 6)
    centre = complex(sheet.width / 2, sheet.height + up + slot[1] / 2)
    angles = (math.pi * (2 * index / len(names) - 1) for index in range(len(names)))
    at = {name: centre + complex(across * math.cos(a), up * math.sin(a)) for name, a in zip(names, angles, strict=True)}
    for name, place in at.items():
        shape = graph.nodes[name]["shape"]
        bottom = round(place.imag + len(shape.splitlines()) / 2)
        _add_shape(sheet, round(place.real - slot[0] / 2 + 1), bottom, shape, BLUE)
        caption = name.removeprefix("shape ") + " start" * (graph.nodes[name]["kind"] == "start")
        sheet.words.append(Word(place.real, bottom + 1.3 * bool(shape), caption, INK, _TYPE))
        for target in filter(at.__contains__, graph[name]):
            pieces = " ".join(sorted({edge["piece"] for edge in graph[name][target].values()}))
            if target == name:
                sheet.words.append(Word(place.real, place.imag - slot[1] / 2 + 1, f"{pieces} (stays)", BLUE, _TYPE))
                continue
            span = at[target] - place
            gap = span / abs(span) * min(slot[1] / 2, abs(span) / 3)
            sheet.arrows.append(arrow := Arrow(place + gap, at[target] - gap))
            middle = arrow.aside(0.5)
            sheet.words.append(Word(middle.real, middle.imag, pieces, BLUE, 1.1 * _TYPE, boxed=True))
    sheet.height = math.ceil(centre.imag + up + slot[1])


def _add_cases(sheet: Linework, graph: "Graph", names: list[str], slot: tuple[int, int]) -> None:
    """Below all else: a line for each shape with all its placements, the live ones first."""
    reasons = sorted({node.get("reason", "") for node in graph.nodes.values()} - {""})
    codes = {reason: chr(ord("a") + index) for index, reason in enumerate(sorted(reasons, key=len))}
    legend = [f"dead {code}: {reason}" for reason, code in codes.items()]
    for text in ["Every case. Under a placement stands the shape it leads to, or why it is dead:", *legend]:
        sheet.words.append(Word(1, sheet.height, text, INK, _TYPE, "start"))
        sheet.height += 2
    for name in names:
        if edges := list(graph.out_edges(name, data=True)):
            edges.sort(key=lambda edge: (graph.nodes[edge[1]]["kind"] == "dead", edge[2]["piece"]))
            bottom = sheet.height + slot[1] - 3
            _add_shape(sheet, 1, bottom, graph.nodes[name]["shape"], BLUE)
            sheet.words.append(Word(1, bottom + 1.3, name, INK, _TYPE, "start"))
            for index, (_, target, edge) in enumerate(edges):
                line, column = divmod(index, _PER_LINE)
                x, y = (column + 2) * slot[0], bottom + line * slot[1]
                code = codes.get(graph.nodes[target].get("reason", ""))
                _add_shape(sheet, x, y, edge["placement"], ORANGE if code else BLUE)
                caption = f"dead {code}" if code else f"to {target.removeprefix('shape ')}"
                sheet.words.append(Word(x, y + 1.3, caption, MUTED if code else BLUE, 0.9 * _TYPE, "start"))
            sheet.height += slot[1] * math.ceil(len(edges) / _PER_LINE)


def _paint(sheet: Linework, path: Path) -> None:
    from matplotlib.collections import PolyCollection
    from matplotlib.patches import FancyArrowPatch

    with plot(path, (sheet.width * _CELL_POINTS / 72, sheet.height * _CELL_POINTS / 72)) as figure:
        figure.set_layout_engine("none")
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, sheet.width), ylim=(sheet.height, 0))
        axes.axis("off")
        for colour, areas in sheet.areas.items():
            cells = ((x, y) for left, y, right, _ in areas for x in range(left, right))
            squares = [[(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)] for x, y in cells]
            axes.add_collection(PolyCollection(squares, facecolors=colour, edgecolors=WHITE, linewidths=0.2))
        for a, b in sheet.arrows:
            ends, bend = ((a.real, a.imag), (b.real, b.imag)), f"arc3,rad={BEND}"
            arrow = FancyArrowPatch(*ends, connectionstyle=bend, arrowstyle="-|>", mutation_scale=9, color=MUTED)
            axes.add_patch(arrow).set_linewidth(0.8)
        for x, y, text, colour, size, anchor, boxed in sheet.words:
            word = axes.text(x, y, text, color=colour, size=size * _CELL_POINTS, va="center", parse_math=False)
            word.set_horizontalalignment("left" if anchor == "start" else "center")
            word.set_bbox({"facecolor": WHITE, "edgecolor": "none", "pad": 1} if boxed else None)
