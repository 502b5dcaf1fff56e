"""Values and graphs as files for other tools. The file's suffix picks the format."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reducer.errors import InputError
from reducer.grundy.graphs import node_loses, node_worth
from reducer.grundy.sequence import HeapValues
from reducer.grundy.tables import Table
from reducer.grundy.typeset import latex_lines, markdown_lines
from reducer.system.outputs import replacing, write_text
from reducer.system.text import printable

if TYPE_CHECKING:
    import networkx as nx

VALUE_FORMATS = (".txt", ".csv", ".npy", ".tex", ".md")
GRAPH_FORMATS = (".graphml", ".dot")


def suffix_among(path: Path, formats: tuple[str, ...]) -> str:
    if path.suffix.lower() not in formats:
        raise InputError(f"{path}: the name must end in one of {', '.join(formats)}")
    return path.suffix.lower()


def write_values(values: Table | HeapValues, path: str | Path) -> None:
    """Write `values` as .txt, .csv, .npy, .tex or .md. The NumPy array is indexed by the position itself."""
    path = Path(path)
    suffix = suffix_among(path, VALUE_FORMATS)
    if suffix == ".npy":
        import numpy as np

        with replacing(path) as file:
            np.save(file, values.values)
    elif suffix in (".tex", ".md"):
        _write_lines(path, list(latex_lines(values) if suffix == ".tex" else markdown_lines(values)))
    else:
        _write_lines(path, values.csv_lines() if suffix == ".csv" else values.text_lines())


def write_graph(graph: nx.DiGraph[Any], path: str | Path) -> None:
    """Write a graph from `game_graph` as .graphml, which `load_game` reads back, or as .dot for Graphviz."""
    path = Path(path)
    _write_lines(path, dot_lines(graph) if suffix_among(path, GRAPH_FORMATS) == ".dot" else graphml_lines(graph))


def graphml_lines(graph: nx.DiGraph[Any]) -> Iterable[str]:
    """The nodes are n0, n1, ..., as the schema allows no spaces in an id. Their text is in `label`."""
    import networkx as nx

    named = nx.relabel_nodes(graph, {node: f"n{index}" for index, node in enumerate(graph)})
    nx.set_node_attributes(named, {node: printable(label) for node, label in named.nodes(data="label")}, "label")
    named.name = printable(graph.name)
    return list(nx.generate_graphml(named, named_key_ids=True))


def dot_lines(graph: nx.DiGraph[Any]) -> Iterator[str]:
    """Each node shows its label above its value. A loss for the player to move has a double border."""
    number = {node: index for index, node in enumerate(graph)}
    yield "digraph {"
    for node, attributes in graph.nodes.items():
        label = printable(attributes["label"]).replace("\\", "\\\\").replace('"', '\\"')
        borders = 1 + node_loses(attributes)
        yield f'  {number[node]} [label="{label}\\n{node_worth(attributes)}", peripheries={borders}];'
    yield from (f"  {number[before]} -> {number[after]};" for before, after in graph.edges)
    yield "}"


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    write_text(path, (f"{line}\n" for line in lines))
