from pathlib import Path

import networkx as nx
import pytest

from reducer.errors import InputError
from reducer.reductions import load_reduction
from reducer.search import explain
from reducer.search.wells.automaton import LOOKAHEAD_FAULT
from reducer.tetris import Game


@pytest.fixture(scope="module")
def graph():
    return explain(load_reduction("dhl2002").reduce([5, 6, 5, 5, 5, 6], 16))


def after(graph, nodes, word):
    for letter in word:
        edges = graph.out_edges(nodes, data="piece")
        nodes = {end for _, end, piece in edges if piece == letter and graph.nodes[end]["kind"] != "dead"}
    return nodes


def test_the_papers_cycle_is_discovered(graph):
    (start,) = (name for name, kind in graph.nodes(data="kind") if kind == "start")
    assert graph.nodes[start]["shape"].splitlines()[-5:] == ["#.....#"] + ["###.###"] * 4
    primed = after(graph, {start}, "IJO")
    assert after(graph, primed, "JZJJO") == primed
    assert start in after(graph, primed, "OO")
    assert "full" in after(graph, primed, "OOI")
    assert not any(after(graph, {start}, letter) for letter in "JOZ")


def test_every_dead_end_shows_its_piece_and_its_reason(graph):
    dead = [(piece, graph.nodes[end]) for _, end, piece in graph.edges(data="piece") if end.startswith("dead")]
    assert all(node["shape"].count(piece) == 4 for piece, node in dead)
    assert {LOOKAHEAD_FAULT, "leaves cells within 2 rows that nothing can cover"} <= {
        node["reason"] for _, node in dead
    }


def test_under_hard_drop_nothing_fills_a_bucket():
    graph = explain(load_reduction("dhl2002", "hard-drop").reduce([5, 6, 5, 5, 5, 6], 16))
    assert "full" not in graph and "dead end 0" in graph


def test_the_command_writes_graphml_and_a_picture(reducer, tmp_path):
    done = reducer("explain", "--reduction", "temprano2015", "--out", "a.graphml", "--out", "a.svg", "--out", "a.tex")
    assert done.returncode == 0 and "(reconstruction)" in done.stdout and "J -> shape 1" in done.stdout
    assert nx.has_path(nx.read_graphml(tmp_path / "a.graphml"), "shape 0", "full")
    assert "<svg" in Path(tmp_path / "a.svg").read_text()
    arrows = {(a, b) for a, b in nx.read_graphml(tmp_path / "a.graphml").edges() if a != b and "dead" not in b}
    assert Path(tmp_path / "a.tex").read_text().count("controls") == len(arrows)


def test_a_game_without_wells_is_refused():
    with pytest.raises(InputError, match="no wells to explain: 4 spare cells"):
        explain(Game(width=4, height=6, rows=["#...", "###."], pieces="JO", k=2))
